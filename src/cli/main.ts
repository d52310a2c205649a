import { Argument, Command, CommanderError, Option } from "commander";
import { version } from "../../package.json";
import { BROWSER_KINDS } from "../launcher/kinds";
import { Failure } from "../protocol/failure";
import { journalWritten } from "../store/journal";
import { currentVenue, EXIT, log, print } from "./terminal";
import { addToolCommands } from "./tools";

// These load only when they are run, which keeps a tool's command quick to start.
const hosting = () => import("./hosting");
const setup = () => import("./setup");

const program = new Command("tabwire")
  .description(
    "Gives coding agents hands in your real browser. Exit codes: 1 for a failure, 2 for a mistake in the command.",
  )
  .version(version)
  .showHelpAfterError("Run with --help for usage.")
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .exitOverride();

program.commandsGroup("Running:");
program
  .command("serve")
  .description("host the broker and its HTTP MCP endpoint until stopped")
  .option("--idle <seconds>", "end when no agent has been connected for this long", Number)
  .action(async (options) => (await hosting()).serve(options));
program
  .command("mcp")
  .description("serve MCP on standard input and output")
  .addOption(new Option("--launch <browser>", "start a private browser for this agent alone").choices(BROWSER_KINDS))
  .option("--headless", "give the launched browser no window")
  .action(async (options) => (await hosting()).mcp(options));
program
  .command("launch")
  .description("run a shared, already paired browser with a lasting profile of its own")
  .addArgument(new Argument("<browser>").choices(BROWSER_KINDS))
  .option("--headless", "give the browser no window")
  .action(async (kind, options) => (await hosting()).launch(kind, options));

program
  .command("replay")
  .description("print the latest recording as an HTML replay or a Playwright test")
  .addArgument(new Argument("<format>").choices(["html", "test"]))
  .action(async (format) =>
    print((await (await import("../replay/export")).exportReplay(currentVenue().state, format)).text),
  );

program.commandsGroup("Setting up:");
program
  .command("config")
  .description("print what an MCP client needs (stdio by default)")
  .argument("[client]", "claude, cursor, codex, opencode, opencode-1, cline, gemini or zed", "other")
  .option("--http", "for the HTTP endpoint, with its bearer token")
  .action(async (client, options) => (await setup()).config(client, options));
program
  .command("extension-path")
  .description("write out the browser extension, already paired, and print its folder")
  .addArgument(new Argument("[browser]").choices(BROWSER_KINDS).default("chromium"))
  .action(async (kind) => (await setup()).extensionPath(kind));
program
  .command("skill-path")
  .description("print the folder of a skill that teaches an agent these commands")
  .action(async () => (await setup()).skillPath());
program
  .command("doctor")
  .description("check the set-up, and say how to fix it")
  .option("--json", "print JSON")
  .action(async (options) => (await setup()).doctor(options));
program
  .command("pair")
  .description("print a one-time token to paste into the browser extension")
  .action(async () => (await setup()).pair());
program
  .command("browsers")
  .description("list the paired browsers")
  .action(async () => (await setup()).listBrowsers());
program
  .command("unpair")
  .description("revoke a browser's key")
  .argument("<id>")
  .action(async (id) => (await setup()).unpairBrowser(id));
program
  .command("rotate")
  .description("replace the agent key and the bearer token")
  .action(async () => (await setup()).rotateKeys());

addToolCommands(program);

function fail(error: unknown): void {
  if (error instanceof CommanderError) return void (process.exitCode = error.exitCode && EXIT.usage);
  const { code, message } = Failure.from(error);
  log(`tabwire: ${message}`);
  process.exitCode = code === "invalid_input" ? EXIT.usage : EXIT.failed;
}

// A reader that has gone, as `head` does, is no reason to stop.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
void program
  .parseAsync()
  .catch(fail)
  .then(journalWritten)
  .then(() => process.stdout.write("", () => process.exit()));
