import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Frame } from "playwright-core";
import { serveShop } from "../fixtures/shop/shop";
import { Agent, assertHas, assertLacks, refOf } from "../support/agent";
import { Editor } from "../support/editor";
import { fillGallery } from "../support/gallery";
import { picture, review } from "../support/looks";
import { ownBrowser, type User } from "../support/user";
import { eventually } from "../support/wait";
import { World } from "../support/world";

describe("the editor experience", function () {
  this.timeout(180_000);
  let world: World;
  let editor: Editor;
  let user: User;
  let agent: Agent;
  before(async () => {
    world = await World.create();
    editor = await Editor.start(world);
  });
  afterEach(async function () {
    if (this.currentTest?.isFailed())
      await picture(`failure-${this.currentTest.title.slice(0, 12).replace(/\W/g, "")}`, editor.page);
    await editor.clearNotifications();
  });
  after(() => world.end());

  async function inBothThemes(name: string, view: Frame): Promise<void> {
    for (const theme of ["dark", "light"] as const) {
      await editor.useTheme(theme);
      await view.locator(`body.vscode-${theme}`).waitFor();
      await review(`${name}-${theme}`, view);
    }
  }
  const stepsDone = async (amount: number) => {
    const done = editor.page.locator(".getting-started-step .codicon.complete");
    await eventually(`${amount} steps are ticked`, async () => (await done.count()) === amount);
  };
  async function press(view: Frame, name: string): Promise<void> {
    await view.getByRole("button", { name, exact: true }).press("Enter");
  }

  it("has empty states that say what to do, a doctor that gives the fix, and offers both ways to a browser", async () => {
    for (const [section, hint] of Object.entries({
      Activity: "Connect an Agent",
      Screenshots: "500 MB",
      Browsers: "Launch Browser",
    }))
      await (await editor.sidebar(section)).getByText(hint).waitFor();
    await inBothThemes("empty", await editor.webview("sidebar"));
    await editor.runCommand("Tabwire: Doctor");
    await editor.told("No browser is paired. Run");
    await editor.page.locator(".view-line", { hasText: "versions" }).waitFor();
    await editor.api("execute", { command: "workbench.action.closePanel" });
    await assert.rejects(editor.tool("tabs"));
    const offer = await editor.told("no browser yet");
    assert.deepEqual(await offer.locator(".monaco-button").allInnerTexts(), [
      "Launch Browser",
      "Install Browser Extension",
    ]);
  });

  it("ticks the walkthrough off as an extension is installed, pairs with no paste, and does a first task", async () => {
    await editor.runCommand("Tabwire: Get Started");
    await editor.page.locator(".getting-started-step", { hasText: "Get a browser" }).waitFor();
    await stepsDone(0);
    const dialog = editor.page.locator(".monaco-dialog-box");
    for (const [browser, ...words] of [
      ["Firefox", "when it restarts", "Launch Firefox"],
      ["Chrome", "Load unpacked"],
    ]) {
      await editor.runCommand("Tabwire: Install Browser Extension");
      await editor.pick(browser!);
      assertHas(await dialog.innerText(), ...words);
      await editor.page.keyboard.press("Escape");
    }
    const folder = await editor.clipboard();
    assert.ok(folder.startsWith(world.home));
    await stepsDone(1);
    user = await ownBrowser(world, "own", `--load-extension=${folder}`);
    await stepsDone(2);

    await editor.runCommand("Tabwire: Open a URL");
    await editor.enter("Open a URL", serveShop(world.site).url.replace("http://", ""));
    await editor.pick("A new group");
    await editor.enter("name", "Shop");
    await stepsDone(3);
    await editor.runCommand("Tabwire: Connect an Agent");
    await editor.pick("Cursor");
    await editor.pick("recommended");
    await editor.told("~/.cursor/mcp.json");
    await stepsDone(4);
    await editor.clearNotifications();
    await inBothThemes("walkthrough", await editor.webview("sidebar"));
    const { command, args } = JSON.parse(await editor.clipboard()).mcpServers.tabwire;
    agent = await Agent.overStdio({ command, args, env: { PATH: "/nowhere" }, cwd: world.project }, "Cursor");
    world.atEnd(() => agent.close());
    assertHas(await agent.call("targets"), 'group "Shop"');
    await editor.api("execute", { command: "workbench.action.closeAllEditors" });
  });

  it("shows groups and tabs live and as text, and shows, pauses, takes over, releases and closes them", async () => {
    const title = "<img src=x onerror=alert(1)> & co";
    const page = world.site.page(`<script>document.title = ${JSON.stringify(title)}</script><h1>Theirs</h1>`);
    await agent.call("open", { url: `${page.url}?token=abc123secret`, group: "Checks" });
    const view = await editor.sidebar("Browsers");
    await view.getByText(title).waitFor();
    assertHas(await view.locator("main").innerText(), /Checks\s+Cursor/, /Shop\s+this window/, "token=(hidden)");
    assert.equal(await view.locator("img").count(), 0);
    await view.getByRole("button", { name: /^Shop/ }).press("ArrowDown");
    await editor.page.keyboard.press("ArrowDown");
    await inBothThemes("browsers", view);
    await editor.page.keyboard.press("Enter");
    await eventually("the tab is in front", async () => (await user.tabAt(`${page.url}?token=abc123secret`)).active);

    await press(view, "Pause Checks");
    await view.getByText("paused, Cursor").waitFor();
    await agent.refused("paused", "snapshot", { group: "Checks" });
    await press(view, "Resume Checks");
    await press(view, "Take over Checks for this window");
    await view.getByRole("button", { name: "Checks this window" }).waitFor();
    await agent.refused("owned", "snapshot", { group: "Checks" });
    assertHas(await editor.tool("snapshot"), "Theirs");
    await press(view, "Release Checks");
    await view.getByRole("button", { name: "Checks free" }).waitFor();
    await press(view, "Close Checks");
    await eventually("the tab has closed", () => !world.site.probes.has(page.path));
  });

  it("has a timeline of every agent's calls, with the time taken and the reply", async () => {
    const view = await editor.sidebar("Activity");
    await agent.call("open", { url: world.site.page(`<button onclick="this.after('<b>Done</b>')">Go</button>`).url });
    await agent.call("click", { selector: "button" });
    const entry = view.getByRole("button", { name: /^Click Cursor \d+ ms clicked e\d+ button "Go"/ });
    await entry.press("Enter");
    assertHas(await view.locator("pre").innerText(), "<b>Done</b>");
    await view
      .getByRole("button", { name: /^Read the page failed Cursor/ })
      .first()
      .waitFor();
    await inBothThemes("activity", view);
  });

  it("has a gallery that filters, zooms, compares, copies, saves, attaches and deletes", async () => {
    const page = world.site.page(`<div id=box style="width:50px;height:40px;background:red"></div>`);
    await agent.call("open", { url: page.url, group: "Pictures" });
    await agent.call("screenshot", { group: "Pictures" });
    await page.evaluate("box.style.background = 'blue'");
    await agent.call("screenshot", { group: "Pictures" });
    await editor.runCommand("Tabwire: Take a Screenshot");
    const wide = await editor.webview("gallery");
    const shown = wide.locator(".stage img");
    await eventually("it has loaded", () => shown.evaluate((image: any) => image.naturalWidth > 0));
    const fitted = (await shown.boundingBox())!.width;
    await press(wide, "Zoom in");
    assert.ok(Math.abs((await shown.boundingBox())!.width / fitted - 1.5) < 0.02);
    await editor.page.keyboard.press("Escape");

    const view = await editor.sidebar("Screenshots");
    await eventually("all three show", async () => (await view.getByRole("option").count()) === 3);
    await inBothThemes("gallery", view);
    await wide.getByRole("searchbox").fill("pictures");
    await wide.getByRole("listbox").press("Home");
    await editor.page.keyboard.press("Shift+ArrowRight");
    assert.equal(await wide.getByRole("option").count(), 2);
    await review("gallery-wide", wide);
    await press(wide, "Compare two");
    await inBothThemes("compare", wide);
    await press(wide, "Show the changed pixels");
    await wide.getByText("2,000 pixels changed").waitFor();
    await review("difference", wide);

    await view.getByRole("option").first().dblclick();
    await review("viewer-narrow", view);
    await view.getByRole("button", { name: "Copy" }).click();
    await view.getByText("Copied.").waitFor();
    assert.deepEqual(await editor.page.evaluate("navigator.clipboard.read().then(([item]) => item.types)"), [
      "image/png",
    ]);
    await press(view, "Save as");
    await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await eventually("it is saved", () => readdirSync(world.project).some((name) => /^screenshot-.*\.png$/.test(name)));
    await press(view, "Add to chat");
    await editor.page.locator(".chat-attached-context-attachment", { hasText: "screenshot-" }).first().waitFor();
    await press(view, "Delete");
    await editor.page.locator(".monaco-dialog-box").getByRole("button", { name: "Delete" }).click();
    await eventually("two are left", async () => (await view.getByRole("option").count()) === 2);
    assert.equal(readdirSync(join(world.home, "screenshots")).length, 4);
    await editor.api("execute", { command: "workbench.action.closeAllEditors" });
  });

  describe("@browser", () => {
    const answers = () => editor.page.locator(".interactive-response");
    async function say(text: string): Promise<void> {
      await editor.api("execute", {
        command: "workbench.action.chat.open",
        args: [{ query: `@browser ${text}`, modelSelector: { id: "scripted" } }],
      });
    }
    const answered = (text: string | RegExp) => answers().filter({ hasText: text }).last().waitFor({ timeout: 30_000 });
    const showsAScreenshot = () =>
      eventually("the screenshot shows", () =>
        answers()
          .last()
          .locator("img")
          .evaluateAll((all: any[]) => all.some((image) => image.naturalWidth > 500)),
      );
    const resultsIn = (messages: any[][]): any[][] =>
      messages.flat().flatMap((part) => (part.result ? [part.result] : []));
    before(() => editor.api("models"));

    it("answers its slash commands without the model", async () => {
      let asked = 0;
      editor.model = (_, tools) => ((asked += tools.length), [{ text: "Title" }]);
      const page = world.site.page("<h1>Slash</h1>");
      for (const [command, reply] of [
        [`/open ${page.url}`, "opened tab"],
        ["/tabs", "(current)"],
        ["/status", "Hosting the broker"],
        ["/screenshot", "Open the Gallery"],
      ]) {
        await say(command!);
        await answered(new RegExp(reply!.replace(/[()]/g, "\\$&").replaceAll(" ", "\\s")));
      }
      await showsAScreenshot();
      assert.equal(asked, 0);
    });

    it("does a task with the chosen model, with history, a screenshot, and old snapshots trimmed", async () => {
      const { url } = world.site.page(
        `<p>${"Filler words. ".repeat(80)}</p><form method=post action="/api?body=Thanks"><label>Name <input name=name></label><button>Send</button></form>`,
      );
      let view = "";
      let last: any[][] = [];
      editor.model = (messages, tools) => {
        if (tools.length === 0) return [{ text: "Title" }];
        const results = resultsIn((last = messages));
        view ||= results[0]?.[0].text ?? "";
        const script = [
          () => ({ tool: "browser_open", input: { url } }),
          () => ({ tool: "browser_type", input: { ref: refOf(view, "Name"), text: "Model" } }),
          () => ({ tool: "run_in_terminal", input: { command: "true" } }),
          () => ({ tool: "browser_click", input: { ref: refOf(view, "Send") } }),
          () => ({ tool: "browser_screenshot" }),
          () => ({ text: "The form is sent." }),
        ];
        return [script[results.length]!()];
      };
      const sidebar = await editor.sidebar("Screenshots");
      await sidebar.getByRole("option").first().click();
      await press(sidebar, "Add to chat");
      await editor.page
        .locator(".interactive-input-part .chat-attached-context-attachment", { hasText: "screenshot-" })
        .waitFor();
      await say("send the form");
      await answered("The form is sent.");
      assert.equal(world.site.requests.filter(({ body }) => body === "name=Model").length, 1);
      const [opened, , foreign, clicked, pictured] = resultsIn(last);
      assertHas(JSON.stringify(last), "/tabs", "send the form", /A screenshot of.*"image":"image.png".*send the form/);
      assertLacks(opened![0].text, "Filler");
      assertHas(foreign![0].text + clicked![0].text, "unknown_tool", "Thanks");
      assert.equal(pictured![1].image, "image/png");
      assertHas((await answers().last().textContent())!.replace(/\s/g, " "), 'Click: button "Send"');
      await showsAScreenshot();
      await inBothThemes("chat", await editor.sidebar("Browsers"));
    });

    it("stops at its step limit, and when it is cancelled", async () => {
      let rounds = 0;
      editor.model = (_, tools) => (tools.length > 0 ? (rounds++, [{ tool: "browser_tabs" }]) : [{ text: "Title" }]);
      await say("go round in circles");
      await answered("stopped after 25 steps");
      assert.equal(rounds, 25);

      editor.model = () => (rounds++, [{ tool: "browser_wait", input: { ms: 600_000 } }]);
      await say("wait");
      await eventually("the model has been asked", () => rounds === 26);
      await answered("Wait");
      await editor.api("execute", { command: "workbench.action.chat.cancel" });
      // The tab's queue would hold this back for as long as the wait ran.
      await editor.tool("snapshot");
      assert.equal(rounds, 26);
    });
  });

  describe("later", () => {
    it("adds a page to chat, chooses toolsets, and releases and closes a group from the palette", async () => {
      await editor.runCommand("Tabwire: Add the Page to Chat");
      await editor.pick("Shop");
      await editor.page.locator(".chat-attached-context-attachment", { hasText: "shop.md" }).first().waitFor();
      const name = readdirSync(join(world.home, "chat")).find((file) => file.includes("shop"));
      assertHas(readFileSync(join(world.home, "chat", name!), "utf8"), 'textbox "Email"');

      await editor.runCommand("Tabwire: Choose Toolsets");
      await editor.pick("execute");
      await editor.page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
      await eventually("it is stored", () => readFileSync(join(world.home, "policy.json"), "utf8").includes("execute"));
      await editor.runCommand("Tabwire: Release a Group");
      await editor.pick("Shop");
      await eventually("it is free", async () => /"Shop".*free/.test(await agent.call("targets")));
      await editor.runCommand("Tabwire: Close a Group");
      await editor.pick("Shop");
      await eventually("it has gone", async () => !(await agent.call("targets")).includes("Shop"));
    });

    it("stays live in a second window when the host's closes, with 2,000 stored screenshots", async () => {
      const folder = join(world.home, "screenshots");
      const image = readFileSync(
        join(
          folder,
          readdirSync(folder).find((name) => name.endsWith(".png"))!,
        ),
      );
      fillGallery(world, image, 2000);
      const first = editor;
      editor = await first.anotherWindow("second");
      const view = await editor.sidebar("Screenshots");
      await view.getByRole("listbox").press("End");
      await view.getByRole("option", { name: /^Shot 0 /, selected: true }).waitFor();
      assert.ok((await view.getByRole("option").count()) < 60);

      await editor.sidebar("Browsers");
      await view.getByRole("button", { name: "Pictures Cursor" }).waitFor();
      await agent.close();
      await first.close();
      await editor.page.locator('.statusbar-item[aria-label*="Hosting the broker"]').waitFor({ timeout: 60_000 });
      await editor.tool("open", { url: world.site.page("<h1>After</h1>").url, group: "Later" });
      await view.getByRole("button", { name: "Later this window" }).waitFor();
      assert.ok(existsSync(join(world.home, "bin", "tabwire")));
    });
  });
});
