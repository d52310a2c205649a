import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { Channel } from "../protocol/channel";
import { hasCode, messageOf } from "../protocol/failure";
import type { EventOf } from "../protocol/frames";
import { limits } from "../protocol/limits";
import { editorOrigins } from "../store/editors";
import type { StateFolder } from "../store/folder";
import { Inbox } from "../store/inbox";
import { loadKeys } from "../store/keys";
import { Replays } from "../store/replays";
import { storedStop, storeStop } from "../store/stop";
import { Admission } from "./admission";
import { refusalOf, sameSecret } from "./guards";
import { Router } from "./router";

/** Where a broker lives. */
export interface Venue {
  port: number;
  state: StateFolder;
}

export interface McpEndpoint {
  handle(request: IncomingMessage, response: ServerResponse): Promise<void>;
  close(): Promise<void>;
}

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(text);
}

/** The listening side of the broker: the WebSocket and `/mcp` on one loopback port. */
export class Host {
  private readonly router = new Router();
  private readonly admission: Admission;
  /** Loaded for the first request: it is the larger part of starting up, and most hosts never need it. */
  private mcp: Promise<McpEndpoint> | undefined;
  private storing = Promise.resolve();
  private readonly sockets = new WebSocketServer({ noServer: true, maxPayload: limits.frameBytes });
  private readonly server = createServer((request, response) => {
    this.serve(request, response).catch((error: unknown) => {
      this.venue.state.log(`A request failed: ${messageOf(error)}`);
      if (!response.headersSent) answer(response, 500, messageOf(error));
    });
  });

  private constructor(
    private readonly venue: Venue,
    private readonly loadMcp: () => Promise<McpEndpoint>,
  ) {
    this.admission = new Admission(venue.port, venue.state);
    this.admission.onBrowserRefused = (reason) => this.router.noteRefusal(reason);
    this.router.onKeysChanged = () =>
      this.admission.dropRevoked().catch((error: unknown) => venue.state.log(messageOf(error)));
    this.router.onDelivery = (event, sender) => {
      this.storing = this.storing
        .then(() => this.store(event, sender))
        .catch((error: unknown) => venue.state.log(messageOf(error)));
    };
    this.server.on("upgrade", (request, stream, head) => {
      stream.on("error", () => stream.destroy());
      if (refusalOf(request, venue.port)) stream.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n");
      else this.sockets.handleUpgrade(request, stream, head, (socket) => void this.accept(socket, stream));
    });
  }

  /** Resolves to nothing if the port is taken. */
  static async bind(venue: Venue, loadMcp: () => Promise<McpEndpoint>): Promise<Host | undefined> {
    const host = new Host(venue, loadMcp);
    host.router.isStopped = await storedStop(venue.state);
    try {
      await once(host.server.listen(venue.port, "127.0.0.1"), "listening");
      return host;
    } catch (error) {
      if (hasCode(error, "EADDRINUSE")) return undefined;
      throw error;
    }
  }

  get idleMs(): number {
    return this.router.idleMs;
  }

  async close(): Promise<void> {
    this.server.close();
    this.server.closeAllConnections();
    for (const socket of this.sockets.clients) socket.close();
    await this.storing;
    await (await this.mcp)?.close();
  }

  /** A browser cannot write to the state folder, so its host does that for it. */
  private async store(event: EventOf, sender: Channel): Promise<void> {
    const { state } = this.venue;
    if (event.name === "stop") await storeStop(state, event.stopped);
    if (event.name === "step") await new Replays(state).receive(event.id, event.record, event.image);
    if (event.name !== "annotation") return;
    await new Inbox(state).receive(event.id, event.record, event.image);
    sender.send({ type: "event", event: { name: "delivered", id: event.id } });
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = refusalOf(request, this.venue.port);
    if (refusal) return answer(response, 403, refusal);
    const path = request.url?.split("?")[0];
    if (path === "/probe") return answer(response, 200, "tabwire");
    if (path !== "/mcp") return answer(response, 404, "Tabwire serves MCP at /mcp.");

    const given = /^bearer\s+(\S+)/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    if (!sameSecret(given, (await loadKeys(this.venue.state)).bearer)) {
      return answer(response, 401, "Missing or wrong bearer token. `tabwire config --http` prints the right one.");
    }
    return (await (this.mcp ??= this.loadMcp())).handle(request, response);
  }

  private async accept(socket: WebSocket, stream: Duplex): Promise<void> {
    const channel = new Channel(socket);
    const timer = setTimeout(() => socket.terminate(), limits.handshakeMs).unref();
    let received = 0;
    const meter = (chunk: Buffer): void => {
      if ((received += chunk.length) > limits.handshakeBytes) socket.terminate();
    };
    stream.on("data", meter);
    try {
      const peer = await this.admission.admit(channel);
      if (typeof peer === "string") {
        channel.send({ type: "rejected", reason: peer });
        channel.close();
        return;
      }
      clearTimeout(timer);
      stream.off("data", meter);
      if (peer.role !== "agent") this.router.editorOrigins = await editorOrigins(this.venue.state);
      channel.send({ type: "ready" });
      this.router.join(channel, peer);
    } catch (error) {
      this.venue.state.log(`A handshake failed: ${messageOf(error)}`);
      socket.terminate();
    }
  }
}
