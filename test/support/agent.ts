import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport, type StdioServerParameters } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export interface Result {
  text: string;
  isError: boolean;
  images: Buffer[];
}

/** A real MCP client. */
export class Agent {
  log = "";

  private constructor(
    readonly client: Client,
    readonly transport: StdioClientTransport | StreamableHTTPClientTransport,
  ) {}

  static async overStdio(server: StdioServerParameters, name = "test agent"): Promise<Agent> {
    const transport = new StdioClientTransport({ ...server, stderr: "pipe" });
    const agent = new Agent(new Client({ name, version: "1" }), transport);
    transport.stderr?.on("data", (chunk) => (agent.log += chunk));
    await agent.client.connect(transport);
    return agent;
  }

  /** Takes the JSON that `tabwire config --http` prints. */
  static async overHttp(config: string, name = "http agent", roots?: string[]): Promise<Agent> {
    const { url, headers } = JSON.parse(config).mcpServers.tabwire;
    const client = new Client({ name, version: "1" }, { capabilities: roots ? { roots: {} } : {} });
    if (roots) client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: roots.map((uri) => ({ uri })) }));
    const agent = new Agent(client, new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
    await client.connect(agent.transport);
    return agent;
  }

  get pid(): number {
    return (this.transport as StdioClientTransport).pid!;
  }

  async raw(name: string, args: object = {}, signal?: AbortSignal): Promise<Result> {
    const { content, isError }: any = await this.client.callTool({ name, arguments: { ...args } }, undefined, {
      signal,
    });
    const parts = (type: string) => content.filter((part: any) => part.type === type);
    return {
      text: parts("text")
        .map((part: any) => part.text)
        .join("\n"),
      images: parts("image").map((part: any) => Buffer.from(part.data, "base64")),
      isError: isError === true,
    };
  }

  async result(tool: string, args: object = {}, signal?: AbortSignal): Promise<Result> {
    const result = await this.raw(`browser_${tool}`, args, signal);
    if (process.env["SHOW_CALLS"])
      console.log(`\n>> ${tool} ${JSON.stringify(args).slice(0, 200)}\n${result.text.slice(0, 3000)}`);
    return result;
  }

  /** The reply of a call that must succeed. */
  async call(tool: string, args: object = {}): Promise<string> {
    const { text, isError } = await this.result(tool, args);
    assert.ok(!isError, `${tool} failed: ${text}`);
    return text;
  }

  /** The message of a call that must fail with this code. */
  async refused(code: string, tool: string, args: object = {}): Promise<string> {
    const { text, isError } = await this.result(tool, args);
    assert.ok(isError && text.startsWith(`${code}: `), `${tool} should fail with ${code}, but replied: ${text}`);
    return text;
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

/** The ref on the `nth` line, or in the `nth` inline mention, that holds `label`. */
export function refOf(reply: string, label: string, nth = 0): string {
  const mentions = [...reply.matchAll(/^(?:[+~] )?(e\d+) (.*)$|\[([^[\]]*)\]\((e\d+)\)/gm)];
  const refs = mentions.filter((match) => (match[2] ?? match[3])!.includes(label)).map((match) => match[1] ?? match[4]);
  assert.ok(refs[nth], `No ref for ${label} in:\n${reply}`);
  return refs[nth];
}

export function assertHas(reply: string, ...parts: (string | RegExp)[]): void {
  for (const part of parts) {
    assert.ok(typeof part === "string" ? reply.includes(part) : part.test(reply), `Expected ${part} in:\n${reply}`);
  }
}

export function assertLacks(reply: string, ...parts: (string | RegExp)[]): void {
  for (const part of parts) {
    assert.ok(
      typeof part === "string" ? !reply.includes(part) : !part.test(reply),
      `Did not expect ${part} in:\n${reply}`,
    );
  }
}
