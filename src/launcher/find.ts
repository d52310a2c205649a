import { homedir } from "node:os";
import { posix, win32 } from "node:path";
import which from "which";
import { Failure } from "../protocol/failure";
import type { BrowserKind } from "./kinds";

/** Where the browsers install themselves, in order of preference. */
const INSTALLS = {
  chromium: {
    title: "Chrome, Chromium, Edge or Brave",
    linux:
      "google-chrome google-chrome-stable chromium chromium-browser microsoft-edge microsoft-edge-stable brave-browser brave",
    mac: ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"].map(
      (app) => `${app}.app/Contents/MacOS/${app}`,
    ),
    windows: [
      "Google/Chrome/Application/chrome.exe",
      "Chromium/Application/chrome.exe",
      "Microsoft/Edge/Application/msedge.exe",
      "BraveSoftware/Brave-Browser/Application/brave.exe",
    ],
  },
  firefox: {
    title: "Firefox",
    linux: "firefox firefox-esr",
    mac: ["Firefox.app/Contents/MacOS/firefox"],
    windows: ["Mozilla Firefox/firefox.exe"],
  },
};

export function candidatesFor(kind: BrowserKind, platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string[] {
  const { linux, mac, windows } = INSTALLS[kind];
  if (platform === "darwin") {
    const folders = ["/Applications", posix.join(homedir(), "Applications")];
    return mac.flatMap((path) => folders.map((folder) => posix.join(folder, path)));
  }
  if (platform === "win32") {
    const folders = [env["LOCALAPPDATA"], env["PROGRAMFILES"], env["PROGRAMFILES(X86)"]];
    return windows.flatMap((path) => folders.flatMap((folder) => (folder ? win32.join(folder, path) : [])));
  }
  return linux.split(" ");
}

export async function findBrowser(kind: BrowserKind, chosen?: string): Promise<string> {
  for (const candidate of chosen ? [chosen] : candidatesFor(kind, process.platform, process.env)) {
    const path = await which(candidate, { nothrow: true });
    if (path) return path;
  }
  const problem = chosen ? `${chosen} is not an executable` : `no ${INSTALLS[kind].title} was found`;
  throw new Failure("no_browser", `${problem}. Install one, or set TABWIRE_BROWSER to the browser's executable`);
}
