import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { WebSocket } from "ws";
import { Channel } from "../../src/protocol/channel";
import type { Role } from "../../src/protocol/frames";
import { authenticate } from "../../src/protocol/handshake";
import { limits } from "../../src/protocol/limits";
import { assertHas } from "../support/agent";
import { eventually } from "../support/wait";
import { World } from "../support/world";

describe("the broker", () => {
  let world: World;
  let keys: Record<string, string>;
  let pid: number;
  before(async () => {
    world = await World.create();
    pid = (await world.start("serve")).pid!;
    keys = JSON.parse(readFileSync(join(world.home, "keys.json"), "utf8"));
  });
  after(() => world.end());

  const UPGRADE = {
    connection: "Upgrade",
    upgrade: "websocket",
    "sec-websocket-version": "13",
    "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==",
  };

  function statusOf(path: string, headers: object, body?: string): Promise<number | undefined> {
    return new Promise((resolve, reject) => {
      request({
        host: "127.0.0.1",
        port: world.port,
        path,
        method: body ? "POST" : "GET",
        headers: { ...headers },
        agent: false,
      })
        .on("response", (response) => resolve(response.resume().statusCode))
        .on("upgrade", (response, socket) => resolve(socket.destroy() && response.statusCode))
        .on("error", reject)
        .end(body);
    });
  }

  async function dial(): Promise<{ socket: WebSocket; channel: Channel }> {
    const socket = new WebSocket(`ws://127.0.0.1:${world.port}/`);
    return { socket, channel: (await Channel.open(socket))! };
  }

  const agent = { id: "raw", label: "raw", lasting: false };
  const signIn = (channel: Channel, role: Role, key: string, port = world.port) =>
    authenticate(channel, { port, role, keyId: role, key }, () => ({ agent }));

  it("listens on loopback only", () => {
    const port = world.port.toString(16).toUpperCase().padStart(4, "0");
    const listening = ["tcp", "tcp6"].flatMap(
      (table) =>
        readFileSync(`/proc/${pid}/net/${table}`, "utf8").match(new RegExp(`\\w+(?=:${port} 0+:0000 0A)`, "g")) ?? [],
    );
    assert.deepEqual(listening, ["0100007F"]);
  });

  it("refuses a wrong Host and any web Origin, even with the token", async () => {
    const origins = ["https://example.com", `http://127.0.0.1:${world.port}`, "http://localhost:3000", "null", ""];
    for (const headers of [
      { host: "rebound.test" },
      { host: `rebound.test:${world.port}` },
      { host: "127.0.0.1:1" },
      ...origins.map((origin) => ({ origin })),
    ]) {
      assert.equal(await statusOf("/mcp", { authorization: `Bearer ${keys["bearer"]}`, ...headers }), 403);
      assert.equal(await statusOf("/", { ...UPGRADE, ...headers }), 403);
    }
    assert.equal(await statusOf("/", { ...UPGRADE, origin: "chrome-extension://abcdef" }), 101);
  });

  it("opens /mcp to the bearer token alone, and the socket to each role's own key alone", async () => {
    for (const headers of [{}, { authorization: "Bearer " }, { authorization: `Bearer ${keys["agent"]}` }])
      assert.equal(await statusOf("/mcp", headers), 401);
    assert.equal(await signIn((await dial()).channel, "agent", keys["bearer"]!), "impostor");
    assert.equal(await signIn((await dial()).channel, "user", keys["agent"]!), "impostor");
    assert.equal(await signIn((await dial()).channel, "agent", keys["agent"]!, 1), "impostor");
    assert.equal(typeof (await signIn((await dial()).channel, "user", keys["user"]!)), "object");
  });

  it("rejects a client that echoes its proof, or skips the handshake", async () => {
    const { channel } = await dial();
    channel.send({ type: "hello", version: 1, role: "agent", keyId: "agent", nonce: "1".repeat(64) });
    channel.send({ type: "ready", proof: ((await channel.next()) as any).proof, agent });
    assert.deepEqual(await channel.next(), { type: "rejected", reason: "bad_proof" });
    const hasty = (await dial()).channel;
    hasty.send({ type: "command", id: "1", browserId: "b", method: "tabs", params: {}, deadline: 0 });
    assert.equal((await hasty.next())?.type, "rejected");
  });

  it("says which side to update", async () => {
    for (const [version, reason] of [
      [0, "update_client"],
      [99, "update_broker"],
    ] as const) {
      const { channel } = await dial();
      channel.send({ type: "hello", version, role: "agent", keyId: "agent", nonce: "1".repeat(64) });
      assert.deepEqual(await channel.next(), { type: "rejected", reason });
    }
  });

  it("drops a socket that does not authenticate", async () => {
    const { channel } = await dial();
    assert.equal(await channel.next(), undefined);
  });

  it("drops a socket that sends an oversized frame, and refuses an oversized request", async () => {
    const { socket, channel } = await dial();
    await signIn(channel, "agent", keys["agent"]!);
    socket.send("x".repeat(limits.frameBytes + 1));
    assert.equal((await once(socket, "close"))[0], 1009);
    assert.equal(
      await statusOf("/mcp", { authorization: `Bearer ${keys["bearer"]}` }, "x".repeat(limits.httpBodyBytes + 1)),
      413,
    );
  });

  it("lists the same tools over stdio and HTTP, and keeps /mcp to the stored policy", async () => {
    const [stdio, http] = [await world.agent(), await world.httpAgent()];
    assert.deepEqual(await stdio.client.listTools(), await http.client.listTools());
    const reader = await world.agent([], "reader", { TABWIRE_TOOLSETS: " Page, " });
    assert.ok(!(await reader.client.listTools()).tools.some(({ name }) => name === "browser_click"));
    await reader.refused("toolset_off", "click", { ref: "e1" });
    assertHas(await http.refused("invalid_input", "click", { element: "e1" }), '"element"', "takes: ref, selector");
  });
});

describe("the state folder", () => {
  let world: World;
  beforeEach(async () => (world = await World.create()));
  afterEach(() => world.end());

  it("gets one host and one set of keys from five processes that start at once", async () => {
    const [servers, configs] = await Promise.all([
      Promise.all(Array.from({ length: 5 }, () => world.start("serve"))),
      Promise.all(Array.from({ length: 5 }, () => world.cli("config", "--http"))),
    ]);
    assert.equal(servers.filter((server) => server.output().includes("Serving")).length, 1);
    assert.equal(new Set(configs).size, 1);
    assert.deepEqual(readdirSync(world.home), [`bytecode-cli-${process.versions.v8}`, "keys.json"]);
    await (await world.httpAgent()).client.listTools();
  });

  it("sets a corrupt file aside and says so, reads one with a BOM, and leaves a newer one alone", async () => {
    const config = await world.cli("config", "--http");
    const path = join(world.home, "keys.json");
    writeFileSync(path, `\ufeff${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
    assert.equal(await world.cli("config", "--http"), config);
    writeFileSync(path, '{"version": 2}');
    await assert.rejects(world.cli("config", "--http"), /newer Tabwire/);
    writeFileSync(path, "{ broken");
    const server = await world.start("serve");
    await eventually("it has said so", () => server.output().includes("set aside"));
    assert.equal(
      readFileSync(
        join(
          world.home,
          readdirSync(world.home).find((name) => name.includes("corrupt"))!,
        ),
        "utf8",
      ),
      "{ broken",
    );
  });
});
