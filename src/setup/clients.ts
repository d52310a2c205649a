import { quote } from "shell-quote";
import { stringify as toToml } from "smol-toml";
import type { Venue } from "../broker/host";
import { loadKeys } from "../store/keys";
import { installCli } from "./copies";

interface Stdio {
  command: string;
  args: string[];
}

interface Http {
  url: string;
  headers: { Authorization: string };
}

/** How one MCP client is told about a server. */
interface Client {
  title: string;
  file: string;
  stdio(server: Stdio): object;
  http(server: Http): object;
  wrap(entry: object): string;
  /** The client's own command for adding a server, where it has one that can say everything. */
  addStdio?(command: string[]): string[];
  addHttp?(url: string, header: string): string[];
}

function json(...keys: string[]): (entry: object) => string {
  return (tabwire) =>
    JSON.stringify(
      keys.reduceRight<object>((inner, key) => ({ [key]: inner }), { tabwire }),
      undefined,
      2,
    );
}

const usual = { stdio: (server: Stdio) => server, http: (server: Http) => server, wrap: json("mcpServers") };
const typed = (type: string) => (server: Http) => ({ type, ...server });
const opencode = {
  file: "~/.config/opencode/opencode.json",
  stdio: ({ command, args }: Stdio) => ({ type: "local", command: [command, ...args] }),
  http: (server: Http) => ({ type: "remote", ...server, oauth: false }),
};
const addFor = (program: string) => [program, "mcp", "add", "--scope", "user"];
const addHttpFor = (program: string) => (url: string, header: string) => [
  ...addFor(program),
  "--transport",
  "http",
  "tabwire",
  url,
  "--header",
  header,
];

export const CLIENTS = {
  claude: {
    ...usual,
    title: "Claude Code",
    file: "~/.claude.json",
    http: typed("http"),
    addStdio: (command) => [...addFor("claude"), "tabwire", "--", ...command],
    addHttp: addHttpFor("claude"),
  },
  cursor: { ...usual, title: "Cursor", file: "~/.cursor/mcp.json" },
  codex: {
    ...usual,
    title: "Codex",
    file: "~/.codex/config.toml",
    http: ({ url, headers }) => ({ url, http_headers: headers }),
    wrap: (tabwire) => toToml({ mcp_servers: { tabwire } }).trim(),
    addStdio: (command) => ["codex", "mcp", "add", "tabwire", "--", ...command],
  },
  opencode: { ...opencode, title: "OpenCode", wrap: json("mcp", "servers") },
  "opencode-1": { ...opencode, title: "OpenCode 1", wrap: json("mcp") },
  cline: {
    ...usual,
    title: "Cline",
    file: "cline_mcp_settings.json (MCP Servers, then Configure)",
    http: typed("streamableHttp"),
  },
  gemini: {
    ...usual,
    title: "Gemini CLI",
    file: "~/.gemini/settings.json",
    http: ({ url, headers }) => ({ httpUrl: url, headers }),
    addStdio: (command) => [...addFor("gemini"), "tabwire", ...command],
    addHttp: addHttpFor("gemini"),
  },
  zed: { ...usual, title: "Zed", file: "Zed's settings.json (zed: open settings file)", wrap: json("context_servers") },
  other: { ...usual, title: "Another MCP client", file: "the client's MCP configuration", http: typed("http") },
} satisfies Record<string, Client>;

export type ClientId = keyof typeof CLIENTS;

export function isClientId(name: string): name is ClientId {
  return Object.hasOwn(CLIENTS, name);
}

export interface Setup {
  text: string;
  isCommand: boolean;
  /** Where it goes, in a sentence or two. */
  advice: string;
}

/** Windows always gets the file's content, because its shells do not agree on quoting. */
export async function setupFor(venue: Venue, id: ClientId, transport: "stdio" | "http"): Promise<Setup> {
  const client: Client = CLIENTS[id];
  const isWindows = process.platform === "win32";
  let entry, words;
  if (transport === "http") {
    const url = `http://127.0.0.1:${venue.port}/mcp`;
    const headers = { Authorization: `Bearer ${(await loadKeys(venue.state)).bearer}` };
    entry = client.http({ url, headers });
    words = client.addHttp?.(url, `Authorization: ${headers.Authorization}`);
  } else {
    const { command } = await installCli(venue);
    entry = client.stdio(isWindows ? { command: "cmd", args: ["/c", command, "mcp"] } : { command, args: ["mcp"] });
    words = client.addStdio?.([command, "mcp"]);
  }
  const caveat =
    transport === "http" ? " It holds a secret token, and works while VS Code or `tabwire serve` is running." : "";
  return words && !isWindows
    ? { text: quote(words), isCommand: true, advice: `Run it in a terminal.${caveat}` }
    : { text: client.wrap(entry), isCommand: false, advice: `Merge it into ${client.file}.${caveat}` };
}
