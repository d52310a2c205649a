import * as z from "zod";
import { commandParams } from "../protocol/commands";
import { Failure } from "../protocol/failure";
import type { BrowserEntry } from "../protocol/frames";
import { count, quote } from "../protocol/wording";
import { relay, survey, tool } from "./tool";

const reads = { toolset: "page", effect: "read" } as const;

function describeBrowser({ id, label, product, groups, private: isPrivate }: BrowserEntry, agentId: string): string {
  const lines = groups.map(({ name, owner, tabIds }) => {
    const holder = owner?.id === agentId ? "yours" : owner ? `owned by ${quote(owner.label)}` : "free to adopt";
    return `  group ${quote(name)}: ${count(tabIds.length, "tab")}, ${holder}`;
  });
  return [`${quote(label)} (${id}): ${product}, ${isPrivate ? "private to you" : "shared"}`, ...lines].join("\n");
}

function formatOf(path: string): "png" | "jpeg" {
  if (/\.png$/i.test(path)) return "png";
  if (/\.jpe?g$/i.test(path)) return "jpeg";
  throw new Failure("invalid_input", "path must end in .png or .jpg");
}

export const pageTools = [
  relay("snapshot", {
    ...reads,
    title: "Read the page",
    description:
      "Read the page: text, and controls with refs (e12) to act on. A long page gives the part in view, an outline " +
      "and a cursor. ref scopes it; find searches all of it for a text.",
  }),
  relay("get_text", {
    ...reads,
    title: "Read as Markdown",
    description: "Page or element as Markdown with link targets. main: only the article.",
  }),
  relay("get_html", {
    ...reads,
    title: "Read HTML",
    description: "Cleaned HTML of the page or an element. outer: false omits its own tag.",
  }),
  relay("get_attribute", {
    ...reads,
    title: "Inspect an element",
    description: "An element's tag, text, value, state, box and attributes, or one by name.",
  }),
  relay("query", {
    ...reads,
    title: "Find elements",
    description: "Refs of the elements that match a CSS selector, role or name, in frames and shadow roots too.",
    primary: "selector",
  }),
  relay("console", {
    ...reads,
    title: "Read the console",
    description:
      "Console messages and errors that are new since the last call (or all), with source lines. level is the least.",
  }),
  relay("network", {
    ...reads,
    title: "List requests",
    description: "This page's requests (all: earlier pages' too). Filter by url part, method, type, status or failed.",
  }),
  tool("screenshot", {
    ...reads,
    // With `path` it writes a file.
    effect: "browse",
    title: "Take a screenshot",
    description:
      "Image of the viewport, an element or the fullPage. annotate draws refs. path saves it in the workspace.",
    input: commandParams.screenshot
      .omit({ format: true })
      .extend({ path: z.string().trim().min(1).optional(), overwrite: z.boolean().optional() }),
    async plan({ path, overwrite = false, ...params }, { files }) {
      if (path === undefined) return { command: { method: "screenshot", params } };
      const format = formatOf(path);
      const save = await files.reserve(path, overwrite);
      return {
        command: { method: "screenshot", params: { ...params, format } },
        async finish(reply) {
          const [image] = reply.images ?? [];
          if (!image) throw new Failure("internal", "the browser sent no image");
          return { ...reply, text: `${reply.text}\nsaved to ${await save(Buffer.from(image.base64, "base64"))}` };
        },
      };
    },
  }),
  survey("tabs", { ...reads, title: "List tabs", description: "List your groups and their tabs." }),
  tool("targets", {
    ...reads,
    title: "List browsers",
    description: "List the connected browsers.",
    input: z.strictObject({}),
    plan: (_, context) => ({
      async finish() {
        const browsers = await context.client.browsers(context);
        const lines = browsers.map((browser) => describeBrowser(browser, context.client.agent.id));
        return { text: lines.join("\n") || context.client.whyNoBrowser() };
      },
    }),
  }),
];
