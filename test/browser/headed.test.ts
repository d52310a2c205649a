import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertHas, assertLacks, refOf } from "../support/agent";
import { patchOf } from "../support/image";
import { Stage } from "../support/stage";
import { eventually } from "../support/wait";
import type { World } from "../support/world";
import { clipboardSuite } from "./suite/defaults";
import { printingSuite, usersDialogSuite } from "./suite/dialogs";
import { screenshotSuite } from "./suite/screenshots";

/** Stands in for a password manager: it adds a frame of its own to a page when a marked element is used. */
function passwordManager(world: World): string[] {
  const folder = join(world.root, "manager");
  mkdirSync(folder);
  const files = {
    "manifest.json": JSON.stringify({
      manifest_version: 3,
      name: "Manager",
      version: "1",
      content_scripts: [{ matches: ["http://127.0.0.1/*"], js: ["content.js"] }],
      web_accessible_resources: [{ resources: ["menu.html"], matches: ["<all_urls>"] }],
    }),
    "menu.html": "<p>Fill in?</p>",
    "content.js": `for (const type of ["focusin", "pointerdown"]) addEventListener(type, ({ target }) => {
      if (!target.matches?.(".managed") || document.querySelector("iframe")) return;
      document.body.append(Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("menu.html") }));
    })`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return [`--load-extension=${folder}`];
}

describe("a headed Chromium", () => {
  const stage = new Stage({ headed: true, flags: passwordManager });
  const { open, call } = stage;
  const inFront = () =>
    stage.user.inPopup(
      `chrome.windows.getAll({ populate: true }).then((all) => all.map(({ id, focused, tabs }) => [id, focused, tabs.find((tab) => tab.active).id]))`,
    );

  describe("screenshots of a background tab", () => screenshotSuite(stage));
  describe("printing", () => printingSuite(stage));

  it("neither pastes nor replaces what the user has copied, and pastes what a button has", async () => {
    const { page } = await open(
      `<input id=a><button id=b onclick="navigator.clipboard.writeText('the key')">Copy</button>`,
    );
    const users = stage.site.page("<input id=a value=hunter2>");
    const { targetId } = await stage.user.send("Target.createTarget", { url: users.url });
    const session = await stage.user.attach(targetId);
    const usersCommands = async (...commands: string[]) => {
      await users.evaluate("a.focus()");
      await stage.user.send("Input.dispatchKeyEvent", { type: "keyDown", commands }, session);
    };
    await usersCommands("selectAll", "copy");
    // On Linux the middle button pastes whatever was last selected.
    await call("click", { selector: "#a", button: "middle" });
    for (const key of ["Mod+v", "Mod+Shift+v", "Shift+Insert"])
      assertHas(await call("press_key", { selector: "#a", key }), "nothing was pasted", "browser_type");
    assert.equal(await page.evaluate("a.value"), "");
    await call("type", { selector: "#a", text: "mine" });
    for (const key of ["Mod+a", "Mod+c"]) await call("press_key", { key });
    await users.evaluate("a.value = ''");
    await usersCommands("paste");
    assert.equal(await users.evaluate("a.value"), "hunter2");
    await stage.user.send("Target.closeTarget", { targetId });
    const reply = await call("click", { selector: "#b" });
    assertHas(reply, "copied 7 characters");
    assertLacks(reply, "the key", "nothing changed");
    for (const key of ["Mod+a", "Mod+v"]) await call("press_key", { selector: "#a", key });
    assert.equal(await page.evaluate("a.value"), "the key");
  });

  clipboardSuite(stage);

  it("makes a real titled and coloured tab group", async () => {
    const { page } = await open("<p>Grouped</p>");
    const [tab] = await stage.user.inPopup(`chrome.tabs.query({ url: "${page.url}" })`);
    const group = await stage.user.inPopup(`chrome.tabGroups.get(${tab.groupId})`);
    assert.deepEqual([tab.active, group.title, group.color === "grey"], [false, "test agent", false]);
  });

  it("does a whole task, popups included, and leaves the user's tab and window as they were", async () => {
    await call("navigate", { url: "about:blank" });
    const before = await inFront();
    const popup = stage.site.page(`<button onclick="log('in popup')">Inner</button>`);
    const { ref, seen } =
      await open(`<input aria-label=Name oninput="log(event.isTrusted)"><a href="${popup.url}" target=_blank>Tab</a>
      <button onclick="window.open('${popup.url}', '', 'width=300,height=300')">Window</button>
      <button onclick="let left = 10; (function step() { left-- ? requestAnimationFrame(step) : document.body.append('Animated') })()">Animate</button>`);
    await call("type", { ref: ref("Name"), text: "Bo" });
    assertHas(await call("click", { ref: ref("Animate") }), "+ Animated");
    for (const label of ["Tab", "Window"]) {
      const tabId = Number(/opened tab (\d+)/.exec(await call("click", { ref: ref(label) }))![1]);
      assert.deepEqual((await inFront()).slice(0, 1), before);
      await call("click", { tabId, ref: refOf(await call("snapshot", { tabId }), "Inner") });
      assert.deepEqual(await popup.seen(), ["in popup"]);
      await call("close", { tabId });
    }
    assert.deepEqual([await inFront(), await seen()], [before, [true]]);
  });

  it("shows a cursor only in a tab that the user is watching, and never in a screenshot", async () => {
    const { ref, seen, page } = await open(`<button style="margin:50px">Go</button>
      <script>new MutationObserver(([{ addedNodes }]) => addedNodes[0] && log(addedNodes[0].localName)).observe(document.documentElement, { childList: true })</script>`);
    await call("click", { ref: ref("Go") });
    assert.deepEqual(await seen(), []);
    await call("activate");
    assertHas(await call("click", { ref: ref("Go") }), "nothing changed");
    assert.equal(patchOf((await stage.agent.result("screenshot")).images[0], [109, 74, 255]).pixels, 0);
    await call("click", { ref: ref("Go") });
    await eventually("the cursor has gone", () => page.evaluate("!document.querySelector('tabwire-cursor')"));
    assert.deepEqual(await seen(), ["tabwire-cursor", "tabwire-cursor"]);
    await call("close");
  });

  it("lets the content driver take over when another extension's frame ends the debugger, doubling nothing", async () => {
    const typing = await open(
      `<input id=f class=managed onkeydown="log(event.key)"><button onclick="log('click')">Go</button>`,
    );
    const text = "abcdefghijklmnopqrstuvwxyz".repeat(4);
    const replies = [await call("type", { selector: "#f", text }), await call("click", { ref: typing.ref("Go") })];
    assertHas(replies.join("\n"), "content driver took over");
    assert.deepEqual(
      [await typing.page.evaluate("f.value"), await typing.seen()],
      [text, [...Array.from(text), "click"]],
    );

    const clicking = await open(
      `<button class=managed onclick="log('click')">Go</button><button onclick="log(event.isTrusted)">Next</button>`,
    );
    await call("click", { ref: clicking.ref("Go") });
    await call("wait", { ms: 500 });
    await call("click", { ref: clicking.ref("Next") });
    assert.deepEqual(await clicking.seen(), ["click", false]);

    const clean = await open(`<button onclick="log(event.isTrusted)">Go</button>`);
    assertLacks(await call("click", { ref: clean.ref("Go") }), "content driver");
    assert.deepEqual(await clean.seen(), [true]);
  });
});

describe("dialogs on a desktop, with the content driver", () =>
  usersDialogSuite(new Stage({ headed: "desktop", driver: "content" })));
