import assert from "node:assert/strict";
import { type Agent, assertHas, assertLacks, refOf } from "../support/agent";
import { patchOf } from "../support/image";
import type { Page } from "../support/site";
import { pairedBrowser, type User } from "../support/user";
import { eventually } from "../support/wait";
import { World } from "../support/world";
import { debuggerComesTo } from "./suite/dialogs";

describe("site consent in the user's browser", () => {
  let world: World;
  let user: User;
  let agent: Agent;
  let sites = 0;
  before(async () => {
    world = await World.create();
    await world.start("serve");
    user = await pairedBrowser(world, "own");
  });
  beforeEach(async () => (agent = await world.agent([], "Shopper")));
  afterEach(() => agent.close());
  after(() => world.end());

  /** A page on a site that the user has not been asked about. */
  const foreign = (html = "<h1>Private page</h1>"): Page => world.site.page(html, `www.site${++sites}.test`);
  const siteOf = (page: Page) => new URL(page.url).hostname.replace("www.", "");
  const wasRequested = (page: Page) => world.site.requests.some(({ url }) => url === page.path);
  const local = (html: string) => agent.call("navigate", { url: world.site.page(html).url });

  async function answering<T>(page: Page, choice: string, calling: Promise<T>): Promise<T> {
    await user.popupShows(`Let Shopper use ${siteOf(page)}?`);
    await user.press(choice);
    return calling;
  }

  it("asks once for a site, before any request, and ends 'this time' with the group's owner", async () => {
    const page = foreign();
    const opening = agent.call("open", { url: page.url, group: "shop" });
    await user.popupShows(siteOf(page));
    assert.equal(wasRequested(page), false);
    assertHas(await answering(page, "This time", opening), "Private page");
    assertHas(await agent.call("navigate", { url: page.url.replace("www.", "help."), group: "shop" }), "Private page");

    await agent.close();
    agent = await world.agent([], "Shopper");
    assertLacks(await agent.call("tabs", { group: "shop" }), page.path, "Fixture");
    assertHas(
      await answering(page, "Never", agent.refused("no_consent", "snapshot", { group: "shop" })),
      "never",
      "Sites",
    );
  });

  it("remembers 'always' and 'never', lists them, and lets the user revoke them or allow all sites", async () => {
    const [liked, disliked, unknown] = [foreign(), foreign(), foreign()];
    await answering(liked, "Always", agent.call("open", { url: liked.url }));
    await answering(disliked, "Never", agent.refused("no_consent", "open", { url: disliked.url }));
    const other = await world.agent([], "Shopper");
    await other.call("open", { url: liked.url });
    await other.close();

    await user.press("Allow all sites without asking");
    await agent.call("open", { url: unknown.url });
    await agent.refused("no_consent", "open", { url: disliked.url });
    await user.press("Allow all sites without asking");
    await user.press(`Forget ${siteOf(liked)}`);
    await answering(liked, "Never", agent.refused("no_consent", "open", { url: liked.url }));
    assert.equal(wasRequested(disliked), false);
  });

  it("gives up after a while and says how the user can grant, who still can", async () => {
    const page = foreign();
    assertHas(await agent.refused("no_consent", "open", { url: page.url }), siteOf(page), "popup", "VS Code");
    await user.press("This time");
    assertHas(await agent.call("open", { url: page.url }), "Private page");
  });

  const routes: Record<string, (url: string) => Promise<[string, object]>> = {
    "a redirect": async (url) => [
      "open",
      { url: world.site.route(`/go${sites}`, (_, response) => response.writeHead(302, { location: url }).end()) },
    ],
    "a link": async (url) => ["click", { ref: refOf(await local(`<a href="${url}">Go</a>`), "Go") }],
    "a form": async (url) => [
      "click",
      { ref: refOf(await local(`<form method=post action="${url}"><button>Go</button></form>`), "Go") },
    ],
    "a script": async (url) => ["open", { url: world.site.page(`<script>location = "${url}"</script>`).url }],
  };
  for (const [route, prepare] of Object.entries(routes)) {
    it(`sends no request, and so no cookie, to a refused site by way of ${route}`, async () => {
      const page = foreign();
      const [tool, args] = await prepare(page.url);
      await answering(page, "Never", agent.refused("no_consent", tool, args));
      assert.equal(wasRequested(page), false);
    });
  }

  it("sends no request to a refused site from a dialog that opened while the debugger was attaching", async () => {
    const [page, start, group] = [foreign(), world.site.page("Start"), "attaching"];
    await agent.call("open", { url: start.url, group });
    await agent.call("release", { group });
    const staysBusy = "for (const since = Date.now(); Date.now() - since < 300; );";
    const finish = await start.block(`if (confirm("Leave?")) location = "${page.url}"; ${staysBusy}`);
    const waiting = agent.refused("dialog_open", "wait", { group, text: "Never" });
    await debuggerComesTo(start, { user, agent });
    finish();
    await waiting;
    await answering(page, "Never", agent.refused("no_consent", "handle_dialog", { group, accept: true }));
    assert.equal(wasRequested(page), false);
  });

  it("follows a page that was prerendered before the agent came, and sends no request from it to a refused site", async () => {
    const [page, group] = [foreign(), "prerendered"];
    const next = world.site.page(`<a href="${page.url}">Go</a><script>fetch("/api?prerendered")</script>
      <button onclick="fetch('/api?ms=300&status=500').then(() => document.body.append('Fetched'))">Fetch</button>`);
    const start = world.site.page(`<a href="${next.url}">Next</a>`);
    await agent.call("open", { url: start.url, group, focus: true });
    await agent.call("release", { group });
    const rules = JSON.stringify({ prerender: [{ urls: [next.url] }] });
    await start.evaluate(
      `document.body.append(Object.assign(document.createElement("script"), { type: "speculationrules", text: '${rules}' }))`,
    );
    await eventually("it is prerendered", () => world.site.requests.some(({ url }) => url === "/api?prerendered"));
    const view = await agent.call("click", { group, selector: "a" });
    assert.ok(await next.evaluate(`performance.getEntriesByType("navigation")[0].activationStart`));
    assertHas(await agent.call("click", { group, ref: refOf(view, "Fetch") }), "+ Fetched", "500");
    await answering(page, "Never", agent.refused("no_consent", "click", { group, ref: refOf(view, "Go") }));
    assert.equal(wasRequested(page), false);
  });

  it("follows a link once its site is allowed", async () => {
    const page = foreign();
    const ref = refOf(await local(`<a href="${page.url}">Go</a>`), "Go");
    assertHas(await answering(page, "This time", agent.call("click", { ref })), "Private page");
  });

  it("shows nothing of a popup, or of a page in the history, on a site that is not allowed", async () => {
    const popup = foreign();
    const reply = await agent.call("click", {
      ref: refOf(await local(`<a href="${popup.url}" target=_blank>Go</a>`), "Go"),
    });
    assertHas(reply, `a page on ${siteOf(popup)}`);
    assertLacks(reply + (await agent.call("tabs")), popup.path);
    const tabId = Number(/opened tab (\d+)/.exec(reply)![1]);
    await answering(popup, "Never", agent.refused("no_consent", "screenshot", { tabId }));

    const earlier = foreign();
    await answering(earlier, "This time", agent.call("navigate", { url: earlier.url }));
    await local("<p>Later</p>");
    await user.press(`Forget ${siteOf(earlier)}`);
    assertLacks(await answering(earlier, "Never", agent.refused("no_consent", "back")), "Private page");
  });

  it("names and blanks a frame from such a site, and asks only when it is targeted", async () => {
    const frame = foreign(
      `<body style="background:red"><button class=pay onclick="log('hit')">Private button</button>`,
    );
    const view = await local(`<iframe title=Bank src="${frame.url}"></iframe>`);
    assertHas(view, `iframe "Bank" (shows a page on ${siteOf(frame)}`);
    const replies = [
      view,
      await agent.call("get_text"),
      await agent.call("get_html"),
      await agent.call("query", { selector: ".pay" }),
    ];
    assertLacks(replies.join(), "Private button");
    const redPixels = async () => patchOf((await agent.result("screenshot")).images[0], [255, 0, 0]).pixels;
    assert.equal(await redPixels(), 0);
    await agent.refused("invalid_input", "click", { ref: refOf(view, "Bank") });
    assertLacks(await user.inPopup("document.body.textContent"), siteOf(frame));

    const inside = await answering(frame, "This time", agent.call("snapshot", { ref: refOf(view, "Bank") }));
    await agent.call("click", { ref: refOf(inside, "Private button") });
    assert.deepEqual([await frame.seen(), (await redPixels()) > 0], [["hit"], true]);
  });

  it("grants the site of a tab that the user shares, and runs nothing in their other tabs", async () => {
    const [shared, kept] = [foreign(), foreign()];
    for (const page of [kept, shared])
      await user.inPopup(`chrome.tabs.create({ url: "${page.url}" })`).then(() => page.seen());
    await user.press("Share this tab");
    await eventually("it is offered", async () => (await agent.call("tabs")).includes('"Shared"'));
    assertHas(await agent.call("snapshot", { group: "Shared" }), "Private page");

    const dragged = foreign();
    const { id: tabId } = await user.inPopup(`chrome.tabs.create({ url: "${dragged.url}" })`);
    await dragged.seen();
    await user.inPopup(`chrome.tabs.group({ tabIds: ${tabId}, groupId: ${(await user.tabAt(shared.url)).groupId} })`);
    await eventually("it is listed in full", async () => (await agent.call("tabs")).includes(dragged.url));

    const hasMainWorld = `!dispatchEvent(new Event("tabwire:ask", { cancelable: true }))`;
    const hasEngine = async (page: Page) =>
      (
        await user.inPopup(
          `chrome.scripting.executeScript({ target: { tabId: ${(await user.tabAt(page.url)).id} }, func: () => "tabwireEngine" in globalThis })`,
        )
      )[0].result;
    assert.deepEqual([await shared.evaluate(hasMainWorld), await hasEngine(shared)], [true, true]);
    assert.deepEqual([await kept.evaluate(hasMainWorld), await hasEngine(kept)], [false, false]);
  });

  it("lets no page dial the broker, message the extension or answer a question", async () => {
    const extension = new URL((await user.worker()).url).host;
    const page = world.site.page("<p>Hostile</p>");
    await agent.call("open", { url: page.url });
    const wanted = foreign();
    const refusal = agent.refused("no_consent", "open", { url: wanted.url });
    await user.popupShows(siteOf(wanted));
    const attempts = await page.evaluate(`(async () => {
      const outcome = (work) => Promise.resolve().then(work).then(() => "got through", () => "refused");
      const answer = { type: "answer", choice: "always" };
      postMessage(answer, "*");
      for (const type of ["tabwire:answer", "tabwire-popup"]) dispatchEvent(new CustomEvent(type, { detail: JSON.stringify(answer) }));
      return Promise.all([
        outcome(() => new Promise((onopen, onerror) => Object.assign(new WebSocket("ws://127.0.0.1:${world.port}/"), { onopen, onerror }))),
        outcome(() => fetch("http://127.0.0.1:${world.port}/mcp", { method: "POST", body: "{}" })),
        outcome(() => chrome.runtime.sendMessage("${extension}", answer)),
        outcome(() => fetch("chrome-extension://${extension}/popup.html")),
      ]);
    })()`);
    assert.deepEqual(attempts, Array(4).fill("refused"));
    await answering(wanted, "Never", refusal);
  });
});
