import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { type Agent, assertHas, assertLacks, refOf } from "../support/agent";
import type { Page } from "../support/site";
import { pairedBrowser, type User } from "../support/user";
import { eventually } from "../support/wait";
import { World } from "../support/world";

const BUTTON = `<button id=b onclick="log('hit')">Go</button>`;

describe("many agents in the user's browser", () => {
  let world: World;
  let user: User;
  before(async () => {
    world = await World.create();
    await world.useDisplay();
    await world.start("serve");
    user = await pairedBrowser(world, "own", "--window-position=0,0", "--window-size=1200,800");
  });
  after(() => world.end());

  async function opened(agent: Agent, args = {}, html = BUTTON, host?: string): Promise<Page> {
    const page = world.site.page(html, host);
    await agent.call("open", { url: page.url, ...args });
    return page;
  }

  it("keeps each agent to its own groups, even under the same name", async () => {
    const [first, second] = [await world.agent([], "Twin"), await world.agent([], "Twin")];
    const [own, other, named] = [await opened(first), await opened(second), await opened(first, { group: "Shop" })];
    await second.call("click", { selector: "#b" });
    assert.deepEqual([await own.seen(), await other.seen()], [[], ["hit"]]);

    const tabId = (await user.tabAt(own.url)).id;
    const replies = [
      await second.refused("owned", "snapshot", { group: "shop" }),
      await second.refused("owned", "close", { tabId }),
    ];
    replies.push(
      await second.refused("owned", "tabs", { group: "Shop" }),
      await second.call("tabs"),
      await second.call("targets"),
    );
    for (const reply of replies) assertHas(reply, 'owned by "Twin"');
    assertLacks(replies.join(), own.path, named.path);

    await second.call("release");
    assert.deepEqual([await user.isDebugged(other.url), await user.isDebugged(own.url)], [false, true]);
    await Promise.all([first.close(), second.close()]);
  });

  for (const how of ["exits", "is killed", "ends its HTTP session"]) {
    it(`lets go of the tabs of an agent that ${how}, and gives them to the next to name the group`, async () => {
      const leaver = how.includes("HTTP") ? await world.httpAgent() : await world.agent();
      const [page, heir] = [await opened(leaver, { group: how }), await world.agent()];
      if (how === "is killed") process.kill(leaver.pid, "SIGKILL");
      else if (how === "exits") await leaver.close();
      else await (leaver.transport as any).terminateSession();
      await eventually("the debugger has gone", async () => !(await user.isDebugged(page.url)));
      await eventually("the group is free", async () => (await heir.call("tabs")).includes(`"${how}": 1 tab, free`));
      await heir.call("click", { selector: "#b", group: how });
      assert.deepEqual(await page.seen(), ["hit"]);
      await heir.close();
    });
  }

  it("takes a tab that the user drags in or shares, and gives up one that is dragged out", async () => {
    const agent = await world.agent([], "Dragger");
    const { groupId } = await user.tabAt((await opened(agent)).url);
    const [dragged, shared] = [
      world.site.page(`<div id=d>Go</div><script>d.onclick = () => log("hit")</script>`),
      world.site.page("<h1>Shared page</h1>"),
    ];
    const { id: tabId } = await user.inPopup(`chrome.tabs.create({ url: "${dragged.url}" })`);
    await dragged.seen();
    await agent.refused("no_tab", "snapshot", { tabId });
    await user.inPopup(`chrome.tabs.group({ tabIds: ${tabId}, groupId: ${groupId} })`);
    await eventually("it is listed", async () => (await agent.call("tabs")).includes(dragged.url));
    await agent.call("activate", { tabId });
    await agent.call("click", { ref: refOf(await agent.call("snapshot"), "Go") });
    await user.inPopup(`chrome.tabs.ungroup(${tabId})`);
    await eventually("the debugger has gone", async () => !(await user.isDebugged(dragged.url)));
    assertHas(await agent.refused("tab_closed", "click", { selector: "#d" }), "out of the group");
    assert.deepEqual(await dragged.seen(), ["hit"]);

    await user.inPopup(`chrome.tabs.create({ url: "${shared.url}" })`);
    await shared.seen();
    await user.press("Share this tab");
    await eventually("it is offered", async () => (await agent.call("tabs")).includes('group "Shared": 1 tab, free'));
    assertHas(await agent.call("snapshot", { group: "Shared" }), "# Shared page");
    await agent.close();
  });

  it("says that the user closed the current tab, and acts on no other", async () => {
    const agent = await world.agent([], "Closer");
    const [left, closed] = [await opened(agent), await opened(agent)];
    await user.inPopup(`chrome.tabs.remove(${(await user.tabAt(closed.url)).id})`);
    await eventually("it is gone", async () => !(await agent.call("tabs")).includes(closed.url));
    for (const [tool, args] of Object.entries({ click: { selector: "#b" }, navigate: { url: "about:blank" } })) {
      assertHas(await agent.refused("tab_closed", tool, args), "was closed", "pass tabId");
    }
    assert.deepEqual(await left.seen(), []);
    await agent.close();
  });

  it("pauses a group when the user cancels the debugger banner, until they resume it", async () => {
    const agent = await world.agent([], "Paused");
    const page = await opened(agent, { focus: true });
    // The banner's buttons are at its right end, under the toolbar. Closing it cancels the debugger as Cancel does.
    await eventually("the banner has been closed", async () => {
      execFileSync("xdotool", ["mousemove", "1168", "114", "click", "1", "sleep", "0.3"], { env: world.env });
      return !(await user.isDebugged(page.url));
    });
    assertHas(await agent.refused("paused", "click", { selector: "#b" }), "resume");
    await agent.refused("paused", "open", { url: page.url });
    await user.press("Resume Paused");
    await eventually("it is resumed", async () => !(await agent.call("tabs")).includes("paused by"));
    await agent.call("click", { selector: "#b" });
    assert.deepEqual(await page.seen(), ["hit"]);
    await agent.close();
  });

  it("runs parallel calls on one tab one after the other, and lets no tab hold up another", async () => {
    const agent = await world.agent([], "Parallel");
    const typed = await opened(
      agent,
      {},
      `<input id=a><input id=b><script>onkeydown = ({ target }) => log(target.id)</script>`,
    );
    await Promise.all(["#a", "#b"].map((selector) => agent.call("type", { selector, text: "twelve chars" })));
    assert.match((await typed.seen()).join(""), /^(?:a{12}b{12}|b{12}a{12})$/);

    await opened(
      agent,
      { group: "slow" },
      `<button id=b onclick="for (const end = Date.now() + 4000; Date.now() < end; );">Spin</button>`,
      "localhost",
    );
    const order: string[] = [];
    const slow = agent.call("click", { selector: "#b", group: "slow" }).then(() => order.push("slow"));
    await agent.call("wait", { ms: 300 });
    await agent.call("click", { selector: "#b" }).then(() => order.push("quick"));
    await slow;
    assert.deepEqual(order, ["quick", "slow"]);
    await agent.close();
  });

  it("routes among several browsers: by target, then by group, else to the one focused last", async () => {
    await world.start("launch", "chromium", "--headless");
    const agent = await world.agent([], "Router");
    await eventually("both are listed", async () =>
      /^(?=[^]*"Chrome \d+")(?=[^]*"Launched chromium")/.test(await agent.call("targets")),
    );
    const launched = await opened(agent, { target: "launched", group: "there" });
    await agent.call("click", { selector: "#b", group: "there" });
    assert.deepEqual([await launched.seen(), await user.tabAt(launched.url)], [["hit"], undefined]);
    await agent.refused("no_browser", "open", { url: launched.url, target: "Safari" });

    await user.inPopup(`chrome.windows.create({ focused: true })`);
    const own = world.site.page(BUTTON);
    await eventually("the user's browser is chosen", async () => {
      const reply = await agent.call("open", { url: own.url, group: String(Math.random()) });
      return /"Chrome \d+", the browser that the user focused last/.test(reply);
    });
    assertHas(await agent.call("tabs"), own.url, launched.url);
    await agent.call("release");
    assertLacks(await agent.call("tabs"), own.url, launched.url);
  });
});
