import type { BrokerClient } from "../broker/client";
import type { ErrorCode } from "../protocol/errors";
import { Failure } from "../protocol/failure";
import type { Reply } from "../protocol/frames";
import { limits } from "../protocol/limits";
import { quote } from "../protocol/wording";
import { Journal } from "../store/journal";
import type { Policy } from "../store/policy";
import { catalogue } from "./catalogue";
import { WorkspaceFiles } from "./files";
import type { Tool, ToolContext } from "./tool";
import type { Workspace } from "./workspace";

export interface ToolResult extends Reply {
  /** Present if the call failed. The text then begins with it. */
  code?: ErrorCode;
}

/** The one path from any front end to the browser: policy, validation, deadline, and a reply that never throws. */
export class Pipeline {
  private readonly files: WorkspaceFiles;

  constructor(
    private readonly client: BrokerClient,
    workspace: Workspace,
    private readonly policy: () => Policy | Promise<Policy>,
  ) {
    this.files = new WorkspaceFiles(workspace, client.state.root);
  }

  async tools(): Promise<Tool[]> {
    const { toolsets } = await this.policy();
    return catalogue.filter(({ toolset }) => toolsets.includes(toolset));
  }

  async call(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult> {
    const at = Date.now();
    const result = await this.run(name, input, signal);
    const { state, agent } = this.client;
    const tool = catalogue.find((candidate) => candidate.name === name);
    if (tool) new Journal(state).note({ at, ms: Date.now() - at, agent: agent.label, tool: tool.title }, result);
    return result;
  }

  /** A call that leaves no record, for Tabwire's own questions. */
  async run(name: string, input: unknown, signal: AbortSignal): Promise<ToolResult> {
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
      return (await plan.finish?.(reply)) ?? reply;
    } catch (error) {
      const failure = signal.aborted ? new Failure("cancelled", "the call was cancelled") : Failure.from(error);
      return { text: failure.toString(), code: failure.code };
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
