import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { CACHE, run } from "../../scripts/setup";
import { Agent } from "../support/agent";
import { CLI, type World } from "../support/world";

const PEERS = join(CACHE, "peers");
const VERSIONS = { "@playwright/mcp": "0.0.88", "chrome-devtools-mcp": "1.17.0", "agent-browser": "0.45.0" };

export interface Field {
  ref: string;
  role: "textbox" | "checkbox" | "combobox";
  value: string;
}

type Call = [tool: string, args: object];

/** How one product spells each step, in the way that suits it best. */
interface Dialect {
  open(url: string): Call;
  look(isWhole: boolean): Call;
  click(ref: string): Call;
  type(ref: string, text: string, submit: boolean): Call[];
  fillIn(fields: Field[]): Call;
  screenshot(): Call;
  /** Finds the ref in a line that mentions the control. */
  ref: RegExp;
  farewell?: Call;
}

/** A product under test, with a tally of what an agent would have been sent. */
export class Contender {
  replies: string[] = [];
  calls = 0;
  private readonly known: string[] = [];

  constructor(
    readonly name: string,
    readonly agent: Agent,
    readonly dialect: Dialect,
    private readonly folder: string,
  ) {}

  async send(...calls: Call[]): Promise<Buffer[]> {
    const images = [];
    for (const [tool, args] of calls) {
      const result = await this.agent.raw(tool, args);
      if (result.isError) throw new Error(`${this.name}: ${tool} failed: ${result.text}`);
      this.record(result.text);
      images.push(...result.images);
    }
    return images;
  }

  /** Looks again until the result is there, as an agent would. */
  async see(text: string, isWhole = false): Promise<void> {
    const file = /\[Snapshot\]\((.+?)\)/.exec(this.replies.at(-1) ?? "")?.[1];
    // Playwright leaves the snapshot in a file. Reading it counts as a call, though it takes next to no time.
    if (file) this.record(readFileSync(resolve(this.folder, file), "utf8"));
    const isShown = () => this.replies.at(-1)?.includes(text);
    for (let looks = 0; !isShown(); looks++) {
      if (looks > 200) throw new Error(`${this.name} never showed "${text}":\n${this.replies.at(-1)}`);
      await this.send(this.dialect.look(isWhole));
    }
  }

  ref(role: string, name: string): string {
    for (const reply of this.known.toReversed()) {
      const inline = reply.split(`${name}](`)[1]?.match(/^e\d+/)?.[0];
      const line = reply.split("\n").find((candidate) => candidate.includes(`${role} "${name}"`));
      const ref = inline ?? (line && this.dialect.ref.exec(line)?.[1]);
      if (ref) return ref;
    }
    throw new Error(`${this.name} showed no ${role} "${name}":\n${this.known.at(-1)}`);
  }

  private record(text: string): void {
    this.calls++;
    this.replies.push(text);
    this.known.push(text);
    this.known.splice(0, this.known.length - 6);
  }
}

const tabwire: Dialect = {
  open: (url) => ["browser_navigate", { url }],
  look: (isWhole) => ["browser_snapshot", isWhole ? { maxTokens: 200_000 } : {}],
  click: (ref) => ["browser_click", { ref }],
  type: (ref, text, submit) => [["browser_type", { ref, text, submit }]],
  fillIn: (fields) => ["browser_fill", { fields: fields.map(({ ref, value }) => ({ ref, value })) }],
  screenshot: () => ["browser_screenshot", {}],
  ref: /^(?:[+~] )?(e\d+) /,
};

const playwright: Dialect = {
  open: (url) => ["browser_navigate", { url }],
  look: () => ["browser_snapshot", {}],
  click: (target) => ["browser_click", { target }],
  type: (target, text, submit) => [["browser_type", { target, text, submit }]],
  fillIn: (fields) => [
    "browser_fill_form",
    { fields: fields.map(({ ref, role, value }) => ({ target: ref, name: ref, type: role, value })) },
  ],
  screenshot: () => ["browser_take_screenshot", { scale: "css" }],
  ref: /\[ref=(\w+)\]/,
};

const page = { pageId: 1 };
const devtools: Dialect = {
  open: (url) => ["navigate_page", { ...page, type: "url", url }],
  look: () => ["take_snapshot", page],
  click: (uid) => ["click", { ...page, uid, includeSnapshot: true }],
  type: (uid, value) => [["fill", { ...page, uid, value, includeSnapshot: true }]],
  fillIn: (fields) => [
    "fill_form",
    { ...page, elements: fields.map(({ ref, value }) => ({ uid: ref, value })), includeSnapshot: true },
  ],
  screenshot: () => ["take_screenshot", page],
  ref: /uid=(\w+)/,
};

const VERBS = { textbox: "fill", checkbox: "check", combobox: "select" };
const agentBrowser: Dialect = {
  open: (url) => ["agent_browser_open", { url }],
  look: () => ["agent_browser_snapshot", { interactive: false }],
  click: (ref) => ["agent_browser_click", { selector: `@${ref}` }],
  type: (ref, text) => [["agent_browser_fill", { selector: `@${ref}`, text }]],
  fillIn: (fields) => [
    "agent_browser_batch",
    {
      commands: fields.map(({ ref, role, value }) => [VERBS[role], `@${ref}`, ...(role === "checkbox" ? [] : [value])]),
    },
  ],
  screenshot: () => ["agent_browser_screenshot", {}],
  ref: /ref=(e\d+)/,
  farewell: ["agent_browser_close", { all: true }],
};

function installPeers(): void {
  const manifest = JSON.stringify({ private: true, dependencies: VERSIONS });
  const path = join(PEERS, "package.json");
  if (existsSync(join(PEERS, "node_modules")) && readFileSync(path, "utf8") === manifest) return;
  mkdirSync(PEERS, { recursive: true });
  writeFileSync(path, manifest);
  if (!run("npm install --ignore-scripts", PEERS)) throw new Error(`Run \`npm install --ignore-scripts\` in ${PEERS}.`);
}

function binOf(name: string): string {
  const folder = join(PEERS, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  return join(folder, bin[name] ?? Object.values(bin)[0]);
}

export const PEER_VERSIONS = Object.entries(VERSIONS)
  .map((entry) => entry.join(" "))
  .join(", ");

export async function startContenders(world: World, withPeers: boolean): Promise<Contender[]> {
  if (withPeers) installPeers();
  await world.useBrowserFlags(process.getuid?.() === 0 ? ["--no-sandbox"] : []);
  const browser = world.env["TABWIRE_BROWSER"]!;
  const node = process.execPath;
  const entries: [string, Dialect, string, string[]][] = [
    ["Tabwire", tabwire, node, [CLI, "mcp", "--launch", "chromium", "--headless"]],
  ];
  if (withPeers) {
    const playwrightArgs = [binOf("@playwright/mcp"), "--headless", "--isolated", "--executable-path", browser];
    const devtoolsArgs = [
      "--headless",
      "--isolated",
      "-e",
      browser,
      "--viewport",
      "1280x720",
      "--no-usage-statistics",
      "--no-performance-crux",
    ];
    const native = join(PEERS, `node_modules/@agent-browser/cli-linux-${process.arch}-gnu/bin/agent-browser`);
    entries.push(
      ["Playwright MCP", playwright, node, playwrightArgs],
      ["Playwright MCP, settle 0", playwright, node, [...playwrightArgs, "--timeout-settle", "0"]],
      ["chrome-devtools-mcp", devtools, node, [binOf("chrome-devtools-mcp"), ...devtoolsArgs]],
      ["agent-browser", agentBrowser, native, ["mcp", "--tools", "all"]],
    );
  }
  const env = { ...world.env, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1", AGENT_BROWSER_EXECUTABLE_PATH: browser };
  const contenders = [];
  for (const [name, dialect, command, args] of entries) {
    const agent = await Agent.overStdio({ command, args, env, cwd: world.project }, "bench");
    world.atEnd(async () => {
      if (dialect.farewell) await agent.raw(...dialect.farewell);
      await agent.close();
    });
    contenders.push(new Contender(name, agent, dialect, world.project));
  }
  return contenders;
}
