import assert from "node:assert/strict";
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Agent, assertHas, refOf } from "../support/agent";
import type { Page } from "../support/site";
import { ownBrowser, type OwnBrowser, pairedBrowser } from "../support/user";
import { eventually, sleep } from "../support/wait";
import { stop, World } from "../support/world";

const SLOW_BUTTON = `<button id=b onclick="log('hit'); fetch('/api?ms=800').then(() => document.body.append('Paid'))">Pay</button>`;

describe("faults", () => {
  let world: World;
  let host: ChildProcess;
  let user: OwnBrowser;
  let page: Page;
  beforeEach(async () => {
    world = await World.create();
    host = await world.start("serve");
    user = await pairedBrowser(world, "own");
    page = world.site.page(SLOW_BUTTON);
  });
  afterEach(() => world.end());

  /** Starts the click, and resolves once the page has had it and is still at work. */
  async function midClick(agent: Agent): Promise<{ reply: Promise<string> }> {
    await agent.call("open", { url: page.url, group: "work" });
    const reply = agent.result("click", { selector: "#b", group: "work" }).then(
      ({ text }) => text,
      (error) => `broken: ${error}`,
    );
    await eventually("the click has landed", async () => (await page.seen()).length > 0);
    return { reply };
  }

  it("the host is killed in mid-click: a guest gets the real result, of one click, and keeps its group", async () => {
    const [agent, rival] = [await world.agent(), await world.agent()];
    const { reply } = await midClick(agent);
    await stop(host, "SIGKILL");
    assertHas(await reply, "clicked", "+ Paid");
    assert.deepEqual(await page.seen(), ["hit"]);
    await sleep(3500);
    await rival.refused("owned", "snapshot", { group: "work" });
  });

  it("the host is killed under an HTTP call: the client carries on, and its next reply has the outcome", async () => {
    await world.start("serve");
    const agent = await world.httpAgent();
    const { reply } = await midClick(agent);
    await stop(host, "SIGKILL");
    assertHas(await reply, "broken");
    await eventually("another process serves", () =>
      fetch(`http://127.0.0.1:${world.port}/probe`).then(
        ({ ok }) => ok,
        () => false,
      ),
    );
    assertHas(
      await agent.call("snapshot", { group: "work" }),
      /browser_click call lost its connection. It did run:\nclicked[^]*\+ Paid[^]*This call:/,
    );
    assert.match(await agent.call("snapshot", { group: "work" }), /^"Fixture"/);
    assert.deepEqual(await page.seen(), ["hit"]);
  });

  it("the host is frozen: a call fails with the cause, and does not fire later", async () => {
    writeFileSync(join(world.home, "policy.json"), JSON.stringify({ version: 1, timeoutMs: 3000 }));
    const agent = await world.agent();
    await agent.call("open", { url: page.url });
    host.kill("SIGSTOP");
    try {
      assertHas(await agent.refused("timeout", "click", { selector: "#b" }), "frozen");
      assertHas(await (await world.agent()).refused("no_broker", "tabs"), "frozen");
    } finally {
      host.kill("SIGCONT");
    }
    await agent.call("wait", { ms: 300 });
    assert.deepEqual(await page.seen(), []);
  });

  it("the server never answers: the navigation is reported as a time-out, and the tab stays usable", async () => {
    writeFileSync(join(world.home, "policy.json"), JSON.stringify({ version: 1, timeoutMs: 3000 }));
    const agent = await world.agent();
    await agent.call("open", { url: page.url });
    assertHas(
      await agent.refused("timeout", "navigate", { url: world.site.url("/hang") }),
      "/hang",
      "has not answered",
    );
    assertHas(await agent.call("click", { selector: "#b" }), "+ Paid");
    assertHas(
      await agent.refused("timeout", "set_viewport", { width: 500, height: 500 }),
      "still waiting for",
      "/hang",
    );
    assertHas(await agent.call("reload"), "Pay");
    assertHas(await agent.call("click", { selector: "#b" }), "+ Paid");
  });

  it("the worker is stopped in mid-click: the call says that it cannot know, and groups and refs live on", async () => {
    const agent = await world.agent();
    await user.closePage("popup");
    const { reply } = await midClick(agent);
    await user.send("Target.closeTarget", { targetId: (await user.worker()).targetId });
    assertHas(await reply, "outcome_unknown");
    assert.deepEqual(await page.seen(), ["hit"]);
    assertHas(await agent.call("click", { ref: "e1", group: "work" }), "Paid");
    assert.notEqual(refOf(await agent.call("reload", { group: "work" }), "Pay"), "e1");
  });

  it("the browser restarts: its restored group comes back, and the user's group of the same title is left alone", async () => {
    await user.quit();
    await world.useDisplay();
    user = await ownBrowser(world, "own");
    const agent = await world.agent([], "Restarter");
    await eventually("it has connected", async () => (await agent.call("targets")).includes("shared"));
    const ref = refOf(await agent.call("open", { url: page.url }), "Pay");
    const doomed = world.site.page("<p>Not restored</p>");
    await agent.call("open", { url: doomed.url, group: "Notes" });
    const mine = world.site.page("<p>Private</p>");
    for (const title of ["Restarter", "Notes"]) {
      const { color } = (await user.inPopup(`chrome.tabGroups.query({ title: "${title}" })`))[0];
      await user.inPopup(
        `chrome.tabs.create({ url: "${mine.url}" }).then(({ id }) => chrome.tabs.group({ tabIds: id })).then((id) => chrome.tabGroups.update(id, { title: "${title}", color: "${color}" }))`,
      );
    }
    await eventually(
      "both are recorded",
      async () => (await user.inPopup("chrome.storage.local.get()")).groups?.groups.length === 2,
    );
    await eventually("the user's pages have loaded, without which they are not restored", async () =>
      (await user.inPopup("chrome.tabs.query({})")).every(({ status }: any) => status === "complete"),
    );
    await user.inPopup(`chrome.tabs.remove(${(await user.tabAt(doomed.url)).id})`);
    await user.quit();

    user = await ownBrowser(world, "own", "--restore-last-session");
    await eventually("the group is back", async () => (await agent.result("tabs")).text.includes('group "Restarter"'));
    assertHas(await agent.call("reload"), page.url, "Pay");
    await agent.refused("stale_ref", "click", { ref });
    await agent.refused("no_tab", "snapshot", { group: "Notes" });
    const usersGroups = async () =>
      (await user.inPopup("chrome.tabs.query({})")).filter((tab: any) => tab.url === mine.url && tab.groupId > 0);
    await eventually("a group of the user's is back too", async () => (await usersGroups()).length > 0);
    assert.match(await agent.call("tabs"), /^group "Restarter"\ntab \d+ [^\n]*\(current\)$/);
  });

  for (const fate of ["crashes", "is discarded"]) {
    it(`a tab ${fate}: calls say so, and reloading brings it back`, async () => {
      const agent = await world.agent();
      await agent.call("open", { url: page.url });
      await page.seen();
      // At once, since the browser reports a crash only a moment after the page has gone.
      const gone = once(world.site.probes.get(page.path)!, "close");
      if (fate === "crashes") {
        const { targetId } = (await user.targets()).find(({ url }) => url === page.url);
        user.send("Page.crash", {}, await user.attach(targetId)).catch(() => {});
      } else {
        await agent.call("release");
        await user.inPopup(`chrome.tabs.discard(${(await user.tabAt(page.url)).id})`);
      }
      await gone;
      assertHas(await agent.refused("tab_crashed", "click", { selector: "#b" }), "browser_reload");
      assertHas(await agent.call("click", { ref: refOf(await agent.call("reload"), "Pay") }), "+ Paid");
    });
  }
});
