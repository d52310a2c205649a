import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../package.json";
import { annotationsOf, INSTRUCTIONS, inputSchemaOf } from "../tools/catalogue";
import type { Pipeline, ToolResult } from "../tools/pipeline";

const ROOTS_TIMEOUT_MS = 3000;

/** Gives the MCP client's roots. */
export type Roots = () => Promise<URL[]>;

/** No `structuredContent`: some clients drop `content` when it is present. */
function render({ text, images = [], code }: ToolResult): CallToolResult {
  const pictures = images.map(({ mimeType, base64 }) => ({ type: "image" as const, mimeType, data: base64 }));
  return { content: [{ type: "text", text }, ...pictures], ...(code && { isError: true }) };
}

/** `pipelineFor` is asked on each request, because roots must be requested on the stream of the call that needs them. */
export function createMcpServer(pipelineFor: (roots: Roots) => Pipeline): Server {
  const server = new Server({ name: "tabwire", version }, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  const pipelineOf = (relatedRequestId: string | number): Pipeline =>
    pipelineFor(async () => {
      if (!server.getClientCapabilities()?.roots) return [];
      const { roots } = await server.listRoots(undefined, { relatedRequestId, timeout: ROOTS_TIMEOUT_MS });
      return roots.map(({ uri }) => new URL(uri));
    });

  server.setRequestHandler(ListToolsRequestSchema, async (_, { requestId }) => ({
    tools: (await pipelineOf(requestId).tools()).map((tool) => ({
      name: tool.name,
      description: tool.description,
      inputSchema: inputSchemaOf(tool),
      annotations: annotationsOf(tool),
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId, signal }) =>
    render(await pipelineOf(requestId).call(params.name, params.arguments, signal)),
  );
  return server;
}

/** An MCP client's name as an agent label. */
export function labelOf(clientName: string | undefined): string {
  return clientName?.replace(/\s+/g, " ").trim().slice(0, 40) || "MCP agent";
}
