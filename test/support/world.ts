import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { findBrowser } from "../../src/launcher/find";
import { Agent } from "./agent";
import { Site } from "./site";
import { eventually } from "./wait";

export const CLI = resolve("dist/cli.js");

/** Keeps a test browser off the network. Names under `.test` reach the fixture server. */
export const OFFLINE_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--password-store=basic",
  "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
];

// Each of the two workers has a range of its own.
let lastPort = randomInt(11_000, 19_000) + (Number(process.env["MOCHA_WORKER_ID"] ?? 0) % 2) * 10_000;

/** Below the range from which the system picks, so that nothing else is given the port before it is used. */
export async function freePort(): Promise<number> {
  const port = ++lastPort;
  const server = createServer().listen(port, "127.0.0.1");
  const isTaken = await once(server, "listening").then(
    () => false,
    () => true,
  );
  if (isTaken) return freePort();
  await promisify(server.close.bind(server))();
  return port;
}

export async function stop(child: ChildProcess, signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

export interface Ending {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** One user's machine in a temporary folder: a state folder, a port, a project, a fixture site, and real processes. */
export class World {
  readonly root = mkdtempSync(join(tmpdir(), "tw-"));
  readonly home = join(this.root, "state");
  readonly project = join(this.root, "project");
  readonly temp = join(this.root, "tmp");
  readonly env: Record<string, string> = {};
  site!: Site;
  port = 0;
  private readonly endings: (() => unknown)[] = [];

  static async create(): Promise<World> {
    const world = new World();
    const user = join(world.root, "user");
    for (const folder of [world.project, world.temp, user]) mkdirSync(folder);
    [world.port, world.site] = await Promise.all([freePort(), Site.start()]);
    Object.assign(world.env, {
      PATH: process.env["PATH"],
      HOME: user,
      TMPDIR: world.temp,
      TABWIRE_HOME: world.home,
      TABWIRE_PORT: String(world.port),
    });
    await world.useBrowserFlags([]);
    return world;
  }

  /** Points TABWIRE_BROWSER at the real browser with extra flags, which come last and so win. */
  async useBrowserFlags(flags: string[], isStock = false): Promise<void> {
    const program = await findBrowser("chromium", process.env["TABWIRE_BROWSER"]);
    const words = [...OFFLINE_FLAGS, ...flags].map((word) => `'${word}'`).join(" ");
    this.env["TABWIRE_BROWSER"] = join(this.root, "browser");
    // Chromium merges its lists of features, so a later one cannot undo the launcher's.
    const filter = isStock
      ? `for flag; do shift; case $flag in --*able-features=*) ;; *) set -- "$@" "$flag";; esac; done\n`
      : "";
    writeFileSync(this.env["TABWIRE_BROWSER"], `#!/bin/sh\n${filter}exec '${program}' "$@" ${words}\n`, {
      mode: 0o755,
    });
  }

  /** A lasting Firefox profile would otherwise call home. Its proxy is the fixture server. */
  useOfflineFirefox(preferences = {}): void {
    delete this.env["TABWIRE_BROWSER"];
    const profile = join(this.home, "launched/firefox/profile");
    mkdirSync(profile, { recursive: true });
    const offline = {
      // Its privacy notice would come after a minute, and push the page from under the mouse.
      "datareporting.policy.dataSubmissionEnabled": false,
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.http_port": this.site.port,
      "network.proxy.ssl_port": this.site.port,
      "network.trr.mode": 5,
    };
    writeFileSync(
      join(profile, "prefs.js"),
      Object.entries({ ...offline, ...preferences })
        .map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`)
        .join(""),
    );
  }

  async useDisplay(): Promise<void> {
    const screen = this.spawn("Xvfb", [
      "-displayfd",
      "1",
      "-screen",
      "0",
      "1400x1000x24",
      "-nolisten",
      "tcp",
      "-fbdir",
      this.root,
    ]);
    this.env["DISPLAY"] = `:${(await eventually("Xvfb is up", screen.output)).trim()}`;
  }

  /** A display with a window manager, which a browser needs to take the keyboard as it does on a desktop. */
  async useDesktop(): Promise<void> {
    await this.useDisplay();
    const manager = this.spawn("openbox", ["--startup", "echo managing"]);
    await eventually("the window manager is up", () => manager.output().includes("managing"));
  }

  atEnd(ending: () => unknown): void {
    this.endings.push(ending);
  }

  spawn(command: string, args: string[], env = {}): ChildProcess & { output: () => string } {
    const child = spawn(command, args, { cwd: this.project, env: { ...this.env, ...env } });
    let output = "";
    child.stdout.on("data", (chunk) => (output += chunk));
    child.stderr.on("data", (chunk) => (output += command === "Xvfb" ? "" : chunk));
    this.atEnd(() => stop(child));
    return Object.assign(child, { output: () => output });
  }

  /** Starts a CLI command that keeps running, and waits until it says how to stop it. */
  async start(...args: string[]): Promise<ChildProcess & { output: () => string }> {
    const child = this.spawn(process.execPath, [CLI, ...args]);
    await eventually(
      `tabwire ${args[0]} is up`,
      () => child.output().includes("Ctrl+C") || child.exitCode !== null,
      40_000,
    );
    if (child.exitCode !== null) throw new Error(child.output());
    return child;
  }

  /** The ids of this world's processes that were left to run by themselves. */
  detached(script: string): number[] {
    return readdirSync("/proc").flatMap((pid) => {
      try {
        const [command, env] = ["cmdline", "environ"].map((name) => readFileSync(`/proc/${pid}/${name}`, "utf8"));
        return command!.includes(script) && env!.includes(`TABWIRE_HOME=${this.home}\0`) ? Number(pid) : [];
      } catch {
        return [];
      }
    });
  }

  /** Everything in the activity log. */
  activity(): string {
    const folder = join(this.home, "activity");
    return readdirSync(folder)
      .filter((name) => name.endsWith(".json"))
      .map((name) => readFileSync(join(folder, name), "utf8"))
      .join();
  }

  run(args: string[], { input = "", env = {}, cwd = this.project } = {}): Promise<Ending> {
    return new Promise((done) => {
      const options = { cwd, env: { ...this.env, ...env } };
      const child = execFile(process.execPath, [CLI, ...args], options, (_, stdout, stderr) =>
        done({ code: child.exitCode, stdout: stdout.trim(), stderr }),
      );
      child.stdin!.on("error", () => {}).end(input);
    });
  }

  /** The output of a command that must succeed. */
  async cli(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.run(args);
    if (code !== 0) throw new Error(`tabwire ${args.join(" ")} ended with ${code}: ${stdout}${stderr}`);
    return stdout;
  }

  async agent(args: string[] = [], name?: string, env = {}): Promise<Agent> {
    const server = {
      command: process.execPath,
      args: [CLI, "mcp", ...args],
      cwd: this.project,
      env: { ...this.env, ...env },
    };
    const agent = await Agent.overStdio(server, name);
    this.atEnd(() => agent.close());
    return agent;
  }

  async httpAgent(name?: string, roots?: string[]): Promise<Agent> {
    const agent = await Agent.overHttp(await this.cli("config", "--http"), name, roots);
    this.atEnd(() => agent.close());
    return agent;
  }

  async end(): Promise<void> {
    for (const ending of this.endings.splice(0).toReversed()) await ending();
    for (const script of ["keeper.js", "--idle"]) {
      for (const pid of this.detached(script)) process.kill(pid);
      await eventually(`${script} has ended`, () => this.detached(script).length === 0);
    }
    this.site.close();
    await rm(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
