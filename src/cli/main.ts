import { once } from "node:events";
import { Argument, Command, Option } from "commander";
import { version } from "../../package.json";
import { Connection } from "../broker/connection";
import type { Venue } from "../broker/host";
import { rotate, unpair } from "../broker/revocation";
import { BROWSER_KINDS, type BrowserKind } from "../launcher/find";
import { launchBrowser, PrivateBrowser } from "../launcher/launch";
import { takeSeat } from "../mcp/seat";
import { Failure, messageOf } from "../protocol/failure";
import { randomHex } from "../protocol/keys";
import { CLIENTS, type ClientId, setupFor } from "../setup/clients";
import { installExtension, LOADING_STEPS } from "../setup/copies";
import { describeChecks, examine } from "../setup/doctor";
import { PairedBrowsers } from "../store/browsers";
import { brokerPort, statePath, variable } from "../store/environment";
import { StateFolder } from "../store/folder";
import { journalWritten } from "../store/journal";
import { DEBUG_WARNING, storedPolicy, withEnvironment } from "../store/policy";

/** Standard output is for results, and in `mcp` for the protocol. */
function log(message: string): void {
  process.stderr.write(`${message}\n`);
}

function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

function currentVenue(): Venue {
  return { port: brokerPort(), state: new StateFolder(statePath(), log) };
}

function interrupted(): Promise<unknown> {
  return Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
}

async function serve(): Promise<void> {
  const seat = takeSeat(currentVenue());
  const stopped = interrupted();
  const connection = new Connection(seat);
  try {
    await connection.changes.until(() => connection.online || connection.problem, 60_000);
    if (!connection.online) throw new Failure("no_broker", "the broker could not be started");
    const role = seat.hosting ? "Serving" : "Standing by for the running broker";
    print(`${role} at http://127.0.0.1:${seat.venue.port}/mcp. Stop with Ctrl+C.`);
    await stopped;
  } finally {
    await connection.close();
    await seat.leave();
  }
}

async function mcp({ launch: kind, headless = false }: { launch?: BrowserKind; headless?: boolean }): Promise<void> {
  if (headless && !kind)
    throw new Failure("invalid_input", "--headless applies to a launched browser; add --launch chromium");
  const seat = takeSeat(currentVenue());
  const policy = withEnvironment(await storedPolicy(seat.venue.state));
  if (policy.toolsets.includes("debug")) log(DEBUG_WARNING);
  const agentId = `stdio-${randomHex(8)}`;
  const executable = variable("TABWIRE_BROWSER");
  const browser = kind && new PrivateBrowser(seat.venue, { kind, headless, executable, privateTo: agentId });
  const stopped = Promise.race([interrupted(), once(process.stdin, "end"), once(process.stdout, "error")]);
  // The browser starts ahead of the first call. If that fails, the call tries again and tells the agent why.
  browser?.id().catch((error: unknown) => log(messageOf(error)));
  const { serveStdio } = await import("../mcp/stdio");
  const leave = await serveStdio({ seat, policy, agentId, privateBrowser: browser && (() => browser.id()) });
  await stopped;
  await leave();
  await Promise.all([seat.leave(), browser?.close()]);
}

async function launch(kind: BrowserKind, { headless = false }: { headless?: boolean }): Promise<void> {
  const venue = currentVenue();
  const stopped = interrupted();
  const browser = await launchBrowser(venue, { kind, headless, executable: variable("TABWIRE_BROWSER") });
  print(`Launched ${kind}, paired for port ${venue.port}. Stop with Ctrl+C.`);
  await Promise.race([stopped, browser.exited]);
  await browser.close();
}

async function pair(): Promise<void> {
  const { port, state } = currentVenue();
  print(await new PairedBrowsers(state).issueToken(port));
  log("Paste this into the Tabwire popup in your browser while VS Code, `tabwire serve` or `tabwire mcp` runs.");
  log("It works once, within 10 minutes.");
}

async function listBrowsers(): Promise<void> {
  const browsers = await new PairedBrowsers(currentVenue().state).list();
  const lines = browsers.map(
    ({ id, label, pairedAt }) => `${id}  ${label}, paired ${new Date(pairedAt).toISOString().slice(0, 10)}`,
  );
  print(lines.join("\n") || "No browser is paired. `tabwire pair` prints a token.");
}

async function config(client: ClientId, { http }: { http?: boolean }): Promise<void> {
  const { text, advice } = await setupFor(currentVenue(), client, http ? "http" : "stdio");
  print(text);
  log(advice);
}

async function extensionPath(kind: BrowserKind): Promise<void> {
  print(await installExtension(currentVenue(), kind));
  LOADING_STEPS[kind].forEach(log);
}

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const seat = takeSeat(currentVenue());
  const user = new Connection(seat);
  const policy = async () => withEnvironment(await storedPolicy(seat.venue.state));
  const checks = await examine({ seat, user, policy, executable: variable("TABWIRE_BROWSER") });
  await user.close();
  await seat.leave();
  const ok = checks.every(({ status }) => status !== "failed");
  print(json ? JSON.stringify({ ok, checks }, undefined, 2) : describeChecks(checks));
  if (!ok) process.exitCode = 1;
}

const program = new Command("tabwire")
  .description("Gives coding agents hands in your real browser.")
  .version(version)
  .showHelpAfterError("Run with --help for usage.");
program.command("serve").description("host the broker and its HTTP MCP endpoint until stopped").action(serve);
program
  .command("mcp")
  .description("serve MCP on standard input and output")
  .addOption(new Option("--launch <browser>", "start a private browser for this agent alone").choices(BROWSER_KINDS))
  .option("--headless", "give the launched browser no window")
  .action(mcp);
program
  .command("launch")
  .description("run a shared, already paired browser with a lasting profile of its own")
  .addArgument(new Argument("<browser>").choices(BROWSER_KINDS))
  .option("--headless", "give the browser no window")
  .action(launch);
program.command("pair").description("print a one-time token to paste into the browser extension").action(pair);
program
  .command("config")
  .description("print what an MCP client needs (stdio by default)")
  .addArgument(new Argument("[client]").choices(Object.keys(CLIENTS)).default("other"))
  .option("--http", "for the HTTP endpoint, with its bearer token")
  .action(config);

program
  .command("extension-path")
  .description("write out the browser extension, already paired, and print its folder")
  .addArgument(new Argument("[browser]").choices(BROWSER_KINDS).default("chromium"))
  .action(extensionPath);
program
  .command("doctor")
  .description("check the set-up, and say how to fix it")
  .option("--json", "print JSON")
  .action(doctor);
program.command("browsers").description("list the paired browsers").action(listBrowsers);
program
  .command("unpair")
  .description("revoke a browser's key")
  .argument("<id>")
  .action(async (id: string) => print(await unpair(currentVenue(), id)));
program
  .command("rotate")
  .description("replace the agent key and the bearer token")
  .action(async () => print(await rotate(currentVenue())));

program
  .parseAsync()
  .then(journalWritten)
  .then(
    () => process.stdout.write("", () => process.exit()),
    (error: unknown) => {
      log(`tabwire: ${messageOf(error)}`);
      process.exit(1);
    },
  );
