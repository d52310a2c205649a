import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { assertHas, assertLacks } from "../support/agent";
import { centreOf, Hands, NO_BANNER, overlayGoes, overlayShows } from "../support/hands";
import { pictureDisplay } from "../support/looks";
import { ownBrowser, pairedBrowser } from "../support/user";
import { eventually } from "../support/wait";
import { stop, World } from "../support/world";

const PAGE = `<h1 class=title style="color: rgb(200, 0, 0); width: 300px">Totals</h1><p style="height: 100px">Due <b>today</b> <input type=password value="SENTINEL-1"></p>`;

describe("annotations", () => {
  let world: World;
  let hands: Hands;
  beforeEach(async () => {
    world = await World.create();
    await world.useDesktop();
    await world.useBrowserFlags([NO_BANNER]);
    hands = new Hands(world);
  });
  afterEach(() => world.end());

  for (const browser of ["chromium", "firefox"]) {
    it(`are kept in ${browser} while no broker runs, delivered once, and listed and resolved by any agent`, async () => {
      if (browser === "firefox") world.useOfflineFirefox();
      await world.start("launch", browser);
      const first = await world.agent();
      await eventually("it has connected", async () => (await first.call("targets")).includes("Launched"));
      const page = world.site.page(PAGE);
      await first.call("open", { url: `${page.url}?token=SENTINEL-2`, focus: true });
      await first.close();

      await hands.turnTo(page);
      await hands.press("alt+shift+k");
      await overlayShows(page);
      await hands.note(page, await centreOf(page, "h1"), "Too loud");
      pictureDisplay(`${browser}-stored`, world.env);
      const broker = await world.start("serve");
      const stored = () =>
        readdirSync(world.home).includes("annotations") &&
        readdirSync(join(world.home, "annotations")).filter((name) => name.endsWith(".json"));
      await eventually("it is delivered", () => (stored() || []).length === 1);
      await hands.note(page, [5, 70], "Align these", [400, 120]);
      await eventually("the second is delivered", () => (stored() || []).length === 2);
      await hands.press("Escape");
      await overlayGoes(page);

      await stop(broker);
      const agent = await world.agent();
      await eventually("it has connected again", async () => (await agent.call("targets")).includes("Launched"));
      const { text, images } = await agent.result("annotations");
      assertHas(
        text,
        /^2 open annotations/,
        'wrote "Too loud"',
        'heading "Totals"',
        'selector "h1.title"',
        "color: rgb(200, 0, 0)",
        /Align these"\n<page>\nregion on/,
        'text "Due today"',
      );
      assertLacks(text, "SENTINEL");
      assert.equal(images.length, 2);
      await agent.refused("not_found", "annotations", { resolve: ["nope"] });
      assertHas(await world.cli("annotations", "--resolve", /annotation (\w+):/.exec(text)![1]!), "1 still open");
      assertLacks(await agent.call("annotations"), "Too loud");
    });
  }

  it("start from the popup on any page, which says what is stored, and survive a restart of the browser", async () => {
    const broker = await world.start("serve");
    const user = await pairedBrowser(world, "own", "--window-size=1200,800");
    await stop(broker);
    const page = world.site.page(PAGE, "private.test");
    await user.inPopup(`chrome.tabs.create({ url: "${page.url}" })`);
    await hands.turnTo(page);
    await user.press("Annotate this page");
    await overlayShows(page);
    await hands.note(page, await centreOf(page, "h1"), "Kept");
    await user.popupShows("1 note stored");
    await user.quit();

    const agent = await world.agent();
    const again = await ownBrowser(world, "own");
    await eventually("it is delivered", async () => (await agent.call("annotations")).includes("Kept"));
    await eventually(
      "the browser has let go of it",
      async () => !JSON.stringify(await again.inPopup("chrome.storage.local.get()")).includes("Kept"),
    );
  });
});
