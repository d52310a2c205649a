import type { BrokerClient } from "../broker/client";
import { Failure } from "../protocol/failure";
import { limits } from "../protocol/limits";
import { withoutContent } from "../protocol/notation";
import { quote } from "../protocol/wording";
import { Journal } from "../store/journal";
import { DEFAULT_TOOLSETS, type Policy } from "../store/policy";
import { catalogue } from "./catalogue";
import { WorkspaceFiles } from "./files";
import { withWorkspacePaths } from "./sources";
import type { Tool, ToolContext, ToolResult } from "./tool";
import type { Workspace } from "./workspace";

export interface Caller {
  signal: AbortSignal;
  /** Hears from a call that is still running. */
  progress?: (message: string) => void;
}

const HEARTBEAT_MS = 3000;

function toolsOf({ toolsets }: Policy): Tool[] {
  return catalogue.filter(({ toolset }) => toolsets.includes(toolset));
}

/** Scripts cannot start scripts. With none of the default toolsets on, they get all of those. */
function scriptPolicy(policy: Policy): Policy {
  const own = policy.toolsets.filter((name) => name !== "execute");
  return {
    ...policy,
    toolsets: own.some((name) => DEFAULT_TOOLSETS.includes(name)) ? own : [...DEFAULT_TOOLSETS, ...own],
  };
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

/** A script's reply can quote its code, and so a password. What a debug tool reads may be a secret, in a batch too. */
function textToKeep({ name, toolset }: Tool, { text, code }: ToolResult, hasNoDebug: boolean): string {
  if (toolset === "execute") return `${code ?? /^ran \d+ calls?/.exec(text)?.[0]}; its calls are listed one by one`;
  return toolset === "debug" || (name === "browser_batch" && !hasNoDebug)
    ? withoutContent(text, "(not kept)").replace(/; it last .*/, "")
    : text;
}

/** The one path from any front end to the browser: policy, validation, deadline, and a reply that never throws. */
export class Pipeline {
  readonly files: WorkspaceFiles;

  constructor(
    private readonly client: BrokerClient,
    workspace: Workspace,
    private readonly policy: () => Policy | Promise<Policy>,
  ) {
    this.files = new WorkspaceFiles(workspace, client.state.root);
  }

  async tools(): Promise<Tool[]> {
    return toolsOf(await this.policy());
  }

  async call(name: string, input: unknown, caller: Caller, given?: Policy): Promise<ToolResult> {
    const at = Date.now();
    let keepsContent = true;
    const policy = async (): Promise<Policy> => {
      const chosen = given ?? (await this.policy());
      keepsContent = !chosen.toolsets.includes("debug");
      return chosen;
    };
    const result = await this.run(name, input, caller, policy);
    const { state, agent } = this.client;
    const tool = catalogue.find((candidate) => candidate.name === name);
    if (!tool) return result;
    const text = textToKeep(tool, result, keepsContent);
    new Journal(state).note({ at, ms: Date.now() - at, agent: agent.label, tool: tool.title }, { ...result, text });
    return result;
  }

  /** A call that leaves no record, for Tabwire's own questions. */
  async run(
    name: string,
    input: unknown,
    { signal, progress = () => {} }: Caller,
    policyOf = this.policy,
  ): Promise<ToolResult> {
    const { client, files } = this;
    let result: ToolResult;
    let beating: NodeJS.Timeout | undefined;
    try {
      const policy = await policyOf();
      const context: ToolContext = {
        client,
        files,
        budget: { uploadBytes: limits.uploadBytes },
        signal,
        progress,
        deadline: Date.now() + policy.timeoutMs,
        plan: (toolName, toolInput) => permittedTool(toolName, policy).plan(toolInput, context),
        get scriptTools() {
          return toolsOf(scriptPolicy(policy));
        },
        callFromScript: (toolName, toolInput, own) =>
          this.call(toolName, toolInput, { signal: own, progress }, scriptPolicy(policy)),
      };
      const plan = await context.plan(name, input);
      if (plan.heartbeat) beating = setInterval(progress, HEARTBEAT_MS, plan.heartbeat);
      context.deadline += plan.extraMs ?? 0;
      const command = plan.command && { ...plan.command, debug: policy.toolsets.includes("debug") };
      const reply = command
        ? await client[plan.everywhere ? "callEverywhere" : "call"](command, context)
        : { text: "" };
      result = (await plan.finish?.(reply)) ?? reply;
    } catch (error) {
      const failure = signal.aborted ? new Failure("cancelled", "the call was cancelled") : Failure.from(error);
      result = { text: failure.toString(), code: failure.code };
    }
    clearInterval(beating);
    return { ...result, text: await withWorkspacePaths(result.text, files) };
  }
}
