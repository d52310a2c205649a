import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { WebSocket } from "ws";
import * as z from "zod";
import { messageOf } from "../protocol/failure";
import { type BrowserOptions, BrowserProcess } from "./process";

const response = z.object({ type: z.string(), message: z.string().optional() });

function preferencesFor({ temporary }: BrowserOptions): Record<string, boolean> {
  return {
    // Firefox's settings for automation turn off its background traffic, but also protections that a person needs.
    "remote.prefs.recommended": temporary,
    "browser.aboutwelcome.enabled": false,
    "browser.shell.checkDefaultBrowser": false,
    "browser.download.alwaysOpenPanel": false,
    "extensions.webextensions.keepStorageOnUninstall": true,
    "extensions.webextensions.keepUuidOnUninstall": true,
  };
}

/** Opens a WebDriver BiDi session, and gives the way to run its commands, one at a time. */
async function openSession(address: string): Promise<(method: string, params?: object) => Promise<void>> {
  const socket = new WebSocket(`${address}/session`).on("error", () => {});
  await once(socket, "open");
  let id = 0;
  const request = async (method: string, params = {}): Promise<void> => {
    socket.send(JSON.stringify({ id: ++id, method, params }));
    const { type, message } = response.parse(JSON.parse(String((await once(socket, "message"))[0])));
    if (type !== "success") throw new Error(message);
  };
  await request("session.new", { capabilities: { alwaysMatch: { unhandledPromptBehavior: { default: "ignore" } } } });
  return request;
}

/**
 * Release Firefox keeps only signed add-ons, so WebDriver BiDi installs a temporary one at each start. A session is
 * then held open: Firefox allows only one, so no other program can use the port. It must be a fresh one, because from
 * its first command a session watches every worker, and then about one nested worker in fifty never starts.
 */
async function install(browser: BrowserProcess, path: string): Promise<undefined> {
  let address;
  while (!(address = /BiDi listening on (ws:\S+)\s/.exec(browser.output)?.[1])) {
    if (!browser.child.stderr) throw new Error("it has no output to read");
    await once(browser.child.stderr, "data");
  }
  const installing = await openSession(address);
  await installing("webExtension.install", { extensionData: { type: "path", path } });
  await installing("session.end");
  const held = await openSession(address);
  browser.askToQuit = () => void held("browser.close").catch(() => {});
}

export async function startFirefox(options: BrowserOptions): Promise<BrowserProcess> {
  const { profile, headless, extension } = options;
  const preferences = Object.entries(preferencesFor(options)).map(
    ([name, value]) => `user_pref("${name}", ${value});\n`,
  );
  await mkdir(profile, { recursive: true, mode: 0o700 });
  await writeFile(join(profile, "user.js"), preferences.join(""));
  const flags = [
    "--profile",
    profile,
    "--no-remote",
    "--remote-debugging-port",
    "0",
    ...(headless ? ["--headless"] : []),
  ];
  const browser = new BrowserProcess(options, [...flags, "about:blank"]);
  return browser.awaitInstall(install(browser, extension).catch(messageOf));
}
