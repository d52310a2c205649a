import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { assertHas, refOf } from "../support/agent";
import { patchOf } from "../support/image";
import { Stage } from "../support/stage";
import { eventually } from "../support/wait";
import { answerer } from "../support/watcher";
import { World } from "../support/world";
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
  it("sends no request to a site that the user refuses, by way of a link", async () => {
    const world = await World.create();
    try {
      world.useOfflineFirefox();
      await world.start("launch", "firefox", "--headless");
      const agent = await world.agent();
      const answer = answerer(world);
      await eventually("it has connected", async () => (await agent.call("targets")).includes("Launched"));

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
    } finally {
      await world.end();
    }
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
