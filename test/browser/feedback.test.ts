import assert from "node:assert/strict";
import { assertHas, assertLacks, refOf } from "../support/agent";
import { centreOf, Hands, OVERLAY, overlayGoes, overlayShows } from "../support/hands";
import { pictureDisplay } from "../support/looks";
import { Stage } from "../support/stage";
import { eventually } from "../support/wait";
import { watcher } from "../support/watcher";
import { freePort, World } from "../support/world";

const PAGE = `<style>button, iframe { position: absolute; left: 100px; width: 120px; height: 40px; border: 0 }</style><h1>Plans</h1>
  <button id=small style="top: 100px" onclick="log('small')"><b>Small</b></button><button id=large style="top: 160px" onclick="log('large')">Large</button>`;

for (const browser of ["chromium", "firefox"] as const) {
  describe(`asking the user in ${browser}`, () => {
    const stage = new Stage({ browser, headed: "desktop", toolsets: "page,control,interactive,debug" });
    const { call, refused } = stage;

    /** Asks on a new page, and gives the user's hands once the question shows. */
    async function asking(args: object, html = PAGE, signal?: AbortSignal) {
      const { page } = await stage.open(html);
      const reply = stage.agent
        .result("request_feedback", { prompt: "Which plan is it?", timeoutMs: 20_000, ...args }, signal)
        .then(
          ({ text }) => text,
          () => "cancelled",
        );
      await overlayShows(page);
      const hands = new Hands(stage.world);
      await hands.turnTo(page);
      return { page, reply, hands };
    }

    it("confirms, chooses, takes a comment and skips, by keyboard", async () => {
      const cases: [object, string[], string][] = [
        [{ mode: "confirm" }, ["Return", "Tab", "Tab", "Return"], 'the user confirmed: "Yes"'],
        [{ mode: "confirm" }, ["Tab", "Tab", "Tab", "space"], 'the user declined: "No"'],
        [
          { mode: "choose", options: ["Small", "<i>Large</i>"] },
          ["Tab", "Tab", "Tab", "Return"],
          'the user chose "<i>Large</i>"',
        ],
        [{ mode: "comment" }, ["o", "k", "Return"], 'the user answered "ok"'],
        [{ mode: "confirm" }, ["Tab", "Tab", "Tab", "Tab", "Return"], "the user skipped the question"],
        [{ mode: "point" }, ["Escape"], "the user skipped the question"],
      ];
      for (const [index, [args, keys, expected]] of cases.entries()) {
        const { page, reply, hands } = await asking(
          args,
          `${PAGE}<script>document.onkeydown = () => log("key")</script>`,
        );
        pictureDisplay(`${browser}-ask-${index}`, stage.world.env);
        await hands.press(...keys);
        assert.equal(await reply, expected);
        await overlayGoes(page);
        assert.deepEqual(await page.seen(), []);
      }
    });

    it("gives a ref that can be clicked for an element, a point in a frame and a region, and presses nothing itself", async () => {
      const element = await asking({ mode: "element" });
      await element.hands.moveTo(...(await centreOf(element.page, "#small")));
      pictureDisplay(`${browser}-element`, stage.world.env);
      await element.hands.click(...(await centreOf(element.page, "#small")));
      assertHas(
        await element.reply,
        "x 160, y 120",
        'button "Small" at x 100, y 100, 120×40, selector "#small"',
        'text "Small"',
      );
      assert.deepEqual(await element.page.seen(), []);
      await call("click", { ref: refOf(await element.reply, "Small") });
      assert.deepEqual(await element.page.seen(), ["small"]);

      const frame = stage.site.page(
        `<body style="margin:0"><button style="width:120px;height:40px" onclick="log('inner')">Inner</button>`,
        "localhost",
      );
      const framed = `${PAGE}<iframe style="top: 220px" src="${frame.url}"></iframe>`;
      const point = await asking({ mode: "point" }, framed);
      await point.hands.moveTo(150, 230);
      await point.hands.press("Right", "Down", "Return");
      assertHas(await point.reply, "x 160, y 240", /button "Inner" at x 100, y 220.* in a frame/);
      await call("click", { ref: refOf(await point.reply, "Inner") });
      assert.deepEqual(await frame.seen(), ["inner"]);

      const region = await asking({ mode: "region" }, framed);
      await region.hands.drag([90, 150], [240, 270]);
      assertHas(await region.reply, "region at x 90, y 150, 150×120", 'button "Large"', 'button "Inner"');
      assertLacks(await region.reply, "Small");
    });

    it("picks what is under the mouse in a zoomed page, and after the viewport has changed", async () => {
      const zoomed = await asking({ mode: "element" }, `${PAGE}<style>html { zoom: 1.5 }</style>`);
      pictureDisplay(`${browser}-zoomed`, stage.world.env);
      await zoomed.hands.click(240, 270);
      assertHas(await zoomed.reply, "x 240, y 270", 'button "Large"');

      const { page, reply, hands } = await asking({ mode: "element" });
      await hands.moveTo(176, 209);
      await hands.press("ctrl+plus");
      const zoom = await eventually("it has zoomed in", () =>
        page.evaluate("devicePixelRatio > 1 && devicePixelRatio"),
      );
      await hands.clickHere();
      const picked = await reply;
      await hands.press("ctrl+0");
      assertHas(picked, 'button "Large"');
      assert.ok(Math.abs(Number(/, y (\d+)/.exec(picked)![1]) - 209 / zoom) < 2, picked);
    });

    it("works over a modal dialog with a focus trap", async () => {
      const trap = `<dialog id=d><button id=b>Inside</button></dialog><script>d.showModal(); addEventListener("focusout", () => b.focus())</script>`;
      const { page, reply, hands } = await asking({ mode: "element" }, trap);
      await hands.click(...(await centreOf(page, "#b")));
      assertHas(await reply, 'button "Inside"');
    });

    it("takes an answer from neither the page nor any tool, while the page can still be read", async () => {
      const { page, reply, hands } = await asking({ mode: "comment" });
      await page.evaluate(`const host = ${OVERLAY};
        document.execCommand("insertText", false, "forged");
        for (const key of ["Enter", "Escape"]) for (const target of [host, window]) target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, composed: true }));
        host.click(); dispatchEvent(new Event("pagehide")); log(host.shadowRoot); 0`);
      const calls = {
        click: { x: 160, y: 120 },
        press_key: { key: "Enter" },
        type: { text: "x" },
        eval: { code: "1" },
        cdp: { method: "Page.getFrameTree" },
        batch: { steps: [{ tool: "press_key", key: "Escape" }] },
      };
      for (const [tool, args] of Object.entries(calls)) await refused("awaiting_user", tool, args);
      assertLacks(await call("snapshot"), "Which plan", "Send");
      assertHas(await call("query", { selector: "textarea" }), "nothing matches");
      await hands.press("m", "e", "Return");
      assert.deepEqual([await reply, await page.seen()], ['the user answered "me"', [null]]);
    });

    it("takes the question down on a time-out, a cancellation, a navigation and a release", async () => {
      const { page: first } = await stage.open(PAGE);
      assertHas(await call("request_feedback", { prompt: "There?", timeoutMs: 300 }), "timed out");
      await overlayGoes(first);
      const cancellation = new AbortController();
      const cancelled = await asking({}, PAGE, cancellation.signal);
      cancellation.abort();
      await overlayGoes(cancelled.page);
      for (const url of [`http://127.0.0.1:${await freePort()}/`, "/api"]) {
        const left = await asking({});
        await left.page.evaluate(`setTimeout(() => (location = "${url}")), 0`);
        assertHas(await left.reply, "the page navigated");
      }
      const released = await asking({});
      await call("release");
      assertHas(await released.reply, "taken down");
      await overlayGoes(released.page);
    });

    it("falls back on the side panel, with a screenshot, where the page removes the overlay or cannot hold one", async () => {
      const hands = new Hands(stage.world);
      const { page } = await stage.open(
        `<button style="position:fixed;inset:0;width:100%" onclick="log('hit')">Everything</button>`,
      );
      await call("activate");
      await hands.turnTo(page);
      await page.evaluate(
        `window.removed = 0; new MutationObserver(() => ${OVERLAY} && (${OVERLAY}.remove(), removed++)).observe(document.documentElement, { childList: true })`,
      );
      const width = await page.evaluate("innerWidth");
      await hands.press("alt+shift+q");
      await eventually("the panel has opened", async () => (await page.evaluate("innerWidth")) < width - 150);

      const pointing = call("request_feedback", { mode: "element", prompt: "Where?", timeoutMs: 20_000 });
      const [x, y] = await hands.findCard();
      pictureDisplay(`${browser}-panel`, stage.world.env);
      await hands.click(x, y - 60);
      await call("click", { ref: refOf(await pointing, "Everything") });
      assert.deepEqual(await page.seen(), ["hit"]);

      await refused("navigation_failed", "navigate", { url: `http://127.0.0.1:${await freePort()}/` });
      const choosing = call("request_feedback", { prompt: "Now what?", options: ["Retry", "Stop"], timeoutMs: 20_000 });
      const [left, top] = await hands.findCard();
      await hands.click(left, top + 15);
      await hands.press("Tab", "Return");
      assertHas(await choosing, 'chose "Retry"');
    });

    // Last, since with the panel closed such a question opens the popup, and leaves it open.
    it("keeps a question that is asked right after a failed load", async () => {
      const dead = `http://127.0.0.1:${await freePort()}/`;
      for (let round = 0; round < 8; round++) {
        await stage.open(PAGE);
        await refused("navigation_failed", "navigate", { url: dead });
        assertHas(await call("request_feedback", { prompt: "Now what?", timeoutMs: 150 }), "timed out");
      }
    });
  });
}

describe("a question that is left open", () => {
  it('reports progress, returns "still waiting" at 50 s, resumes, and ends with its agent', async function () {
    this.timeout(120_000);
    const world = await World.create();
    try {
      await world.useDisplay();
      await world.start("serve");
      await world.start("launch", "chromium");
      const [agent, user] = [await world.agent(), watcher(world)];
      await eventually("the browser has connected", () => user.browsers[0]);
      const page = world.site.page(PAGE);
      await agent.call("open", { url: page.url });
      let beats = 0;
      const question = { mode: "confirm", prompt: "Ship it?" };
      const first: any = await agent.client.callTool(
        { name: "browser_request_feedback", arguments: question },
        undefined,
        { onprogress: () => beats++ },
      );
      assertHas(first.content[0].text, /^still waiting: the question stays up for \d+ s more/);
      assert.ok(beats >= 10);
      const [{ id: browserId, polls }] = user.browsers as any;
      const resumed = agent.call("request_feedback", question);
      await agent.call("snapshot");
      user.send({ type: "event", event: { name: "vote", browserId, pollId: polls[0].id, index: 0 } });
      assertHas(await resumed, "confirmed");

      agent.result("request_feedback", question).catch(() => {});
      await overlayShows(page);
      process.kill(agent.pid, "SIGKILL");
      await overlayGoes(page);
    } finally {
      await world.end();
    }
  });

  it("is answered at once in a headless browser", async () => {
    const world = await World.create();
    try {
      const agent = await world.agent(["--launch", "chromium", "--headless"]);
      assertHas(await agent.call("request_feedback", { mode: "confirm", prompt: "Anyone?" }), "nobody is there");
    } finally {
      await world.end();
    }
  });
});
