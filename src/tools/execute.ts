import * as z from "zod";
import { limits } from "../protocol/limits";
import { signatures } from "../sandbox/api";
import { type Tool, tool } from "./tool";

const LEAD = `Do a whole browser task as one JavaScript script: an async body, in a sandbox with no DOM or Node.
await browser.open("localhost:3000"); await browser.click(await find("button", "Save")); return (await browser.getText()).content
A call takes an options object, or its first option and then the rest. It waits for its effects, throws if it fails, and gives {text, content, refs: [{ref, role, name, value}], data, url, tabId}. T is a target: ref or selector.`;
const TAIL = `find(role, name) gives one ref, findAll(role, name) all matches. print(…) adds to the reply, as do the return value and each screenshot. help() gives the types, and the helpers in .tabwire/helpers.`;

export function executeTool(defaults: Tool[]): Tool {
  const description = `${LEAD}\nbrowser: ${signatures(defaults)}\n${TAIL}`;
  return tool("execute", {
    toolset: "execute",
    effect: "act",
    title: "Run a browser script",
    description,
    async describe(files) {
      const { describeHelpers, loadHelpers } = await import("../sandbox/helpers");
      const listing = await loadHelpers(files).then(describeHelpers, () => "");
      return listing ? `${description}\nHelpers:\n${listing}` : description;
    },
    input: z.strictObject({
      code: z.string().min(1).max(limits.textLength),
      timeoutMs: z.int().min(100).max(limits.waitMs).optional(),
    }),
    plan: ({ code, timeoutMs = limits.scriptMs }, context) => ({
      finish: async () => (await import("../sandbox/script")).runScript(code, timeoutMs, context),
    }),
  });
}
