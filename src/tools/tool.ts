import type * as z from "zod";
import type { BrokerClient, CallOptions } from "../broker/client";
import { type Command, commandParams, type Method } from "../protocol/commands";
import type { ErrorCode } from "../protocol/errors";
import { Failure } from "../protocol/failure";
import type { Reply } from "../protocol/frames";
import type { Toolset } from "../store/policy";
import type { WorkspaceFiles } from "./files";

export interface ToolResult extends Reply {
  /** Present if the call failed. The text then begins with it. */
  code?: ErrorCode;
}

export interface ToolContext extends CallOptions {
  client: BrokerClient;
  files: WorkspaceFiles;
  budget: { uploadBytes: number };
  /** Validates a call to another tool under the same policy. */
  plan(name: string, input: unknown): Promise<Plan>;
  progress(message: string): void;
  readonly scriptTools: Tool[];
  callFromScript(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult>;
}

/** A validated call: one command for the browser, and what remains to be done with its reply. */
export interface Plan {
  command?: Command;
  finish?(reply: Reply): Promise<Reply>;
  /** The command concerns every browser in which there are groups. */
  everywhere?: boolean;
  /** Time that the call needs on top of the usual limit. */
  extraMs?: number;
  /** Reported as progress every few seconds, so that a client does not give up. */
  heartbeat?: string;
}

/** `read` changes nothing, `browse` moves around without submitting anything, `act` can do whatever a user can. */
export type Effect = "read" | "browse" | "act";

interface Declaration {
  toolset: Toolset;
  effect: Effect;
  title: string;
  description: string;
  /** A description that depends on the workspace, for the clients that can take one. */
  describe?(files: WorkspaceFiles): Promise<string>;
  /** The argument that may be given without its name, if that is not the first required one. */
  primary?: string;
}

export interface Tool extends Declaration {
  name: `browser_${string}`;
  input: z.ZodObject;
  plan(input: unknown, context: ToolContext): Promise<Plan>;
}

function explain(name: string, schema: z.ZodObject, { issues }: z.ZodError): Failure {
  const problems = issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ` : "") + message);
  const code = issues.some((issue) => issue.code === "too_big" && issue.origin !== "number")
    ? "too_large"
    : "invalid_input";
  return new Failure(
    code,
    `${problems.join("; ")}. ${name} takes: ${Object.keys(schema.shape).join(", ") || "nothing"}`,
  );
}

/** Some clients send `null` for every argument that the model left out. */
function withoutNulls(input: unknown): unknown {
  if (typeof input !== "object" || Array.isArray(input)) return input ?? {};
  return Object.fromEntries(Object.entries(input ?? {}).filter(([, value]) => value !== null));
}

export function tool<Schema extends z.ZodObject>(
  shortName: string,
  declaration: Declaration & {
    input: Schema;
    plan(input: z.infer<Schema>, context: ToolContext): Plan | Promise<Plan>;
  },
): Tool {
  const name = `browser_${shortName}` as const;
  return {
    ...declaration,
    name,
    async plan(input, context) {
      const parsed = declaration.input.safeParse(withoutNulls(input));
      if (!parsed.success) throw explain(name, declaration.input, parsed.error);
      return declaration.plan(parsed.data, context);
    },
  };
}

/** A tool about one group, or else about all of the agent's. */
export function survey(method: "tabs" | "release", declaration: Declaration): Tool {
  const input = commandParams[method];
  return tool(method, {
    ...declaration,
    input,
    plan: (params) => ({ command: { method, params }, everywhere: params.group === undefined }),
  });
}

/** A tool whose input goes to the browser as it is. */
export function relay(method: Method, declaration: Declaration): Tool {
  const input: z.ZodObject = commandParams[method];
  return tool(method, { ...declaration, input, plan: (params) => ({ command: { method, params } }) });
}
