import * as z from "zod";
import { Failure } from "../protocol/failure";
import { DEFAULT_TIMEOUT_MS } from "../protocol/limits";
import { variable } from "./environment";
import type { StateFolder } from "./folder";

export const TOOLSETS = ["page", "control", "interactive", "debug", "execute"] as const;
export type Toolset = (typeof TOOLSETS)[number];
export const DEFAULT_TOOLSETS: Toolset[] = ["page", "control", "interactive"];

export const DEBUG_WARNING =
  "The debug toolset lets an agent read secrets, such as cookies and tokens, on the sites it may use.";

const policy = z.object({
  toolsets: z.array(z.enum(TOOLSETS)).default(DEFAULT_TOOLSETS),
  timeoutMs: z.int().positive().default(DEFAULT_TIMEOUT_MS),
});
export type Policy = z.infer<typeof policy>;

/** The user's standing policy. `/mcp` obeys only this, so that it does not matter which process hosts. */
export async function storedPolicy(state: StateFolder): Promise<Policy> {
  return (await state.read("policy", policy)) ?? policy.parse({});
}

export function storePolicy(state: StateFolder, chosen: Policy): Promise<void> {
  return state.write("policy", chosen);
}

/** The policy of this process's own agent. */
export function withEnvironment(base: Policy): Policy {
  const names = variable("TABWIRE_TOOLSETS")
    ?.toLowerCase()
    .match(/[^\s,]+/g);
  if (!names) return base;
  const toolsets = names.map((name) => {
    const known = TOOLSETS.find((toolset) => toolset === name);
    if (known) return known;
    throw new Failure("invalid_input", `TABWIRE_TOOLSETS names "${name}"; choose from ${TOOLSETS.join(", ")}`);
  });
  return { ...base, toolsets };
}
