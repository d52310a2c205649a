import type { BrokerClient } from "../broker/client";
import { Failure } from "../protocol/failure";
import type { Reply } from "../protocol/frames";
import { limits } from "../protocol/limits";
import { quote } from "../protocol/wording";
import type { Policy } from "../store/policy";
import { catalogue } from "./catalogue";
import type { WorkspaceFiles } from "./files";
import type { Tool, ToolContext } from "./tool";

export interface ToolResult extends Reply {
  isError: boolean;
}

/** The one path from any front end to the browser: policy, validation, deadline, and a reply that never throws. */
export class Pipeline {
  constructor(
    private readonly client: BrokerClient,
    private readonly files: WorkspaceFiles,
    private readonly policy: () => Policy | Promise<Policy>,
  ) {}

  async tools(): Promise<Tool[]> {
    const { toolsets } = await this.policy();
    return catalogue.filter(({ toolset }) => toolsets.includes(toolset));
  }

  async call(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult> {
    try {
      const policy = await this.policy();
      const context: ToolContext = {
        client: this.client,
        files: this.files,
        budget: { uploadBytes: limits.uploadBytes },
        signal,
        deadline: Date.now() + policy.timeoutMs,
        plan: (toolName, toolInput) => permittedTool(toolName, policy).plan(toolInput, context),
      };
      const plan = await context.plan(name, input);
      context.deadline += plan.extraMs ?? 0;
      const reply = plan.command
        ? await this.client[plan.everywhere ? "callEverywhere" : "call"](plan.command, context)
        : { text: "" };
      return { ...((await plan.finish?.(reply)) ?? reply), isError: false };
    } catch (error) {
      const failure = signal.aborted ? new Failure("cancelled", "the call was cancelled") : Failure.from(error);
      return { text: failure.toString(), isError: true };
    }
  }
}

function permittedTool(name: string, { toolsets }: Policy): Tool {
  const found = catalogue.find((candidate) => candidate.name === name);
  if (!found) throw new Failure("unknown_tool", `there is no tool ${quote(name)}; see the tool list`);
  if (toolsets.includes(found.toolset)) return found;
  throw new Failure(
    "toolset_off",
    `${name} is in the ${found.toolset} toolset, which is off; the user can add it to tabwire.toolsets or TABWIRE_TOOLSETS`,
  );
}
