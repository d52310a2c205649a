import assert from "node:assert/strict";
import type { ChildProcess } from "node:child_process";
import { assertHas } from "../support/agent";
import { pairedBrowser, type User } from "../support/user";
import { eventually } from "../support/wait";
import { watcher } from "../support/watcher";
import { stop, World } from "../support/world";

const PRIVATE = ["--launch", "chromium", "--headless"];

describe("the user's stop", () => {
  let world: World;
  let host: ChildProcess;
  let user: User;
  before(async () => {
    world = await World.create();
    host = await world.start("serve");
    user = await pairedBrowser(world, "own");
  });
  after(() => world.end());

  it("stops every agent with one click, in mid-call, until the user resumes", async () => {
    const agent = await world.agent();
    const page = world.site.page(
      `<button id=a onclick="log('first')">A</button><button id=b onclick="log('second')">B</button>`,
    );
    await agent.call("open", { url: page.url });
    const steps = [
      { tool: "click", selector: "#a" },
      { tool: "wait", ms: 5000 },
      { tool: "click", selector: "#b" },
    ];
    const running = agent.refused("stopped", "batch", { steps });
    await eventually("it has begun", async () => (await page.seen()).length > 0);
    await user.press("Stop all agents");
    await running;
    await eventually("the debugger has gone", async () => !(await user.isDebugged(page.url)));
    await (await world.agent()).refused("stopped", "open", { url: page.url });
    await user.press("Agents are stopped: resume");
    await user.popupShows("Stop all agents");
    await agent.call("snapshot");
    assert.deepEqual(await page.seen(), ["first"]);
  });

  it("holds in other browsers, and in one that starts later under another host", async () => {
    const page = world.site.page("<h1>Reached</h1>");
    const [early, watching] = [await world.agent(PRIVATE), watcher(world)];
    await early.call("open", { url: "about:blank" });
    await user.press("Stop all agents");
    await eventually("both browsers say so", () => watching.browsers.filter(({ stopped }) => stopped).length === 2);
    await early.refused("stopped", "open", { url: page.url });

    await early.close();
    await stop(host);
    const late = await world.agent(PRIVATE);
    await late.refused("stopped", "open", { url: page.url });
    assert.ok(world.site.requests.every(({ url }) => url !== page.path));

    await eventually("the user's browser is back", () => watching.browsers.some((browser) => !browser.private));
    await user.press("Agents are stopped: resume");
    await eventually("no browser is stopped", () => !watching.isStopped);
    assertHas(await late.call("open", { url: page.url }), "Reached");
  });
});
