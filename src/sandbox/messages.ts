import * as z from "zod";

/** The contract between a script's host and the worker that runs it. Values cross as JSON text. */

export interface Helper {
  path: string;
  /** Plain script, in which each top-level declaration is a global. */
  source: string;
  listing: string[];
}

export interface Job {
  /** The helpers, and last the script. */
  pieces: { path: string; source: string }[];
  /** Each method's tool, and the option that may stand alone. */
  methods: Record<string, [tool: string, primary?: string]>;
}

export type ToWorker = ({ type: "run" } & Job) | { type: "answer"; id: number; json: string };

/** A script can tamper with whatever runs beside it, so this is checked on arrival. */
export const fromWorker = z.discriminatedUnion("type", [
  z.object({ type: z.literal("call"), id: z.int(), tool: z.string(), input: z.unknown() }),
  z.object({ type: z.literal("print"), text: z.string() }),
  z.object({ type: z.literal("help"), method: z.string() }),
  z.object({ type: z.literal("returned"), text: z.string().optional() }),
  z.object({ type: z.literal("threw"), message: z.string(), stack: z.string(), code: z.unknown().optional() }),
]);
export type FromWorker = z.infer<typeof fromWorker>;
export type Thrown = Extract<FromWorker, { type: "threw" }>;
