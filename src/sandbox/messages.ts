/** The contract between a script's host and the worker that runs it. Values cross as JSON text. */

export const SCRIPT_FILE = "script.js";

export interface Helper {
  path: string;
  /** Plain script, in which each top-level declaration is a global. */
  source: string;
  listing: string[];
}

export interface Job {
  body: string;
  helpers: Helper[];
  /** Each method's tool, and the option that may stand alone. */
  methods: Record<string, [tool: string, primary?: string]>;
}

export interface Thrown {
  message: string;
  stack: string;
  code?: string;
}

export type ToWorker = ({ type: "run" } & Job) | { type: "answer"; id: number; json: string };

export type FromWorker =
  | { type: "call"; id: number; tool: string; json: string }
  | { type: "print"; text: string }
  | { type: "help"; method: string }
  | { type: "returned"; text: string | undefined }
  | ({ type: "threw" } & Thrown);
