import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, type CallToolResult, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../../package.json";
import { clip } from "../protocol/wording";
import { annotationsOf, INSTRUCTIONS } from "../tools/catalogue";
import type { Pipeline } from "../tools/pipeline";
import { inputSchemaOf } from "../tools/schema";
import type { ToolResult } from "../tools/tool";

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

  server.setRequestHandler(ListToolsRequestSchema, async (_, { requestId }) => {
    const pipeline = pipelineOf(requestId);
    const tools = (await pipeline.tools()).map(async (tool) => ({
      name: tool.name,
      description: (await tool.describe?.(pipeline.files)) ?? tool.description,
      inputSchema: inputSchemaOf(tool),
      annotations: annotationsOf(tool),
    }));
    return { tools: await Promise.all(tools) };
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { requestId, signal, sendNotification }) => {
    const progressToken = params["_meta"]?.progressToken;
    let steps = 0;
    const progress = (message: string): void => {
      if (progressToken === undefined) return;
      const report = { progressToken, progress: ++steps, message: clip(message, 500) };
      sendNotification({ method: "notifications/progress", params: report }).catch(() => {});
    };
    return render(await pipelineOf(requestId).call(params.name, params.arguments, { signal, progress }));
  });
  return server;
}

/** An MCP client's name as an agent label. */
export function labelOf(clientName: string | undefined): string {
  return clientName?.replace(/\s+/g, " ").trim().slice(0, 40) || "MCP agent";
}
