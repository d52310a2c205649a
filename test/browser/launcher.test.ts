import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { assertHas } from "../support/agent";
import { eventually } from "../support/wait";
import { answerer } from "../support/watcher";
import { stop, World } from "../support/world";

describe("launched browsers", () => {
  let world: World;
  beforeEach(async () => (world = await World.create()));
  afterEach(() => world.end());
  const PRIVATE = ["--launch", "chromium", "--headless"];
  const browsersRun = () =>
    execFileSync("ps", ["-eo", "args"], { encoding: "utf8" }).includes(`--user-data-dir=${world.root}`);

  for (const ending of ["closing", "SIGTERM", "SIGKILL"] as const) {
    it(`leave no process, profile or key behind after ${ending}`, async () => {
      const agent = await world.agent(PRIVATE);
      await agent.call("open", { url: world.site.page("<p>Hello</p>").url });
      assert.ok(browsersRun());
      if (ending === "closing") await agent.close();
      else process.kill(agent.pid, ending);
      await eventually("all is gone", () => !browsersRun() && readdirSync(world.temp).length === 0);
      assert.deepEqual(readdirSync(join(world.home, "browsers")), []);
    });
  }

  it("are private to their agent, who uses no other", async () => {
    await world.start("launch", "chromium", "--headless");
    const [own, other] = [await world.agent(PRIVATE), await world.agent()];
    await eventually("the shared browser is up", async () => (await other.call("targets")).includes("Launched"));
    assert.match(await own.call("targets"), /^"Private chromium".*private to you$/);
    assert.match(await other.call("targets"), /^"Launched chromium".*shared$/);
  });

  it("keep a shared profile, with its storage and site choices, in owner-only folders", async () => {
    const page = world.site.page(
      `<script>document.write("Visit " + (localStorage.visits = Number(localStorage.visits ?? 0) + 1))</script>`,
      "shop.test",
    );
    const agent = await world.agent();
    for (const visit of [1, 2]) {
      const browser = await world.start("launch", "chromium", "--headless");
      await eventually("it has connected", async () => (await agent.call("targets")).includes("Launched"));
      const opening = agent.call("open", { url: page.url });
      if (visit === 1) await answerer(world)("always");
      assertHas(await opening, `Visit ${visit}`);
      await stop(browser);
      assert.ok(!browsersRun());
    }
    for (const path of [
      "",
      "keys.json",
      "browsers",
      "browsers/launched-chromium.json",
      "launched/chromium",
      "launched/chromium/extension/pairing.json",
    ]) {
      assert.equal(statSync(join(world.home, path)).mode & 0o077, 0, path);
    }
  });

  it("say what to do when there is no browser, display or executable", async () => {
    assertHas(
      await (await world.agent()).refused("no_browser", "snapshot"),
      "tabwire launch",
      "tabwire extension-path",
    );
    assertHas(await (await world.agent(["--launch", "chromium"])).refused("no_browser", "snapshot"), "--headless");
    assertHas(
      await (await world.agent(PRIVATE, "a", { TABWIRE_BROWSER: "/no/such" })).refused("no_browser", "snapshot"),
      "TABWIRE_BROWSER",
    );
  });
});
