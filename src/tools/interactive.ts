import * as z from "zod";
import { commandParams } from "../protocol/commands";
import { limits } from "../protocol/limits";
import { tool } from "./tool";

export const interactiveTools = [
  tool("request_feedback", {
    toolset: "interactive",
    effect: "browse",
    title: "Ask the user",
    description:
      "Ask the user on the page: to confirm, choose among options, point at a spot, element or region (gives refs), " +
      'or comment. After "still waiting", call again.',
    primary: "prompt",
    input: commandParams.request_feedback,
    plan: (params) => ({
      command: { method: "request_feedback", params },
      extraMs: limits.feedbackCallMs,
      heartbeat: "Waiting for the user",
    }),
  }),
  tool("annotations", {
    toolset: "interactive",
    effect: "browse",
    title: "Read annotations",
    description: "List the notes that the user left on pages, with element and source line. resolve closes them by id.",
    input: z.strictObject({
      resolve: z.array(z.string()).max(limits.fields).optional(),
      skip: z.int().min(0).optional(),
    }),
    plan: (input, context) => ({ finish: async () => (await import("./annotations")).useAnnotations(input, context) }),
  }),
];
