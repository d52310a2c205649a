import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { BrokerClient } from "../broker/client";
import type { Access } from "../broker/connection";
import type { ErrorCode } from "../protocol/errors";
import { Failure } from "../protocol/failure";
import type { Agent } from "../protocol/frames";
import { joinLines } from "../protocol/wording";
import { keptImage } from "../store/journal";
import { storedPolicy, withEnvironment } from "../store/policy";
import { catalogue } from "../tools/catalogue";
import { Pipeline } from "../tools/pipeline";
import { shortNameOf } from "../tools/schema";
import { structured } from "../tools/structured";
import type { Tool, ToolResult } from "../tools/tool";
import { diskWorkspace } from "../tools/workspace";
import { declareArguments, inputOf } from "./arguments";
import { currentVenue, EXIT, interrupted, log, print } from "./terminal";

const IDLE_SECONDS = 300;
const USAGE_CODES: ErrorCode[] = [
  "invalid_input",
  "unknown_tool",
  "toolset_off",
  "too_large",
  "bad_key",
  "bad_selector",
];

/** The same directory or name is the same agent, which is how refs and tabs last from one command to the next. */
function agentFor(name: string | undefined): Agent {
  const digest = createHash("sha256")
    .update(name?.toLowerCase() ?? `cwd ${process.cwd()}`)
    .digest("hex");
  return {
    id: `cli-${digest.slice(0, 16)}`,
    label: (name ?? `CLI: ${basename(process.cwd())}`).slice(0, 40),
    lasting: true,
  };
}

/** A command ends too soon to host, so where nothing listens it leaves a broker behind. */
function access(): Access {
  const venue = currentVenue();
  let starting: Promise<unknown> | undefined;
  const start = (): Promise<unknown> => {
    const options = { detached: true, windowsHide: true, cwd: venue.state.root };
    const broker = spawn(process.execPath, [__filename, "serve", "--idle", String(IDLE_SECONDS)], {
      ...options,
      stdio: ["ignore", "pipe", "ignore"],
    });
    return new Promise((resolve) => broker.once("exit", resolve).once("error", resolve).stdout.once("data", resolve));
  };
  return { venue, summon: () => (starting ??= start()) };
}

async function call(tool: Tool, input: object, agentName: string | undefined): Promise<ToolResult> {
  const client = new BrokerClient(access(), agentFor(agentName));
  const workspace = diskWorkspace(async () => [pathToFileURL(process.cwd())]);
  const pipeline = new Pipeline(client, workspace, async () => withEnvironment(await storedPolicy(client.state)));
  const cancellation = new AbortController();
  void interrupted().then(() => cancellation.abort());
  const result = await pipeline.call(tool.name, input, {
    signal: cancellation.signal,
    progress: process.stderr.isTTY ? log : undefined,
  });
  // A cancellation must reach the browser before this process ends.
  if (cancellation.signal.aborted) await client.disconnect();
  return result;
}

async function run(tool: Tool, positional: unknown, { json, agent, ...flags }: Record<string, unknown>): Promise<void> {
  const agentName = typeof agent === "string" ? agent.trim() || undefined : undefined;
  const result = await inputOf(tool, positional, flags)
    .then((input) => call(tool, input, agentName))
    .catch((error: unknown): ToolResult => ({ text: Failure.from(error).toString(), code: Failure.from(error).code }));
  const { code } = result;
  const images = await Promise.all((result.images ?? []).map(keptImage));
  if (code) process.exitCode = USAGE_CODES.includes(code) ? EXIT.usage : EXIT.failed;
  if (json) print(JSON.stringify({ ok: !code, code, ...structured(result), images }));
  else (code ? log : print)(joinLines(result.text, ...("path" in flags ? [] : images.map((path) => `image: ${path}`))));
}

export function addToolCommands(program: Command): void {
  for (const tool of catalogue) {
    const name = shortNameOf(tool);
    const aliases = [...new Set([name.replaceAll("_", "-"), tool.name])].filter((alias) => alias !== name);
    const command = program
      .command(name)
      .aliases(aliases)
      .summary(tool.title.toLowerCase())
      .description(tool.description);
    command
      .helpGroup(`Toolset ${tool.toolset}:`)
      .action((...given: unknown[]) =>
        run(tool, command.registeredArguments.length > 0 ? given[0] : undefined, command.opts()),
      );
    // Working out every tool's flags would cost each command more than its own work does.
    if (!process.argv.slice(2, 4).some((word) => word === name || aliases.includes(word))) continue;
    declareArguments(command, tool);
    command
      .option("--agent <name>", "act as this agent (default: one for each working directory)")
      .option("--json", "print the reply as JSON");
  }
}
