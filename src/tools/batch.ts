import * as z from "zod";
import { commandParams } from "../protocol/commands";
import { Failure } from "../protocol/failure";
import { limits } from "../protocol/limits";
import { tool } from "./tool";

/** Each step gets a little time of its own, so that a long batch does not run into the limit meant for one call. */
const STEP_MS = 1000;

const step = z.looseObject({ tool: z.string() });

export const batchTool = tool("batch", {
  toolset: "control",
  effect: "act",
  title: "Run several steps",
  description: 'Run steps in order, stopping at the first failure. A step is like {"tool":"click","ref":"e3"}.',
  input: commandParams.batch.extend({ steps: z.array(step).min(1).max(limits.batchSteps) }),
  async plan({ steps, ...address }, context) {
    const commands = [];
    let extraMs = 0;
    for (const [index, { tool: name, args, ...flat }] of steps.entries()) {
      try {
        const fullName = `browser_${name
          .trim()
          .toLowerCase()
          .replace(/^browser_/, "")}`;
        const plan = fullName === "browser_batch" ? {} : await context.plan(fullName, Object.assign(flat, args));
        if (!plan.command || plan.finish) throw new Failure("invalid_input", "this step needs a call of its own");
        commands.push(plan.command);
        extraMs += STEP_MS + (plan.extraMs ?? 0);
      } catch (error) {
        const { code, message } = Failure.from(error);
        throw new Failure(code, `step ${index + 1} (${name}): ${message}. No step was run`);
      }
    }
    const addressed = commands
      .map(({ params }) => params)
      .filter(({ group, tabId, target }) => (group ?? tabId ?? target) !== undefined);
    return { command: { method: "batch", params: { ...address, steps: commands }, steps: addressed }, extraMs };
  },
});
