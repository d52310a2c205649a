import type { Venue } from "../broker/host";
import { loadKeys } from "../store/keys";

function snippet(tabwire: object): string {
  return JSON.stringify({ mcpServers: { tabwire } }, undefined, 2);
}

export async function httpConfig({ port, state }: Venue): Promise<string> {
  const headers = { Authorization: `Bearer ${(await loadKeys(state)).bearer}` };
  return snippet({ type: "http", url: `http://127.0.0.1:${port}/mcp`, headers });
}

export function stdioConfig(cliPath: string, { port, state }: Venue): string {
  const env = { TABWIRE_HOME: state.root, TABWIRE_PORT: String(port) };
  return snippet({ command: process.execPath, args: [cliPath, "mcp"], env });
}
