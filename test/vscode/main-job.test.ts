import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { findBrowser } from "../../src/launcher/find";
import { catalogue } from "../../src/tools/catalogue";
import { Agent, assertHas, refOf } from "../support/agent";
import { Editor } from "../support/editor";
import { decode } from "../support/image";
import { eventually, sleep } from "../support/wait";
import { OFFLINE_FLAGS, World } from "../support/world";

describe("the packaged extension in VS Code", function () {
  this.timeout(180_000);
  let world: World;
  let editor: Editor;
  before(async () => {
    world = await World.create();
    editor = await Editor.start(world);
  });
  after(() => world.end());

  async function submitForm(call: (tool: string, args: object) => Promise<string>, name: string): Promise<void> {
    const { url } = world.site.page(
      `<form method=post action="/api?body=Thanks"><label>Name <input name=name></label><button>Send</button></form>`,
    );
    const view = await call("open", { url });
    await call("type", { ref: refOf(view, "Name"), text: name });
    assertHas(await call("click", { ref: refOf(view, "Send") }), "Thanks");
    assert.equal(world.site.requests.filter(({ body }) => body === `name=${name}`).length, 1);
  }

  it("pairs through the palette and the popup, then submits a form as Copilot's tools and over MCP", async () => {
    await editor.statusShows("Tabwire: no browser");
    await assert.rejects(editor.tool("tabs"), /no_browser: .*Launch Browser.*Install Browser Extension/);
    const token = await editor.copied("Tabwire: Copy Pairing Token", "Pairing token copied");

    const browser = await chromium.launchPersistentContext(join(world.root, "own-profile"), {
      executablePath: await findBrowser("chromium"),
      ignoreDefaultArgs: ["--disable-extensions"],
      args: [...OFFLINE_FLAGS, `--load-extension=${resolve("dist/browser/chromium")}`],
    });
    world.atEnd(() => browser.close());
    const worker = await eventually("the extension runs", () => browser.serviceWorkers()[0]);
    const popup = await browser.newPage();
    await popup.goto(worker.url().replace("background.js", "popup.html"));
    await popup.getByLabel("Pairing token").fill(token);
    await popup.getByRole("button", { name: "Pair", exact: true }).click();
    await popup.getByRole("status").getByText("Connected").waitFor();
    await editor.statusShows("Tabwire: 1 browser");

    await submitForm((tool, args) => editor.tool(tool, args), "Copilot");
    const agent = await Agent.overHttp(
      await editor.copied("Tabwire: Copy MCP Configuration", "MCP configuration copied"),
    );
    await submitForm((tool, args) => agent.call(tool, args), "MCP");
    await agent.refused("no_workspace", "screenshot", { path: "a.png" });
    await agent.close();
    await browser.close();
    await editor.statusShows("Tabwire: no browser");
  });

  it("stops agents while no browser is there, and resumes them from the sidebar", async () => {
    await editor.runCommand("Tabwire: Stop All Agents");
    await editor.statusShows("Tabwire: stopped");
    const late = await world.agent(["--launch", "chromium", "--headless"]);
    await late.refused("stopped", "open", { url: "about:blank" });
    await (await editor.sidebar("Browsers")).getByRole("button", { name: "Agents Are Stopped: Resume" }).press("Enter");
    await editor.statusShows("Tabwire: 1 browser");
    await late.call("open", { url: "about:blank" });
    await late.close();
    await editor.statusShows("Tabwire: no browser");
    await editor.clearNotifications();
  });

  it("launches a browser that needs no pairing and outlives a window reload", async () => {
    await editor.runCommand("Tabwire: Launch Browser");
    await editor.statusShows("Tabwire: 1 browser");
    await editor.tool("open", { url: world.site.page("<h1>Still here</h1>").url, group: "work" });
    await editor.reload();
    await editor.statusShows("Tabwire: 1 browser");
    await eventually("the old window has let go", async () => !(await editor.tool("tabs")).includes("owned by"));
    assertHas(await editor.tool("snapshot", { group: "work" }), "Still here");
  });

  it("asks for a site in a notification, keeps agents out of the editor, and stops them by command", async () => {
    const page = world.site.page("<h1>The shop</h1>", "shop.test");
    const opening = editor.tool("open", { url: page.url });
    await editor.page
      .locator(".notification-list-item", { hasText: "use shop.test" })
      .getByRole("button", { name: "This time" })
      .click();
    assertHas(await opening, "The shop");
    await assert.rejects(
      editor.tool("navigate", { url: editor.page.url().replace("127.0.0.1", "localhost") }),
      /forbidden_url/,
    );

    await editor.runCommand("Tabwire: Stop All Agents");
    await editor.statusShows("Tabwire: stopped");
    await assert.rejects(editor.tool("snapshot"), /stopped: /);
    await editor.runCommand("Tabwire: Resume Agents");
    await editor.statusShows("Tabwire: 1 browser");
    await editor.runCommand("Tabwire: Rotate Keys");
    await editor.told("Rotated");
    await editor.clearNotifications();
    assertHas(await editor.tool("snapshot"), "The shop");
    await editor.runCommand("Tabwire: List or Unpair Browsers");
    await editor.page.locator(".quick-input-list .monaco-list-row", { hasText: "not connected" }).click();
    await eventually("it is unpaired", async () => !(await world.cli("browsers")).includes("Chrome"));
    await editor.runCommand("Notifications: Clear All Notifications");
  });

  it("confirms an upload in words that say what goes where", async () => {
    writeFileSync(join(world.project, "cv.txt"), "hello");
    const page = world.site.page("<input id=f type=file>");
    await editor.tool("navigate", { url: page.url });
    const uploading = editor.tool("upload", { selector: "#f", paths: ["cv.txt"], group: null });
    const dialog = editor.page.locator(".monaco-dialog-box");
    assertHas(
      (await dialog.innerText()).replace(/&nbsp;|\s/g, " "),
      `Send "cv.txt" from your workspace to the page at ${world.site.url("")}`,
    );
    await dialog.getByRole("button", { name: "Yes" }).click();
    await uploading;
    assert.equal(await page.evaluate("f.files[0].text()"), "hello");
    await assert.rejects(editor.tool("screenshot", { path: `file://${world.project}/..%2Fout.png` }), /forbidden_path/);
  });

  it("offers every tool, returns screenshots as image parts, and saves through the workspace", async () => {
    const offered = (await editor.api("tools")).filter((name: string) => name.startsWith("browser_"));
    assert.deepEqual(offered.toSorted(), catalogue.map(({ name }) => name).toSorted());
    await editor.tool("open", { url: world.site.page("<h1>Picture</h1>").url });
    const [, image] = await editor.api("invoke", { name: "browser_screenshot", input: { path: "shots/page.png" } });
    assert.deepEqual([image.mimeType, decode(Buffer.from(image.base64, "base64")).width], ["image/png", 1280]);
    assert.ok(existsSync(join(world.project, "shots/page.png")));
  });

  it("passes a cancellation on to the browser", async () => {
    const page = world.site.page(`<button id=b disabled onclick="log('hit')">Go</button>`);
    await editor.tool("navigate", { url: page.url });
    await assert.rejects(
      editor.api("invoke", { name: "browser_click", input: { selector: "#b" }, cancelAfterMs: 300 }),
      /Cancel/i,
    );
    await editor.tool("snapshot");
    await page.evaluate("b.disabled = false");
    await sleep(300);
    assert.deepEqual(await page.seen(), []);
  });

  it("checks input and toolsets itself, logs, and can be turned off", async () => {
    await assert.rejects(editor.tool("type", { text: 5 }), /invalid_input: text/);
    await editor.api("configure", { key: "toolsets", value: ["page", "debug"] });
    await editor.told("read secrets");
    await editor.clearNotifications();
    await assert.rejects(editor.tool("click", { ref: "e1" }), /toolset_off/);
    await editor.runCommand("Output: Show Output Channels...");
    await editor.page.getByPlaceholder(/output channel/i).waitFor();
    await editor.page.keyboard.type("Tabwire");
    await editor.page.keyboard.press("Enter");
    await editor.page
      .locator(".view-line", { hasText: /Hosting.the.broker/ })
      .first()
      .waitFor();
    await editor.api("configure", { key: "enabled", value: false });
    await eventually("the port is free", () =>
      fetch(`http://127.0.0.1:${world.port}/probe`).then(
        () => false,
        () => true,
      ),
    );
  });
});
