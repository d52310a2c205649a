import assert from "node:assert/strict";
import { assertHas, assertLacks, refOf } from "../../support/agent";
import { Hands } from "../../support/hands";
import type { Page } from "../../support/site";
import type { Stage } from "../../support/stage";
import { eventually } from "../../support/wait";
import { clickerOf } from "./clicking";

/** Lets the extension hear of a dialog before the test's next call reaches it. */
const THEN_IDLE = "new Promise((done) => setTimeout(done, 300))";
const BUTTON = `<button onclick="log('trusted ' + event.isTrusted)">Go</button>`;
const PRINTED = "asked to be printed";

export async function answerNewTabsDialog({ site, open, call, refused }: Stage): Promise<void> {
  const url = site.url(`/api?ms=400&body=${encodeURIComponent("<script>document.write(confirm('New?'))</script>")}`);
  const reply = await call("click", { ref: (await open(`<a href="${url}" target=_blank>Go</a>`)).ref("Go") });
  const tabId = Number(/opened tab (\d+)/.exec(reply)![1]);
  assertHas(await refused("dialog_open", "wait", { tabId, text: "Never" }), "New?");
  assertHas(await call("handle_dialog", { tabId, accept: true }), "true");
  await call("close", { tabId });
}

export async function debuggerComesTo({ url }: Page, { user, agent }: Pick<Stage, "user" | "agent">): Promise<void> {
  await eventually("the debugger is attaching", () => user.isDebugged(url));
  // The browser gets this call's questions after the debugger's first commands.
  await agent.call("tabs");
}

/** A tab that has no debugger. */
async function releasedTab({ site, call }: Stage, group: string): Promise<Page> {
  const page = site.page(BUTTON, "localhost");
  await call("open", { url: page.url, group });
  await call("release", { group });
  return page;
}

export function printingSuite(stage: Stage): void {
  const { open, call } = stage;
  const clickOn = clickerOf(stage);

  it("keeps the print dialog closed in an action, in a frame made for printing, and between calls", async () => {
    assertHas(await clickOn("print(); done()"), PRINTED, "+ Finished");
    const throughFrame = `const frame = Object.assign(document.createElement("iframe"), { hidden: true, srcdoc: "Receipt" });
      frame.onload = () => (frame.contentWindow.print(), done()); document.body.append(frame)`;
    assertHas(await clickOn(throughFrame, "", { waitFor: "Finished" }), PRINTED);
    if (stage.driver === "cdp" || stage.browser === "firefox") {
      const reply = await clickOn(
        `const tab = open(""); tab.document.write("Receipt"); tab.print(); tab.close(); done()`,
      );
      assertHas(reply, `in the tab that it opened, the page ${PRINTED}`, "+ Finished");
    }
    await (await open("<p>Idle</p>")).page.evaluate(`print(), ${THEN_IDLE}`);
    assertHas(await call("wait", { ms: 100 }), `before this call, the page ${PRINTED}`);
  });

  // Without the debugger, Chromium lets a page's first scripts run before any of ours.
  if (stage.driver === "cdp" || stage.browser === "firefox") {
    it("is not halted by a page that prints as it loads", async () => {
      for (const html of [
        "<script>print()</script><h1>Receipt</h1>",
        `<h1>Receipt</h1><script>onload = () => print()</script>`,
      ])
        assertHas((await open(html)).view + (await call("wait", { ms: 100 })), "# Receipt", PRINTED);
    });
  }
}

/** For the content driver, on a desktop. */
export function usersDialogSuite(stage: Stage): void {
  const { open, call, refused } = stage;
  const pressReturnUntil = (answer: () => unknown) =>
    // A browser ignores keys for a moment after a dialog has appeared.
    eventually("the user has answered", async () => (await new Hands(stage.world).press("Return"), answer()));
  const report = `fetch("/api?answer=" + confirm("Yours?"))`;
  const takeAnswer = () => stage.site.requests.splice(0).find(({ url }) => url.includes("answer="))?.url;

  it("leaves a dialog to the user who is at the tab, and says so until it is answered", async () => {
    const { page, ref, seen } = await open(`<button onclick="log(confirm('Mine?'))">Go</button>`);
    await call("activate");
    await eventually("the tab has the focus", () => page.evaluate("document.hasFocus()"));
    assertHas(await call("click", { ref: ref("Go") }), '"Mine?", and was dismissed');
    assert.deepEqual(await seen(), [false]);
    await page.evaluate(`void setTimeout(() => ${report}, 300)`);
    assertHas(await refused("dialog_open", "wait", { text: "Never" }), '"Yours?"', "only the user", "browser_reload");
    for (const tool of ["snapshot", "screenshot"]) await refused("dialog_open", tool);
    await refused("dialog_open", "handle_dialog", { accept: true });
    assertHas(await call("tabs"), "dialog open");
    assert.equal(await pressReturnUntil(takeAnswer), "/api?answer=true");
    assertLacks(await call("snapshot"), "dialog");

    await page.evaluate(`void setTimeout(() => alert("Again"), 300)`);
    await refused("dialog_open", "wait", { text: "Never" });
    assertHas(await call("reload"), '"Go"');
    assertLacks(await call("tabs"), "dialog open");
  });

  it("answers no dialog in a tab that has been given back", async () => {
    const page = stage.site.page("<p>Given back</p>");
    await call("open", { url: page.url, group: "given back" });
    await call("activate", { group: "given back" });
    await call("handle_dialog", { accept: false, group: "given back" });
    await call("release", { group: "given back" });
    await page.evaluate(`void setTimeout(() => ${report})`);
    assert.equal(await pressReturnUntil(takeAnswer), "/api?answer=true");
  });
}

export function dialogsSuite(stage: Stage): void {
  const { open, call, refused } = stage;
  const clickOn = clickerOf(stage);
  printingSuite(stage);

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

    it("is not halted by the dialog of a new tab, which shares its thread", async () => {
      const asking = stage.site.page(`<script>log(confirm("New?"))</script>Asked`);
      for (let round = 0; round < 3; round++) {
        const { text } = await stage.agent.result("click", {
          ref: (await open(`<button onclick="window.open('${asking.url}', '', 'width=300')">Go</button>`)).ref("Go"),
        });
        assertHas(text, '"New?"');
        const tabId = Number(/tab (\d+)/.exec(text)![1]);
        if (text.includes("is open")) await call("handle_dialog", { tabId, accept: false });
        assert.deepEqual(await asking.seen(), [false]);
        await call("close", { tabId });
      }
      const popup = stage.site.page(`<button onclick="confirm('Later?')">Ask</button>`);
      const tabId = Number(/opened tab (\d+)/.exec(await clickOn(`open("${popup.url}")`))![1]);
      await call("click", { tabId, selector: "button" });
      assertHas(await refused("dialog_open", "snapshot"), `halted along with tab ${tabId}`, "Later?");
      await call("handle_dialog", { tabId, accept: true });
      assertHas(await call("snapshot"), '"Go"');
    });

    it("holds a dialog that a new tab shows as it loads", () => answerNewTabsDialog(stage));

    it("holds a dialog that opens while the debugger attaches, even after a call has given up on that", async () => {
      for (const isLate of [false, true]) {
        const group = `busy ${isLate}`;
        const page = await releasedTab(stage, group);
        const finish = await page.block(`log(confirm("Busy?"))`);
        if (isLate) assertHas(await refused("timeout", "snapshot", { group }), "does not respond", "browser_reload");
        const waiting = refused("dialog_open", "wait", { group, text: "Never" });
        await debuggerComesTo(page, stage);
        finish();
        assertHas(await waiting, "Busy?");
        assertHas(await call("handle_dialog", { group, accept: true }), "accepted", '"Go"');
        assertLacks(await call("click", { group, selector: "button" }), "content driver");
        assert.deepEqual(await page.seen(), [true, "trusted true"]);
        await call("close", { group });
      }
    });

    it("leaves a page that was halted before the debugger came", async () => {
      const group = "halted before";
      const finish = await (await releasedTab(stage, group)).block();
      const next = stage.site.page(BUTTON);
      assertHas(await call("navigate", { group, url: next.url }), '"Go"');
      finish();
      assertLacks(await call("click", { group, selector: "button" }), "content driver");
      assert.deepEqual(await next.seen(), ["trusted true"]);
      await call("close", { group });
    });

    it("gives back a tab that is too busy for the debugger to finish attaching", async () => {
      const group = "too busy";
      const page = await releasedTab(stage, group);
      const finish = await page.block();
      const waiting = refused("cancelled", "snapshot", { group });
      await debuggerComesTo(page, stage);
      await call("release", { group });
      await waiting;
      assert.equal(await stage.user.isDebugged(page.url), false);
      finish();
      assertLacks(await call("click", { group, selector: "button" }), "content driver");
      assert.deepEqual(await page.seen(), ["trusted true"]);
      await call("close", { group });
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

    it("dismisses a dialog between calls, in the page or its frame, and does not put it down to the next", async () => {
      const frame = stage.site.page("<p>Framed</p>", "localhost");
      const { page } = await open(`<p>Idle</p><iframe src="${frame.url}"></iframe>`);
      assert.deepEqual(
        [await page.evaluate(`confirm("Stay?")`), await frame.evaluate(`prompt("Who?")`)],
        [false, null],
      );
      await frame.evaluate(THEN_IDLE);
      const told = ['before this call, a confirm dialog said "Stay?"', 'before this call, a prompt dialog said "Who?"'];
      assertHas(await call("wait", { ms: 100 }), ...told);
      assertLacks(await call("snapshot"), "dialog");
    });

    it("gives an armed answer to one dialog alone, whichever frame asks", async () => {
      const frame = stage.site.page(`<button onclick="log(confirm('Inner?'))">Inner</button>`, "localhost");
      const { ref, seen } = await open(`${ASKS}<iframe src="${frame.url}"></iframe>`);
      await call("handle_dialog", { accept: true });
      for (const label of ["Inner", "Confirm"]) await call("click", { ref: ref(label) });
      assert.deepEqual([await frame.seen(), await seen()], [[true], [false]]);
    });

    it("accepts as many dialogs as it was told to, and keeps no acceptance for another action or page", async () => {
      const html = `<button onclick="alert('Note'); log(confirm('One?') && prompt('Two?'))">Both</button>`;
      const { ref, seen } = await open(html);
      await call("handle_dialog", { accept: true });
      assertHas(await call("handle_dialog", { accept: true, promptText: "Bo" }), "the next 2");
      await call("handle_dialog", { accept: true });
      for (const _ of [1, 2]) await call("click", { ref: ref("Both") });
      assert.deepEqual(await seen(), ["Bo", false]);
      await call("handle_dialog", { accept: true });
      assertLacks(await call("click", { ref: (await open(html)).ref("Both") }), "accepted");
    });

    it("answers in a document that the page has written anew, and in a frame that it has just made", async () => {
      const { ref, seen } = await open(
        `<button onclick="document.write('<button onclick=log(confirm(1))>Ask</button>'); document.close()">Write</button>`,
      );
      await call("click", { ref: ref("Write") });
      await call("handle_dialog", { accept: true });
      assertHas(await call("click", { selector: "button" }), "was accepted");
      assert.deepEqual(await seen(), [true]);
      const srcdoc = `<script>alert('Framed')<\\/script>Shown`;
      const reply = await clickOn(
        `document.body.append(Object.assign(document.createElement("iframe"), { srcdoc: "${srcdoc}" }))`,
        "",
        { waitFor: "Shown" },
      );
      if (stage.browser === "firefox") assertHas(reply, 'said "Framed"');
    });

    it("stops a script that asks until it is answered, and answers it the next time", async () => {
      assertHas(await clickOn(`while (!prompt("Name?")); done()`), '"Name?", and was dismissed', "dialog after dialog");
      await call("handle_dialog", { accept: true, promptText: "Bo" });
      assertHas(await call("click", { selector: "#b" }), "+ Finished");
    });
  }

  // Without the debugger, Chromium lets a page's first scripts run before any of ours.
  if (stage.browser === "firefox") {
    it("is not halted by a dialog or by printing during a load, in the page or in its frame", async () => {
      const url = stage.site.page(`<script>alert("Welcome"); print()</script><h1>Receipt</h1>`).url;
      const told = ["# Receipt", 'said "Welcome"', "asked to be printed"];
      assertHas(await call("navigate", { url }), ...told);
      assertHas(await clickOn(`location = "${url}"`), ...told);
      assertHas((await open(`<iframe src="${url}"></iframe>`)).view, "# Receipt", 'said "Welcome"');
    });
  }
}
