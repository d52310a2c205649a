import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { WebSocketServer } from "ws";
import { assertHas } from "../support/agent";
import { ownBrowser } from "../support/user";
import { eventually, sleep } from "../support/wait";
import { stop, World } from "../support/world";

describe("pairing the user's own browser", () => {
  let world: World;
  beforeEach(async () => (world = await World.create()));
  afterEach(() => world.end());

  it("takes a token once, tells each kind of bad token apart, and follows the live socket", async () => {
    const [first, second] = [await ownBrowser(world, "first"), await ownBrowser(world, "second")];
    await first.popupShows("Not paired");
    const token = await world.cli("pair");
    await first.pair(token);
    await first.popupShows("No broker on port");
    const broker = await world.start("serve");
    await first.pair(` "${token.slice(0, 20)}\n${token.slice(20).toUpperCase()}" `);
    await first.popupShows("Connected on port");

    await second.pair(token);
    await second.popupShows("already used");
    await second.pair(token.slice(0, -3));
    await second.popupShows("not a whole pairing token");
    await second.pair(`${token.slice(0, -8)}00000000`);
    await second.popupShows("does not know this token");
    const before = readdirSync(join(world.home, "tokens"));
    const old = await world.cli("pair");
    const path = join(
      world.home,
      "tokens",
      readdirSync(join(world.home, "tokens")).find((name) => !before.includes(name))!,
    );
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), expiresAt: Date.now() - 1 }));
    await second.pair(old);
    await second.popupShows("10 minutes old");

    await stop(broker);
    await first.popupShows("Waiting");
    await first.quit();
    const agent = await world.agent();
    await ownBrowser(world, "first");
    await eventually("the pairing has outlived a restart", async () =>
      (await agent.call("targets")).includes("shared"),
    );
  });

  it("sends nothing but a nonce to a program that cannot prove the key", async () => {
    const received: string[] = [];
    const impostor = createServer((_, response) => response.end("tabwire")).listen(world.port, "127.0.0.1");
    world.atEnd(() => impostor.close());
    await once(impostor, "listening");
    new WebSocketServer({ server: impostor }).on("connection", (socket) =>
      socket.on("message", (data) => {
        received.push(String(data));
        socket.send(JSON.stringify({ type: "challenge", nonce: "0".repeat(64), proof: "0".repeat(64) }));
      }),
    );
    const user = await ownBrowser(world, "first");
    const token = await world.cli("pair");
    await user.pair(token);
    await user.popupShows("could not prove");
    assertHas(await (await world.agent()).refused("no_broker", "tabs"), `Port ${world.port}`, "TABWIRE_PORT");
    assert.deepEqual(
      [...new Set(received.map((frame) => Object.keys(JSON.parse(frame)).join()))],
      ["type,version,role,keyId,nonce"],
    );
    assert.ok(!received.join().includes(token.slice(-32)));
  });

  it("tells a browser that is too old to update", async () => {
    const user = await ownBrowser(world, "old", "--user-agent=Mozilla/5.0 Chrome/127.0.0.0 Safari/537.36");
    await user.popupShows("needs Chromium 128 or later");
  });

  it("is still reachable after more than a minute with no broker", async function () {
    this.timeout(120_000);
    await world.start("launch", "chromium", "--headless");
    // The browser stops an idle worker after 30 s.
    await sleep(65_000);
    assertHas(await (await world.agent()).call("open", { url: world.site.page("<p>Awake</p>").url }), "Awake");
  });
});
