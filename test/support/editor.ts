import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";
import { type BrowserContext, chromium, type Frame, type Locator, type Page } from "playwright-core";
import { CODE_SERVER } from "../../scripts/setup";
import { findBrowser } from "../../src/launcher/find";
import { eventually } from "./wait";
import { freePort, OFFLINE_FLAGS, type World } from "./world";

// The package's own command is a shell script, and ending it would leave the server running.
const NODE = join(CODE_SERVER, "../node");
const SERVER = join(CODE_SERVER, "../../share/code-server/out/node/entry.js");

const SETTINGS = {
  "remote.autoForwardPorts": false,
  "workbench.startupEditor": "none",
  // A view that finishes loading takes the focus.
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
};

export type Model = (messages: any[], tools: string[]) => object[] | Promise<object[]>;

/** A window of real VS Code with the packaged extension installed, seen through its workbench. */
export class Editor {
  page!: Page;
  /** Plays the language model that the driver extension offers. */
  model: Model = () => [];
  private idle: ServerResponse | undefined;
  private outcome: any;

  private constructor(
    private readonly world: World,
    private readonly workbench: BrowserContext,
    private readonly address: string,
  ) {}

  static async start(world: World): Promise<Editor> {
    const [data, extensions] = [join(world.root, "editor"), join(world.root, "extensions")];
    mkdirSync(join(data, "User"), { recursive: true });
    writeFileSync(join(data, "User", "settings.json"), JSON.stringify(SETTINGS));
    const driver = join(world.root, "driver.vsix");
    const packing = ["package", "--no-dependencies", "--allow-missing-repository", "--skip-license", "--out", driver];
    await promisify(execFile)(resolve("node_modules/.bin/vsce"), packing, { cwd: "test/vscode/driver" });
    const env = { ...world.env, EXTENSIONS_GALLERY: "{}", DRIVER_URL: world.site.url("") };
    const command = [SERVER, "--user-data-dir", data, "--extensions-dir", extensions];
    await promisify(execFile)(
      NODE,
      [...command, "--install-extension", resolve("dist/tabwire.vsix"), "--install-extension", driver],
      { env },
    );

    const address = `127.0.0.1:${await freePort()}`;
    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
    const server = world.spawn(NODE, [...command, ...quiet, "--auth", "none", "--bind-addr", address], env);
    await eventually("VS Code is up", () => server.output().includes("listening on"), 60_000);
    const browser = await chromium.launch({ executablePath: await findBrowser("chromium"), args: OFFLINE_FLAGS });
    world.atEnd(() => browser.close());
    const workbench = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
    return new Editor(world, workbench, address).open(world.project);
  }

  anotherWindow(name: string): Promise<Editor> {
    const folder = join(this.world.root, name);
    mkdirSync(folder);
    return new Editor(this.world, this.workbench, this.address).open(folder);
  }

  /** Leaving the workbench ends its extension host, as closing a desktop window does. */
  async close(): Promise<void> {
    await this.page.goto("about:blank");
    await this.page.close();
  }

  private async open(folder: string): Promise<Editor> {
    const { site } = this.world;
    site.route(`/${basename(folder)}/driver`, (_, response, body) => {
      this.outcome = JSON.parse(body);
      this.idle = response;
    });
    site.route(`/${basename(folder)}/model`, async (_, response, body) => {
      const { messages, tools } = JSON.parse(body);
      response.end(JSON.stringify(await this.model(messages, tools)));
    });
    this.page = await this.workbench.newPage();
    if (process.env["SHOTS"]) this.page.setDefaultTimeout(12_000);
    await this.page.goto(`http://${this.address}/?folder=${folder}`);
    await eventually("extensions are active", () => this.idle, 90_000);
    return this;
  }

  /** Has the driver extension call VS Code's API. */
  async api(action: string, args = {}): Promise<any> {
    const response = await eventually("the driver extension is idle", () => this.idle, 35_000);
    this.idle = undefined;
    response.end(JSON.stringify({ action, ...args }));
    await eventually(`${action} has finished`, () => this.idle, 35_000);
    if (this.outcome.error) throw new Error(this.outcome.error);
    return this.outcome.value;
  }

  async tool(name: string, input: object = {}): Promise<string> {
    return (await this.api("invoke", { name: `browser_${name}`, input }))[0].text;
  }

  async runCommand(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.pick(title);
  }

  pick(text: string): Promise<void> {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
  }

  async enter(title: string, text: string): Promise<void> {
    await this.page.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.page.locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  /** Waits for a notification, which VS Code holds back from the toasts when several come at once. */
  async told(text: string): Promise<Locator> {
    const item = this.page.locator(".notifications-center .notification-list-item", { hasText: text }).first();
    // The list closes by itself whenever its last notification goes.
    const isListed = () => this.api("execute", { command: "notifications.showList" }).then(() => item.isVisible());
    await eventually(`VS Code says "${text}"`, isListed, 30_000).catch(async ({ message }) => {
      const shown = await this.page.locator(".notification-list-item, .quick-input-widget:visible").allInnerTexts();
      throw new Error(`${message} It shows ${JSON.stringify(shown)}`);
    });
    return item;
  }

  async clearNotifications(): Promise<void> {
    await this.api("execute", { command: "notifications.clearAll" });
    await this.api("execute", { command: "notifications.hideList" });
  }

  clipboard(): Promise<string> {
    return this.page.evaluate("navigator.clipboard.readText()");
  }

  webview(mode: "sidebar" | "gallery"): Promise<Frame> {
    const find = async () => {
      for (const frame of this.page.frames())
        if (
          await frame
            .locator(`body[data-mode=${mode}] main`)
            .count()
            .catch(() => 0)
        )
          return frame;
    };
    return eventually(`the ${mode} shows`, find, 30_000);
  }

  async sidebar(section: string): Promise<Frame> {
    await this.api("execute", { command: "tabwire.sidebar.focus" });
    const frame = await this.webview("sidebar");
    await frame.getByRole("tab", { name: section }).click();
    return frame;
  }

  async useTheme(kind: "light" | "dark"): Promise<void> {
    await this.api("configure", {
      section: "workbench",
      key: "colorTheme",
      value: kind === "dark" ? "Dark Modern" : "Light Modern",
    });
    await this.page.locator(`.monaco-workbench.${kind === "dark" ? "vs-dark" : "vs"}`).waitFor();
  }

  async copied(command: string, confirmation: string): Promise<string> {
    await this.runCommand(command);
    await this.told(confirmation);
    await this.clearNotifications();
    return this.clipboard();
  }

  statusShows(text: string): Promise<void> {
    return this.page.locator(".statusbar-item", { hasText: text }).waitFor({ timeout: 60_000 });
  }

  async reload(): Promise<void> {
    this.idle = undefined;
    await this.runCommand("Developer: Reload Window");
    await eventually("extensions are active again", () => this.idle, 90_000);
  }
}
