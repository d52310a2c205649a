import type { IncomingMessage, ServerResponse } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import {
  CancelledNotificationSchema,
  type InitializeRequest,
  InitializeRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import * as z from "zod";
import { BrokerClient } from "../broker/client";
import type { McpEndpoint, Venue } from "../broker/host";
import { randomHex } from "../protocol/keys";
import { limits } from "../protocol/limits";
import { storedPolicy } from "../store/policy";
import { Pipeline } from "../tools/pipeline";
import { diskWorkspace } from "../tools/workspace";
import { createMcpServer, labelOf } from "./server";

/** An idle session is dropped from memory only: its record brings it back. */
const IDLE_MS = 30 * 60_000;
const RECORD_LIFE_MS = 30 * 24 * 3600_000;

const record = z.object({ initialize: InitializeRequestSchema, startedAt: z.number() });

interface Session {
  transport: WebStandardStreamableHTTPServerTransport;
  client: BrokerClient;
  idle: NodeJS.Timeout;
}

function rpcError(status: number, message: string): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code: -32600, message } }, { status });
}

async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > limits.httpBodyBytes) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/**
 * Holds a stream's headers back until it has something to say. If this process dies meanwhile the client's request
 * then fails at once, where a stream that had begun would leave it waiting for its own time-out.
 */
async function onceStarted(response: Response): Promise<Response> {
  if (!response.body) return response;
  const [peeked, whole] = response.body.tee();
  const reader = peeked.getReader();
  await reader.read();
  void reader.cancel();
  return new Response(whole, response);
}

/** MCP over Streamable HTTP. Each session is one agent, recorded in the state folder so that any host can go on with it. */
export class HttpEndpoint implements McpEndpoint {
  private readonly sessions = new Map<string, Promise<Session | undefined>>();

  constructor(private readonly venue: Venue) {}

  async handle(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const body = await readBody(incoming);
    const respond = (request: Request): Response | Promise<Response> =>
      body === undefined
        ? rpcError(413, `A request may hold ${limits.httpBodyBytes / 2 ** 20} MiB; send less at a time.`)
        : this.respond(request, body);
    await getRequestListener(respond, { overrideGlobalObjects: false })(incoming, outgoing);
  }

  async close(): Promise<void> {
    await Promise.all([...this.sessions.keys()].map((id) => this.unload(id)));
  }

  private async respond(request: Request, body: string): Promise<Response> {
    let parsedBody: unknown;
    try {
      parsedBody = request.method === "POST" ? JSON.parse(body) : undefined;
    } catch {
      return rpcError(400, "The body is not JSON.");
    }
    const id = request.headers.get("mcp-session-id");
    if (id === null) {
      const initialize = InitializeRequestSchema.safeParse(parsedBody);
      if (!initialize.success) return rpcError(400, "No Mcp-Session-Id header. Send an initialize request first.");
      return (await this.begin(initialize.data)).transport.handleRequest(request, { parsedBody });
    }
    if (!this.sessions.has(id)) this.sessions.set(id, this.revive(id, request.url));
    const session = await this.sessions.get(id);
    if (!session) {
      this.sessions.delete(id);
      return rpcError(404, "This session has ended. Send a new initialize request.");
    }
    session.idle.refresh();
    const response = await session.transport.handleRequest(request, { parsedBody });
    // A cancelled call gets no answer, so nothing else would end its stream.
    const cancelled = CancelledNotificationSchema.safeParse(parsedBody).data?.params.requestId;
    if (cancelled !== undefined) session.transport.closeSSEStream(cancelled);
    return request.method === "POST" ? onceStarted(response) : response;
  }

  private async begin(initialize: InitializeRequest): Promise<Session> {
    const { state } = this.venue;
    for (const old of await state.list("sessions")) {
      const stored = this.sessions.has(old) ? undefined : await state.read(`sessions/${old}`, record);
      if (stored && stored.startedAt + RECORD_LIFE_MS < Date.now()) await state.remove(`sessions/${old}`);
    }
    const id = randomHex(16);
    await state.write(`sessions/${id}`, { initialize, startedAt: Date.now() });
    const session = this.load(id, initialize);
    this.sessions.set(id, session);
    return session;
  }

  /** Replays the recorded introduction, since clients do not recover from a lost session. */
  private async revive(id: string, url: string): Promise<Session | undefined> {
    const stored = /^[\da-f]{32}$/.test(id) ? await this.venue.state.read(`sessions/${id}`, record) : undefined;
    if (!stored) return undefined;
    const session = await this.load(id, stored.initialize);
    const headers = { accept: "application/json, text/event-stream", "content-type": "application/json" };
    const body = JSON.stringify({ jsonrpc: "2.0", id: "revive", ...stored.initialize });
    await (await session.transport.handleRequest(new Request(url, { method: "POST", headers, body }))).text();
    return session;
  }

  private async load(id: string, { params }: InitializeRequest): Promise<Session> {
    const { venue } = this;
    // Other agents see this id, so it holds only part of the session's.
    const agent = { id: `http-${id.slice(0, 16)}`, label: labelOf(params.clientInfo.name), lasting: true };
    const client = new BrokerClient({ venue }, agent);
    const transport = new WebStandardStreamableHTTPServerTransport({
      // A keep-alive comment would start the stream that `onceStarted` holds back.
      keepAliveMs: 0,
      sessionIdGenerator: () => id,
      onsessionclosed: async () => {
        await client.leave();
        await venue.state.remove(`sessions/${id}`);
        await this.unload(id);
      },
    });
    const server = createMcpServer(
      (roots) => new Pipeline(client, diskWorkspace(roots), () => storedPolicy(venue.state)),
    );
    await server.connect(transport);
    return { transport, client, idle: setTimeout(() => void this.unload(id), IDLE_MS).unref() };
  }

  private async unload(id: string): Promise<void> {
    const loading = this.sessions.get(id);
    this.sessions.delete(id);
    const session = await loading;
    clearTimeout(session?.idle);
    // The socket goes first, so that closing the transport does not cancel calls which the browser can still finish.
    await session?.client.disconnect();
    await session?.transport.close();
  }
}
