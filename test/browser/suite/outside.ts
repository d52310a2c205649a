import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { assertHas, assertLacks } from "../../support/agent";
import type { Stage } from "../../support/stage";
import { eventually } from "../../support/wait";
import { clickerOf } from "./clicking";

/** What an action causes outside its page: downloads, new tabs and other programs. */
export function outsideSuite(stage: Stage): void {
  const { open, call } = stage;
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

  it("starts no other program, and gives the link that asked for one", async () => {
    const { ref } = await open(`<a href="mailto:bo@a.test">Mail</a> <a href="tel:+15550100" target=_blank>Phone</a>`);
    assertHas(await call("click", { ref: ref("Mail") }), '"mailto:bo@a.test" is for another program');
    const reply = await call("click", { ref: ref("Phone") });
    assertHas(reply, '"tel:+15550100" is for another program');
    assertLacks(reply, "debugger", "opened tab");
  });

  it("follows a link out of another site's frame, or says how to", async () => {
    const next = stage.site.page("<h1>Landed</h1>");
    for (const host of ["127.0.0.1", "localhost"]) {
      const frame = stage.site.page(`<a href="${next.url}" target=_top>Out</a>`, host);
      const reply = await call("click", { ref: (await open(`<iframe src="${frame.url}"></iframe>`)).ref("Out") });
      if (stage.browser === "firefox" && host === "localhost") assertHas(reply, `browser_navigate to "${next.url}"`);
      else {
        assertHas(reply, "# Landed");
        assertLacks(reply, "browser_navigate");
      }
    }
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

  it("tells of a new tab whose opener leaves or closes at once", async () => {
    const { url } = stage.site.page("<h1>Offer</h1>");
    assertHas(await clickOn(`open("${url}"); location = "/api?body=Thanks"`), "Thanks", "opened tab");
    const closing = stage.site.page(`<button onclick="window.open('${url}'); window.close()">Go</button>`);
    const tabId = Number(/opened tab (\d+)/.exec(await clickOn(`open("${closing.url}")`))![1]);
    assertHas(await call("click", { tabId, selector: "button" }), /(?:opened tab|asked for a new tab)/);
  });

  if (stage.driver === "cdp" || stage.browser === "firefox") {
    it("follows a blank tab that the page sends to a file, or closes again", async () => {
      const file = stage.site.file("/late.csv", "a,b", "text/csv", { "content-disposition": "attachment" });
      assertHas(
        await clickOn(`const tab = open(""); await get(100); tab.location = "${file}"`),
        'downloaded "late.csv"',
      );
      assertHas(await clickOn(`window.tab ? tab.close() : (window.tab = open(""))`), "opened tab");
      assertHas(await call("click", { selector: "#b" }), "is now closed");
    });
  }

  if (stage.driver === "cdp") {
    it("keeps the debugger in a popup that goes to another site as it opens", async () => {
      for (let round = 0; round < 12; round++) {
        const popup = stage.site.page(`<button onclick="log(event.isTrusted)">Go</button>`, "localhost");
        const tabId = Number(/opened tab (\d+)/.exec(await clickOn(`open("${popup.url}", "", "width=300")`))![1]);
        assertLacks(await call("click", { tabId, selector: "button" }), "debugger");
        assert.deepEqual(await popup.seen(), [true]);
        await call("close", { tabId });
      }
    });

    it("reads and leaves a popup that has set out for a page that never comes", async () => {
      const [popup, next] = [stage.site.page("<h1>Signing in</h1>"), stage.site.page("<h1>Elsewhere</h1>")];
      const tabId = Number(/opened tab (\d+)/.exec(await clickOn(`open("${popup.url}")`))![1]);
      await popup.evaluate(`void (location = "/hang?popup")`);
      await eventually("it has set out", () => stage.site.requests.some(({ url }) => url === "/hang?popup"));
      assertHas(await call("snapshot", { tabId }), "# Signing in");
      assertHas(await call("navigate", { tabId, url: next.url }), "# Elsewhere");
    });

    it("does not put a new tab down to a later action than the one that opened it", async () => {
      const { url } = stage.site.page("<h1>Offer</h1>");
      const { page, ref } = await open(`<button onclick="window.later = () => window.open('${url}')">Go</button>`);
      await call("click", { ref: ref("Go") });
      await page.evaluate("void later()");
      await eventually("the tab has joined", async () => (await call("tabs")).includes(url));
      assertHas(await call("click", { ref: ref("Go") }), "before this call, opened tab");
    });

    it("announces and reads a blank tab that the page writes into", async () => {
      const reply = await clickOn(`window.open("").document.write("<h1>Receipt</h1>")`);
      assertHas(await call("snapshot", { tabId: Number(/opened tab (\d+)/.exec(reply)![1]) }), "# Receipt");
    });

    it("waits for a script that an action loads", async () => {
      stage.site.route("/lazy.js", (_, response) =>
        setTimeout(() => response.writeHead(200, { "content-type": "text/javascript" }).end("export default 1"), 200),
      );
      assertHas(await clickOn(`await import("/lazy.js"); done()`), "+ Finished");
    });
  }
}
