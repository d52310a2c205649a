import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { type BrowserContext, chromium, type Page } from "playwright-core";
import { findBrowser } from "../../src/launcher/find";
import { serveShop } from "../fixtures/shop/shop";
import { type Agent, assertHas } from "../support/agent";
import { review } from "../support/looks";
import { eventually } from "../support/wait";
import { freePort, OFFLINE_FLAGS, World } from "../support/world";

describe("the browser extension's popup and dashboard", () => {
  let world: World;
  let agent: Agent;
  let browser: BrowserContext;
  let popup: Page;
  let dashboard: Page;

  async function start(): Promise<void> {
    browser = await chromium.launchPersistentContext(join(world.root, "own"), {
      executablePath: await findBrowser("chromium"),
      ignoreDefaultArgs: ["--disable-extensions"],
      args: [...OFFLINE_FLAGS, `--load-extension=${resolve("dist/browser/chromium")}`],
    });
    const worker = await eventually("the extension runs", () => browser.serviceWorkers()[0]);
    [popup, dashboard] = [await browser.newPage(), await browser.newPage()];
    await popup.setViewportSize({ width: 328, height: 480 });
    await popup.goto(worker.url().replace("background.js", "popup.html"));
    await dashboard.goto(worker.url().replace("background.js", "dashboard.html"));
  }
  before(async () => {
    world = await World.create();
    agent = await world.agent([], "Claude Code");
    await start();
    world.atEnd(() => browser.close());
  });
  after(() => world.end());

  const badgeReads = (text: string) =>
    eventually(
      `the badge reads "${text}"`,
      async () => (await popup.evaluate("chrome.action.getBadgeText({})")) === text,
    );
  const statusIs = (text: string) => dashboard.getByRole("status").getByText(text, { exact: true }).waitFor();
  async function inBothSchemes(name: string, page: Page): Promise<void> {
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      await review(`${name}-${colorScheme}`, page);
    }
  }

  it("shows the live state on the badge, and recent activity and screenshots", async () => {
    await badgeReads("?");
    await inBothSchemes("popup-unpaired", popup);
    await popup.getByLabel("Pairing token").fill(await world.cli("pair"));
    await popup.keyboard.press("Enter");
    await badgeReads("");
    await agent.call("open", { url: serveShop(world.site).url });
    await agent.call("screenshot");
    await badgeReads("on");
    await badgeReads("1");
    await agent.refused("unknown_ref", "click", { ref: "e999" });
    const refused = agent.refused("no_consent", "open", { url: world.site.url("/", "bank.test") });
    await badgeReads("ask");
    await inBothSchemes("popup", popup);
    await dashboard.getByRole("button", { name: "Never" }).click();
    await refused;
    await dashboard.getByText("there is no e999").waitFor();
    assert.ok(await dashboard.locator("figure img").evaluate((image: any) => image.naturalWidth > 500));
    await inBothSchemes("dashboard", dashboard);
    await dashboard.setViewportSize({ width: 340, height: 1100 });
    await review("dashboard-narrow", dashboard);
    await popup.getByRole("button", { name: "Stop all agents" }).click();
    await badgeReads("off");
    await popup.getByRole("button", { name: "resume" }).click();
  });

  it("changes the label, the port and auto-connect", async () => {
    const enter = async (label: string, value: string) => {
      await dashboard.getByLabel(label, { exact: true }).fill(value);
      await dashboard.keyboard.press("Tab");
    };
    await enter("Label that agents see", " Work ");
    await eventually("agents see it", async () => (await agent.call("targets")).startsWith('"Work"'));
    await enter("Port", String(await freePort()));
    await statusIs("Waiting");
    await enter("Port", String(world.port));
    await statusIs("Connected");

    await dashboard.getByLabel("Connect when the browser starts").click();
    await eventually("it is stored", () =>
      popup.evaluate("chrome.storage.local.get().then(({ settings }) => !settings.autoConnect)"),
    );
    await browser.close();
    await start();
    await statusIs("Disconnected");
    assertHas(await agent.call("targets"), "no browser");
    await popup.getByRole("button", { name: "Connect" }).click();
    await statusIs("Connected");
  });
});
