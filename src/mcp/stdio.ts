import { pathToFileURL } from "node:url";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { BrokerClient } from "../broker/client";
import type { Seat } from "../broker/seat";
import type { Policy } from "../store/policy";
import { Pipeline } from "../tools/pipeline";
import { diskWorkspace } from "../tools/workspace";
import { createMcpServer, labelOf } from "./server";

export interface StdioOptions {
  seat: Seat;
  policy: Policy;
  agentId: string;
  privateBrowser: (() => Promise<string>) | undefined;
}

/** Serves one agent on standard input and output. Returns the function that makes it leave. */
export async function serveStdio({
  seat,
  policy,
  agentId,
  privateBrowser,
}: StdioOptions): Promise<() => Promise<void>> {
  let client: BrokerClient | undefined;
  // The agent's label is the MCP client's name, known only once it has introduced itself.
  const join = (): BrokerClient => {
    const agent = { id: agentId, label: labelOf(server.getClientVersion()?.name), lasting: false };
    return (client ??= new BrokerClient(seat, agent, privateBrowser));
  };
  const server = createMcpServer((roots) => {
    const workspace = diskWorkspace(async () => {
      const offered = await roots();
      return offered.length > 0 ? offered : [pathToFileURL(process.cwd())];
    });
    return new Pipeline(join(), workspace, () => policy);
  });
  server.oninitialized = () => void join();
  await seat.claim();
  await server.connect(new StdioServerTransport());
  return async () => {
    await server.close();
    await client?.leave();
  };
}
