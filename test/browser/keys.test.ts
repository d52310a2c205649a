import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { WebSocket } from "ws";
import { Channel } from "../../src/protocol/channel";
import { authenticate } from "../../src/protocol/handshake";
import { Agent, assertHas } from "../support/agent";
import { ownBrowser, pairedBrowser, type OwnBrowser } from "../support/user";
import { eventually } from "../support/wait";
import { World } from "../support/world";

describe("keys", () => {
  let world: World;

  let user: OwnBrowser;
  beforeEach(async () => {
    world = await World.create();
    await world.start("serve");
    user = await pairedBrowser(world, "own");
  });
  afterEach(() => world.end());

  async function signIn(role: "agent" | "pairing", key: string) {
    const channel = (await Channel.open(new WebSocket(`ws://127.0.0.1:${world.port}/`)))!;
    const agent = { id: "raw", label: "raw", lasting: false };
    return {
      channel,
      verdict: await authenticate(channel, { port: world.port, role, keyId: "guess", key }, () => ({ agent })),
    };
  }

  it("lists and unpairs a browser at once, and tells the agent why it cannot come back", async () => {
    const agent = await world.agent();
    const [, id] = /^(\w+) +Chrome \d+, paired/.exec(await world.cli("browsers"))!;
    await assert.rejects(world.cli("unpair", "nobody"), /tabwire browsers/);
    await world.cli("unpair", id!);
    await user.popupShows("it was unpaired");
    assertHas(
      await agent.refused("no_browser", "open", { url: "about:blank" }),
      "a browser is trying to connect",
      "unpaired",
    );
    assertHas(await world.cli("browsers"), "No browser");
  });

  it("rotates the agent key and the bearer token in every process, and revokes waiting tokens", async () => {
    const [agent, config, token] = [await world.agent(), await world.cli("config", "--http"), await world.cli("pair")];
    const http = await Agent.overHttp(config);
    const { agent: oldKey } = JSON.parse(readFileSync(join(world.home, "keys.json"), "utf8"));
    const { channel } = await signIn("agent", oldKey);
    await agent.call("open", { url: "about:blank" });

    await world.cli("rotate");
    await channel.closed;
    assert.equal((await signIn("agent", oldKey)).verdict, "impostor");
    await assert.rejects(http.call("tabs"), /bearer token/);
    await http.close();
    assertHas(await agent.call("tabs"), "about:blank");
    await (await world.httpAgent()).call("tabs");
    await user.pair(token);
    await user.popupShows("was revoked");
  });

  it("limits failed attempts without locking out a paired browser", async () => {
    await user.quit();
    const verdicts = [];
    for (let attempt = 0; attempt < 11; attempt++) verdicts.push((await signIn("pairing", "0".repeat(32))).verdict);
    assert.deepEqual(verdicts, [...Array(10).fill("token_unknown"), "rate_limited"]);
    await ownBrowser(world, "own");
    const agent = await world.agent();
    await eventually("the paired browser is in", async () => (await agent.call("targets")).includes("shared"));
  });
});
