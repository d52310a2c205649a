import assert from "node:assert/strict";
import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { serveShop } from "../fixtures/shop/shop";
import { assertHas, assertLacks, refOf } from "../support/agent";
import { review } from "../support/looks";
import { pairedBrowser } from "../support/user";
import { APPS } from "../support/vite";
import { eventually } from "../support/wait";
import { World } from "../support/world";

describe("a recorded group", () => {
  let world: World;
  before(async () => (world = await World.create()));
  after(() => world.end());

  it("exports a replay that needs nothing else, and a test that passes under Playwright with its secrets as variables", async function () {
    this.timeout(120_000);
    const agent = await world.agent([], "Tester");
    const user = await pairedBrowser(world, "own");
    const shop = serveShop(world.site);
    const signIn = await agent.call("open", { url: shop.url });
    await user.press("Record Tester");
    await user.popupShows("Stop recording");
    const fields = Object.entries({ Email: "buyer@example.com", Password: "correct-horse-9" }).map(([name, value]) => ({
      ref: refOf(signIn, name),
      value,
    }));
    const orders = await agent.call("fill", { fields, submit: true });
    await agent.call("type", { ref: refOf(orders, "Filter"), text: "ord142" });
    const order = await agent.call("click", {
      ref: refOf(await agent.call("query", { role: "link", name: "ord142" }), "ord142"),
    });
    const note = 'Say "hi" `${x}` </script>';
    await agent.call("type", { ref: refOf(order, "Note"), text: note });
    await agent.call("click", { ref: refOf(order, "Save"), waitFor: "Saved ord142" });

    const tell = (what: string) => `navigator.sendBeacon('/api?did=' + ${what})`;
    const frame = world.site
      .file("/inner", `<button onclick="${tell("'frame'")}">Inner</button>`)
      .replace("127.0.0.1", "localhost");
    const popup = world.site.file("/popup", `<button onclick="${tell("'popup'")}; this.after('Sent')">There</button>`);
    const url = world.site.file(
      "/widgets",
      `${["Bo", "Cy"].map((name) => `<p>${name} <button onclick="confirm('Sure?') && ${tell(`'${name}'`)}">Remove</button>`).join("")}
      <select aria-label=Size onchange="${tell("value")}"><option>S<option>L</select><label><input type=checkbox hidden onchange="${tell("checked")}">Gift</label>
      <input type=file onchange="${tell("files[0].name")}"><iframe src="${frame}"></iframe><a href="${popup}" target=_blank>More</a>`,
    );
    writeFileSync(join(world.project, "cv.txt"), "hello");
    const view = await agent.call("open", { url: `${url}?token=abc123SECRET` });
    await agent.call("click", { ref: refOf(view, "Remove", 1) });
    await agent.call("handle_dialog", { accept: true });
    await agent.call("fill", {
      fields: [
        { ref: refOf(view, "Size"), value: "L" },
        { ref: refOf(view, "Gift"), value: true },
      ],
    });
    await agent.call("upload", { selector: "[type=file]", paths: ["cv.txt"] });
    await agent.call("click", { ref: refOf(view, "Inner") });
    const tabId = Number(/opened tab (\d+)/.exec(await agent.call("click", { ref: refOf(view, "More") }))![1]);
    await agent.call("click", { tabId, selector: "button", waitFor: "Sent" });
    await eventually(
      "each action has a step",
      () => readdirSync(join(world.home, "replays")).filter((name) => name.endsWith(".json")).length === 13,
    );

    const [test, html] = [await world.cli("replay", "test"), await world.cli("replay", "html")];
    assertHas(test, 'getByRole("button", { name: "Save" })', 'secret("TABWIRE_PASSWORD")', 'secret("TABWIRE_TOKEN")');
    assertLacks(test + html, "correct-horse", "abc123SECRET");
    const deeds = () =>
      [...new Set(world.site.requests.splice(0).flatMap((request) => request.url.split("did=")[1] ?? []))].toSorted();
    const expected = ["Cy", "L", "cv.txt", "frame", "popup", "true"];
    assert.deepEqual(deeds(), expected);
    shop.notes.clear();
    symlinkSync(join(APPS, "node_modules"), join(world.project, "node_modules"));
    writeFileSync(join(world.project, "shop.spec.ts"), test);
    const executablePath = world.env["TABWIRE_BROWSER"];
    writeFileSync(
      join(world.project, "playwright.config.js"),
      `module.exports = ${JSON.stringify({ use: { launchOptions: { executablePath } } })}`,
    );
    const run = world.spawn(process.execPath, [join(APPS, "node_modules/@playwright/test/cli.js"), "test"], {
      TABWIRE_PASSWORD: "correct-horse-9",
      TABWIRE_TOKEN: "t",
    });
    await eventually("Playwright has ended", () => run.exitCode !== null, 90_000);
    assertHas(`${run.output()}\n${test}`, "1 passed");
    assert.deepEqual([shop.notes.get("ord142"), deeds()], [note, expected]);

    const browser = await chromium.launch({ executablePath });
    world.atEnd(() => browser.close());
    const page = await browser.newPage();
    await page.setContent(html);
    for (let step = 1; step < 5; step++) await page.getByRole("slider").press("ArrowRight");
    assertHas(await page.locator("figure:visible").innerText(), /^5 of 13\. clicked e\d+ button "Save"/);
    assert.ok(await page.locator("figure:visible img").evaluate((image: any) => image.naturalWidth > 500));
    await review("replay-html", page);
  });
});
