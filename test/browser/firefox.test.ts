import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { WebSocket } from "ws";
import { type Agent, assertHas, refOf } from "../support/agent";
import { patchOf } from "../support/image";
import { Stage } from "../support/stage";
import { eventually, sleep } from "../support/wait";
import { answerer } from "../support/watcher";
import { World } from "../support/world";
import { usersDialogSuite } from "./suite/dialogs";
import { librariesSuite } from "./suite/libraries";
import { typingSuite } from "./suite/typing";
import { actingSuites, seeingSuites } from "./suite/all";

describe("Firefox", () => {
  const stage = new Stage({ browser: "firefox" });
  seeingSuites(stage);
  actingSuites(stage);

  it("says what it cannot do, and what to do instead", async () => {
    await stage.open("<p>Hello</p>");
    assertHas(await stage.refused("unsupported", "set_viewport", { width: 400, height: 700 }), "Firefox", "Chromium");
  });

  it("starts every worker that another worker asks for", async () => {
    const inner = stage.site.file("/inner.js", "postMessage(1)", "text/javascript");
    const outer = `new Worker("${inner}").onmessage = () => postMessage(1)`;
    const { page } = await stage.open("<p>Workers</p>");
    const started = await page.evaluate(`(async () => {
      const start = (done) => {
        const worker = new Worker("${stage.site.file("/outer.js", outer, "text/javascript")}");
        worker.onmessage = () => done(true, worker.terminate());
        setTimeout(done, 15000, false);
      };
      let count = 0;
      while (count < 200 && (await new Promise(start))) count++;
      return count;
    })()`);
    assert.equal(started, 200);
  });

  it("has an extension that passes web-ext lint without a warning", () => {
    const flags = ["lint", "--source-dir", "dist/browser/firefox", "--output", "json", "--no-config-discovery"];
    const report = execFileSync("node_modules/.bin/web-ext", flags, {
      encoding: "utf8",
      env: { ...process.env, NO_UPDATE_NOTIFIER: "1" },
    });
    assert.deepEqual(JSON.parse(report).summary, { errors: 0, notices: 0, warnings: 0 });
  });
});

describe("a shared Firefox", () => {
  let world: World;
  let agent: Agent;
  before(async () => {
    world = await World.create();
    // Firefox rounds times at random, and a time that has yet to come reads as more than 0 in one page of a thousand.
    // With this step it does in every page.
    world.useOfflineFirefox({ "privacy.resistFingerprinting.reduceTimerPrecision.microseconds": 1 });
    await world.start("launch", "firefox", "--headless");
    agent = await world.agent();
    await eventually("it has connected", async () => (await agent.call("targets")).includes("Launched"));
  });
  after(() => world.end());

  it("waits for a page's scripts, however its clock is rounded", async () => {
    const script = world.site.route("/slow.js", async (_, response) => {
      await sleep(400);
      response.writeHead(200, { "content-type": "text/javascript" }).end("app.append('Rendered')");
    });
    for (const kind of ["", "defer"]) {
      const { url } = world.site.page(
        `<p id=app>The shell of the application: </p><script ${kind} src="${script}"></script>`,
        "localhost",
      );
      assertHas(await agent.call("navigate", { url }), "Rendered");
    }
  });

  it("leaves no other program a way in by its debugging port", async () => {
    const { ws_port: port } = JSON.parse(
      readFileSync(join(world.home, "launched/firefox/profile/WebDriverBiDiServer.json"), "utf8"),
    );
    const socket = new WebSocket(`ws://127.0.0.1:${port}/session`);
    await once(socket, "open");
    socket.send(JSON.stringify({ id: 1, method: "session.new", params: { capabilities: {} } }));
    assertHas(String((await once(socket, "message"))[0]), "session not created");
    socket.close();
  });

  it("sends no request to a site that the user refuses, by way of a link", async () => {
    const answer = answerer(world);
    const [refused, allowed] = [world.site.page("Refused", "a.test"), world.site.page("Allowed", "b.test")];
    const view = await agent.call("open", {
      url: world.site.page(`<a href="${refused.url}">One</a> <a href="${allowed.url}">Two</a>`).url,
    });
    const clickAnswering = async (label: string, choice: "once" | "never") => {
      const clicking = agent.result("click", { ref: refOf(view, label) });
      await answer(choice);
      return (await clicking).text;
    };
    assertHas(await clickAnswering("One", "never"), "no_consent");
    assertHas(await clickAnswering("Two", "once"), "Allowed");
    assert.ok(!world.site.requests.some(({ url }) => url.includes("a.test")));
  });
});

describe("a headed Firefox", () => {
  const stage = new Stage({ browser: "firefox", headed: true });
  typingSuite(stage);
  librariesSuite(stage);

  it("works in a window of its own that does not keep the focus, and captures a tab that is not in front", async () => {
    const { page, ref } = await stage.open(`<div style="width:50px;height:50px;background:red"></div>
      <button onclick="requestAnimationFrame(() => setTimeout(() => document.body.append(document.visibilityState), 50))">Go</button>`);
    const tabId = Number(/tab (\d+)/.exec(await stage.call("tabs"))![1]);
    const other = stage.site.page("<button>Other</button>");
    await stage.call("click", { ref: refOf(await stage.call("open", { url: other.url }), "Other") });
    assert.equal(patchOf((await stage.agent.result("screenshot", { tabId })).images[0], [255, 0, 0]).pixels, 2500);
    assertHas(await stage.call("click", { tabId, ref: ref("Go") }), "+ visible");
    assert.equal(await page.evaluate("document.hasFocus()"), false);
  });
});

describe("dialogs on a desktop, in Firefox", () =>
  usersDialogSuite(new Stage({ headed: "desktop", browser: "firefox" })));
