import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { chromium, type Page } from "playwright-core";
import { CODE_SERVER } from "../../scripts/setup";
import { findBrowser } from "../../src/launcher/find";
import { eventually } from "./wait";
import { freePort, OFFLINE_FLAGS, type World } from "./world";

const SETTINGS = {
  "remote.autoForwardPorts": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
};

/** Real VS Code with the packaged extension installed, seen through its workbench. */
export class Editor {
  page!: Page;
  private idle: ServerResponse | undefined;
  private outcome: any;

  static async start(world: World): Promise<Editor> {
    const editor = new Editor();
    const [data, extensions] = [join(world.root, "editor"), join(world.root, "extensions")];
    mkdirSync(join(data, "User"), { recursive: true });
    writeFileSync(join(data, "User", "settings.json"), JSON.stringify(SETTINGS));
    const driver = join(world.root, "driver.vsix");
    const packing = ["package", "--no-dependencies", "--allow-missing-repository", "--skip-license", "--out", driver];
    await promisify(execFile)(resolve("node_modules/.bin/vsce"), packing, { cwd: "test/vscode/driver" });
    const DRIVER_URL = world.site.route("/driver", (_, response, body) => {
      editor.outcome = JSON.parse(body);
      editor.idle = response;
    });
    // VS Code needs the Node that comes with it.
    const PATH = `${dirname(CODE_SERVER)}:${world.env["PATH"]}`;
    const env = { ...world.env, PATH, EXTENSIONS_GALLERY: "{}", DRIVER_URL };
    const folders = ["--user-data-dir", data, "--extensions-dir", extensions];
    await promisify(execFile)(
      CODE_SERVER,
      [...folders, "--install-extension", resolve("dist/tabwire.vsix"), "--install-extension", driver],
      { env },
    );

    const address = `127.0.0.1:${await freePort()}`;
    const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
    const server = world.spawn(CODE_SERVER, [...folders, ...quiet, "--auth", "none", "--bind-addr", address], env);
    await eventually("VS Code is up", () => server.output().includes("listening on"), 60_000);
    const browser = await chromium.launch({ executablePath: await findBrowser("chromium"), args: OFFLINE_FLAGS });
    world.atEnd(() => browser.close());
    editor.page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    await editor.page.goto(`http://${address}/?folder=${world.project}`);
    await eventually("extensions are active", () => editor.idle, 90_000);
    return editor;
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
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
  }

  async copied(command: string, confirmation: string): Promise<string> {
    await this.runCommand(command);
    await this.page.locator(".notifications-toasts", { hasText: confirmation }).waitFor();
    return this.page.evaluate("navigator.clipboard.readText()");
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
