import { commandParams } from "../protocol/commands";
import { Failure } from "../protocol/failure";
import { relay, tool } from "./tool";

const reads = { toolset: "debug", effect: "read" } as const;
const acts = { toolset: "debug", effect: "act" } as const;

export const debugTools = [
  tool("eval", {
    ...acts,
    title: "Run JavaScript in the page",
    description:
      "Run JavaScript in the page; await works, and the last expression is returned. ref or selector becomes " +
      "`element`. until is an expression that is then awaited to be truthy, for up to 10 s.",
    input: commandParams.eval,
    primary: "code",
    async plan({ code, until, ...params }) {
      if (!code?.trim() && !until?.trim()) throw new Failure("invalid_input", "give code, until, or both");
      const { asFunctionBody } = await import("./code");
      const body = (text: string | undefined, name: string) => (text?.trim() ? asFunctionBody(text, name) : undefined);
      return {
        command: { method: "eval", params: { ...params, code: body(code, "code"), until: body(until, "until") } },
      };
    },
  }),
  relay("request", {
    ...reads,
    title: "Inspect a request",
    description: "Headers and bodies of one request from browser_network, with secrets masked.",
  }),
  relay("route", {
    ...acts,
    title: "Mock or block requests",
    description:
      "Mock, delay, fail or block this tab's requests whose URL holds pattern (* is anything), until release. " +
      "With no argument, list the routes.",
    primary: "pattern",
  }),
  relay("emulate", {
    toolset: "debug",
    effect: "browse",
    title: "Emulate",
    description: "Emulate media features, the network, a locale or a place in this tab. With no argument, stop.",
  }),
  relay("audit", {
    ...reads,
    title: "Audit the page",
    description: "Accessibility findings (axe-core) with refs, and web vitals.",
  }),
  relay("cookies", {
    ...acts,
    title: "Use cookies",
    description: "List, set or delete one site's cookies (default: the tab's). Values show only with includeValues.",
    primary: "op",
  }),
  relay("content_settings", {
    ...acts,
    title: "Change a site setting",
    description: "Read a site's setting, or change it until release.",
  }),
  relay("cdp", {
    ...acts,
    title: "Send a DevTools command",
    description:
      "A raw DevTools Protocol command, from a safe list (DOM, CSS, Runtime, Accessibility, Emulation, " +
      "Performance). frame is a part of a cross-site frame's URL.",
  }),
];
