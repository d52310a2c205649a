import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { assertHas, assertLacks, refOf } from "../../support/agent";
import type { Stage } from "../../support/stage";
import { eventually } from "../../support/wait";
import { clickerOf } from "./clicking";

/** What an action causes outside its page: downloads, new tabs and dialogs. */
export function outsideSuite(stage: Stage): void {
  const { open, call, refused } = stage;
  const clickOn = clickerOf(stage);

  it("reports a download with its name and path, however it was started", async () => {
    const url = stage.site.file("/report", "a,b", "text/csv", {
      "content-disposition": 'attachment; filename="report.csv"',
    });
    const moved = stage.site.route("/export", (_, response) => response.writeHead(302, { location: url }).end());
    const button = (script: string) => `<button id=go>Go</button><script>go.onclick = () => { ${script} }</script>`;
    const ways = [
      button(
        `Object.assign(document.createElement("a"), { download: "report.csv", href: URL.createObjectURL(new Blob(["a,b"])) }).click()`,
      ),
      button(`location = "${url}"`),
      button(`window.open("${url}")`),
      button(
        `document.body.append(Object.assign(document.createElement("iframe"), { hidden: true, src: "${moved}" }))`,
      ),
      `${button(`sink.src = "${url}"`)}<iframe id=sink hidden></iframe>`,
      `<form method=post action="${url}"><button id=go>Go</button></form>`,
      `<a id=go href="${url}" target=sink>Go</a><iframe name=sink></iframe>`,
      ...["", "download", "target=_blank"].map((more) => `<a id=go href="${moved}" ${more}>Go</a>`),
    ];
    const assertSaved = (reply: string) => {
      assertHas(reply, /downloaded "report ?(?:\(\d+\))?.csv" to /);
      assert.equal(readFileSync(/ to "(.+)"/.exec(reply)![1]!, "utf8"), "a,b");
    };
    // Without a real click, Chromium lets a site start only one download.
    const isLimited = stage.browser === "chromium" && stage.driver === "content";
    for (const html of isLimited ? ways.slice(0, 1) : ways) {
      await open(html);
      assertSaved(await call("click", { selector: "#go" }));
    }
    assertSaved(await call("navigate", { url: moved }));
    if (!isLimited) {
      await open(`<a id=go download href="${stage.site.file("/rows.json", "[]", "application/json")}">Go</a>`);
      assertHas(await call("click", { selector: "#go" }), 'downloaded "rows.json"');
    }
    await eventually("no empty tab is left", async () => (await call("tabs")).match(/^tab /gm)!.length === 1);
  });

  it("says that the page asked to be printed, and leaves it usable", async () => {
    assertHas(await clickOn("print(); done()"), "asks to be printed", "+ Finished");
  });

  it("follows a target's name to a frame, to a new tab, and to a tab that is open already", async () => {
    const [first, second] = [stage.site.page("<h1>First</h1>"), stage.site.page("<h1>Second</h1>")];
    for (const src of ["about:blank", stage.site.url("/api", "localhost")]) {
      const reply = await clickOn(`open("${first.url}", "side")`, `<iframe name=side src="${src}"></iframe>`);
      assertHas(reply, "# First");
      assertLacks(reply, "opened tab");
    }
    const { ref } = await open(`<base target=help><a href="${first.url}">One</a> <a href="${second.url}">Two</a>`);
    assertHas(await call("click", { ref: ref("One") }), "opened tab", first.url);
    const tabId = Number(/tab (\d+)/.exec(await call("click", { ref: ref("Two") }))![1]);
    assertHas(await call("wait", { tabId, text: "Second" }), "Second");
  });

  it("adds a new tab to the group, and stays on the old one", async () => {
    const popup = stage.site.page("<h1>Popped</h1>");
    for (const html of [
      `<a href="${popup.url}" target=_blank>Go</a>`,
      `<button onclick="window.open('${popup.url}', 'w', 'width=300,height=300')">Go</button>`,
    ]) {
      const reply = await call("click", { ref: (await open(html)).ref("Go") });
      assertHas(reply, popup.url);
      const tabId = Number(/opened tab (\d+)/.exec(reply)![1]);
      assertHas(await call("snapshot", { tabId }), "# Popped");
      assertHas(await call("snapshot"), '"Go"');
      await call("close", { tabId });
    }
  });

  if (stage.driver === "cdp") {
    it("announces and reads a blank tab that the page writes into", async () => {
      const reply = await clickOn(`window.open("").document.write("<h1>Receipt</h1>")`);
      assertHas(await call("snapshot", { tabId: Number(/opened tab (\d+)/.exec(reply)![1]) }), "# Receipt");
    });
  }

  const ASKS = `<button onclick="log(confirm('Sure?')); document.body.append('Answered')">Confirm</button><button onclick="setTimeout(() => log(prompt('Name?', 'Al')), 100)">Prompt</button>`;
  if (stage.driver === "cdp") {
    it("returns with a dialog's text, holds it open, and answers it", async () => {
      const { ref, seen } = await open(ASKS);
      await refused("no_dialog", "handle_dialog", { accept: true });
      assertHas(await call("click", { ref: ref("Confirm") }), "clicked", 'a confirm dialog is open: "Sure?"');
      assertHas(await refused("dialog_open", "snapshot"), "Sure?");
      assertHas(await call("handle_dialog", { accept: false }), "dismissed", "+ Answered");
      for (const promptText of ["Bo", undefined]) {
        assertHas(await call("click", { ref: ref("Prompt") }), "Name?");
        await call("handle_dialog", { accept: true, promptText });
      }
      assert.deepEqual(await seen(), [false, "Bo", "Al"]);
    });

    it("handles a dialog during a load, and one before leaving", async () => {
      const { view } = await open(
        `<script>alert("Welcome"); onbeforeunload = (event) => event.preventDefault()</script><button>Edit</button>`,
      );
      assertHas(view, "Welcome");
      await call("click", { ref: refOf(await call("handle_dialog", { accept: true }), "Edit") });
      assertHas(await call("navigate", { url: stage.site.url("/api?body=Elsewhere") }), "beforeunload dialog is open");
      assertHas(await call("handle_dialog", { accept: true }), "Elsewhere");
    });

    it("waits for a script that an action loads", async () => {
      stage.site.route("/lazy.js", (_, response) =>
        setTimeout(() => response.writeHead(200, { "content-type": "text/javascript" }).end("export default 1"), 200),
      );
      assertHas(await clickOn(`await import("/lazy.js"); done()`), "+ Finished");
    });
  } else {
    it("dismisses and reports a dialog, and arms the answer to the next", async () => {
      const { ref, seen } = await open(ASKS);
      assertHas(await call("click", { ref: ref("Confirm") }), '"Sure?", and was dismissed', "browser_handle_dialog");
      assertHas(await call("handle_dialog", { accept: true, promptText: "Bo" }), "next one");
      assertHas(await call("click", { ref: ref("Prompt") }), "was accepted");
      await call("click", { ref: ref("Confirm") });
      assert.deepEqual(await seen(), [false, "Bo", false]);
    });

    it("reports a dialog whose page leaves after it, and one that comes during a wait", async () => {
      assertHas(await clickOn(`alert("Card declined"); location = "/api?body=Basket"`), "Basket", "Card declined");
      await clickOn(`setTimeout(() => (alert("Late"), done()), 2500)`);
      assertHas(await call("wait", { text: "Finished" }), "is visible", 'said "Late"');
    });
  }

  // Without the debugger, Chromium lets a page's first scripts run before any of ours.
  if (stage.browser === "firefox") {
    it("is not halted by a dialog or by printing during a load, in the page or in its frame", async () => {
      const url = stage.site.page(`<script>alert("Welcome"); print()</script><h1>Receipt</h1>`).url;
      const told = ["# Receipt", 'said "Welcome"', "asks to be printed"];
      assertHas(await call("navigate", { url }), ...told);
      assertHas(await clickOn(`location = "${url}"`), ...told);
      assertHas((await open(`<iframe src="${url}"></iframe>`)).view, "# Receipt", 'said "Welcome"');
    });
  }
}
