import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type WebSocket, WebSocketServer } from "ws";
import { eventually, sleep } from "./wait";

export type Handler = (request: IncomingMessage, response: ServerResponse, body: string) => unknown;

/**
 * Lets a test ask a page what it saw, without a debugger that would change how the browser behaves. It dials twice
 * because Chromium, in about one start of 600, fails a socket in its first seconds and gives no reason.
 */
export const probe = (address = "location.host + location.pathname") => `<script>
  var seen = [], log = (entry) => void seen.push(entry), $id = (id) => document.getElementById(id);
  (function dial(triesLeft) {
    const socket = new WebSocket("ws://" + ${address});
    socket.onerror = () => triesLeft && dial(triesLeft - 1);
    socket.onopen = () => (triesLeft = 0);
    socket.onmessage = async ({ data }) => {
      const answer = await Promise.resolve().then(() => (0, eval)(data)).then((value) => ({ value }), (error) => ({ error: String(error) }));
      socket.send(JSON.stringify(answer));
    };
  })(1);
</script>`;

export class Page {
  constructor(
    private readonly site: Site,
    readonly path: string,
    readonly url: string,
  ) {}

  async evaluate(code: string): Promise<any> {
    const socket = await eventually(`${this.path} is open`, () => this.site.probes.get(this.path));
    socket.send(code);
    const { value, error } = JSON.parse(String((await once(socket, "message"))[0]));
    if (error) throw new Error(error);
    return value;
  }

  /** Blocks the page's thread until the function that it gives is called. `script` then runs in the same task. */
  async block(script = ""): Promise<() => void> {
    const { promise: blocked, resolve } = Promise.withResolvers<ServerResponse>();
    this.site.route(`${this.path}/gate`, (_, response) => resolve(response));
    await this.evaluate(`void setTimeout(() => {
      const request = new XMLHttpRequest(); request.open("GET", "${this.path}/gate", false); request.send(); ${script} })`);
    const response = await blocked;
    return () => void response.end();
  }

  /** What the page has passed to `log`. */
  seen(): Promise<any[]> {
    return this.evaluate("seen");
  }
}

/** A fixture server. `127.0.0.1` and `localhost` make it two sites. `/api?ms=&status=&body=` answers as told. */
export class Site {
  readonly requests: { method: string; url: string; body: string }[] = [];
  readonly probes = new Map<string, WebSocket>();
  private readonly routes = new Map<string, Handler>();
  private readonly server = createServer((request, response) => void this.serve(request, response));
  port = 0;

  static async start(): Promise<Site> {
    const site = new Site();
    new WebSocketServer({ server: site.server }).on("connection", (socket, { url = "" }) => {
      site.probes.set(url, socket);
      socket.on("error", () => {}).on("close", () => site.probes.get(url) === socket && site.probes.delete(url));
    });
    await once(site.server.listen(0, "127.0.0.1"), "listening");
    site.port = (site.server.address() as AddressInfo).port;
    return site;
  }

  url(path: string, host = "127.0.0.1"): string {
    return `http://${host}:${this.port}${path}`;
  }

  route(path: string, handler: Handler): string {
    this.routes.set(path, handler);
    return this.url(path);
  }

  file(path: string, body: string | Buffer, type = "text/html; charset=utf-8", headers = {}): string {
    return this.route(path, (_, response) => response.writeHead(200, { "content-type": type, ...headers }).end(body));
  }

  page(body: string, host?: string): Page {
    const path = `/page${this.routes.size}`;
    this.file(path, `<!doctype html><html><head><title>Fixture</title>${probe()}</head><body>${body}`);
    return new Page(this, path, this.url(path, host));
  }

  close(): void {
    for (const socket of this.probes.values()) socket.terminate();
    this.server.close();
    this.server.closeAllConnections();
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { method = "", url = "" } = request;
    const body = await text(request).catch(() => "");
    this.requests.push({ method, url, body });
    const { pathname, searchParams } = new URL(url, "http://fixture");
    const handler = this.routes.get(pathname);
    if (handler) return handler(request, response, body);
    if (pathname === "/hang") return undefined;
    if (pathname !== "/api") return response.writeHead(404, { "content-type": "text/html" }).end("<h1>Not here</h1>");
    await sleep(Number(searchParams.get("ms")));
    const headers = { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" };
    return response.writeHead(Number(searchParams.get("status") ?? 200), headers).end(searchParams.get("body") ?? "ok");
  }
}
