import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { assertHas, assertLacks } from "../support/agent";
import { Editor } from "../support/editor";
import { centreOf, Hands, NO_BANNER, overlayGoes, overlayShows } from "../support/hands";
import { picture, pictureDisplay, review } from "../support/looks";
import type { Page } from "../support/site";
import { startApp } from "../support/vite";
import { eventually } from "../support/wait";
import { stop, World } from "../support/world";

describe("between the page and the editor", function () {
  this.timeout(180_000);
  let world: World;
  let editor: Editor;
  let hands: Hands;
  before(async () => {
    world = await World.create();
    editor = await Editor.start(world);
    await world.useDesktop();
    await world.useBrowserFlags([NO_BANNER]);
    hands = new Hands(world);
  });
  afterEach(async function () {
    if (this.currentTest?.isFailed()) {
      await picture("failure-human", editor.page);
      pictureDisplay("failure-display", world.env);
    }
    await editor.clearNotifications();
  });
  after(() => world.end());

  async function pick(page: Page, selector: string): Promise<void> {
    await editor.runCommand("Tabwire: Pick Element");
    await overlayShows(page);
    await hands.turnTo(page);
    await hands.click(...(await centreOf(page, selector)));
  }
  async function opens(place: string): Promise<void> {
    let cursor;
    await eventually("the line opens", async () => (cursor = await editor.api("cursor")) === place).catch(() => {});
    assert.equal(cursor, place);
  }

  for (const browser of ["chromium", "firefox"] as const) {
    describe(`in ${browser}`, () => {
      let running: Awaited<ReturnType<World["start"]>>;
      before(async () => {
        if (browser === "firefox") world.useOfflineFirefox();
        running = await world.start("launch", browser);
        await editor.statusShows("Tabwire: 1 browser");
      });
      after(async () => {
        await stop(running);
        await editor.statusShows("Tabwire: no browser");
      });

      const files = { react: "Orders.tsx", react18: "Orders.tsx", vue: "Orders.vue", svelte: "Orders.svelte" } as const;
      for (const [name, file] of Object.entries(files) as [keyof typeof files, string][]) {
        it(`opens the line that rendered an element in a Vite app with ${name}`, async () => {
          const app = await startApp(world, name);
          await editor.tool("open", { url: app.url, focus: true, waitFor: "Archive", group: name });
          // The user's own tab is outside every group.
          await editor.tool("release");
          await pick(app.page, "#first");
          await opens(app.placeOf(file, 'id="first"'));
          await pick(app.page, "button:last-child");
          await opens(app.placeOf(file, name === "vue" ? "<button>{{" : "Archive<"));
          await editor.tool("close", { group: name });
          await editor.api("execute", { command: "workbench.action.closeAllEditors" });
        });
      }

      it("opens no path outside the workspace, and offers a search instead", async () => {
        const page = world.site.page(
          `<button>Odd one</button><script>document.querySelector("button").__svelte_meta = { loc: { file: "${world.home}/keys.json", line: 1 } }</script>`,
        );
        await editor.tool("open", { url: page.url, focus: true });
        await pick(page, "button");
        await (
          await editor.told("not a file in this workspace")
        )
          .getByRole("button", { name: "Search the Workspace" })
          .click();
        await eventually(
          "it searches",
          async () => (await editor.page.locator(".search-view textarea").first().inputValue()) === "Odd one",
        );
        assertLacks(String(await editor.api("cursor")), "keys.json");
      });

      it("answers a choice in a notification", async () => {
        const page = world.site.page("<p>Pick one</p>");
        await editor.tool("navigate", { url: page.url });
        const asking = editor.tool("request_feedback", { prompt: "Which [one](command:x)?", options: ["Red", "Blue"] });
        const notification = editor.page.locator(".notification-list-item", { hasText: "asks: Which" });
        await notification.waitFor();
        assert.equal(await notification.locator(".notification-list-item-message a").count(), 0);
        await notification.getByRole("button", { name: "Blue" }).click();
        assertHas(await asking, 'chose "Blue"');
        await overlayGoes(page);
      });

      it("brings an annotation to the inbox, with its source, to be added to chat and resolved", async () => {
        const app = await startApp(world, "react");
        await editor.tool("navigate", { url: app.url, waitFor: "Archive" });
        await editor.runCommand("Tabwire: Annotate the Page");
        await overlayShows(app.page);
        await hands.turnTo(app.page);
        await hands.note(app.page, await centreOf(app.page, "#first"), "Make it <b>red</b>");
        const view = await editor.sidebar("Annotations");
        await view.getByText("Make it <b>red</b>").waitFor();
        pictureDisplay(`${browser}-annotated`, world.env);
        await hands.press("Escape");
        await eventually("its picture shows", () =>
          view.locator("img").evaluate((image: any) => image.naturalWidth > 40 && image.naturalWidth < 200),
        );
        await review(`annotations-${browser}`, view);
        const place = app.placeOf("Orders.tsx", 'id="first"');
        assertHas(await editor.tool("annotations"), `source "${place}"`);
        await view.getByRole("button", { name: "Open the Source" }).click();
        await opens(place);
        await view.getByRole("button", { name: "Add to Chat" }).click();
        await editor.page.locator(".chat-attached-context-attachment", { hasText: "annotation-" }).first().waitFor();
        await view.getByRole("button", { name: "Resolve" }).click();
        await view.getByRole("button", { name: "Annotate the Page" }).waitFor();
        assertHas(await editor.tool("annotations"), "0 open");
      });

      it("records a group, scrubs through its frames and exports them", async () => {
        const group = `Demo ${browser}`;
        await editor.tool("open", {
          url: world.site.page(`<button onclick="this.after(' Again')">Add</button>`).url,
          group,
        });
        const view = await editor.sidebar("Browsers");
        await view.getByRole("button", { name: `Record ${group}` }).press("Enter");
        await view.getByRole("button", { name: `Stop recording ${group}` }).waitFor({ state: "attached" });
        await editor.tool("batch", {
          group,
          steps: [{ tool: "click", selector: "button" }, { tool: "snapshot" }, { tool: "press_key", key: "Enter" }],
        });
        await editor.sidebar("Replays");
        await view.getByRole("option", { name: new RegExp(`${group}.*2 steps`) }).waitFor({ state: "attached" });
        await view.getByRole("slider").press("ArrowLeft");
        await view.getByText(/1 of 2\. clicked/).waitFor();
        await eventually("its frame shows", () =>
          view.locator("img").evaluate((image: any) => image.naturalWidth > 500),
        );
        await editor.useTheme(browser === "firefox" ? "light" : "dark");
        await review(`replay-${browser}`, view);
        for (const [button, ending] of [
          ["Export as HTML", "html"],
          ["Export as a Playwright Test", "spec.ts"],
        ]) {
          await view.getByRole("button", { name: button }).click();
          await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
          await eventually("it is saved", () => existsSync(join(world.project, `demo-${browser}.${ending}`)));
        }
        const name = readdirSync(world.project).find((each) => each === `demo-${browser}.spec.ts`)!;
        await eventually("it is written", () =>
          readFileSync(join(world.project, name), "utf8").includes('getByRole("button", { name: "Add" }).click()'),
        );
      });
    });
  }
});
