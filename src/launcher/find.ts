import { homedir } from "node:os";
import { posix, win32 } from "node:path";
import which from "which";
import { Failure } from "../protocol/failure";

const LINUX_NAMES = [
  "google-chrome",
  "google-chrome-stable",
  "chromium",
  "chromium-browser",
  "microsoft-edge",
  "microsoft-edge-stable",
  "brave-browser",
  "brave",
];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
const WINDOWS_PATHS = [
  "Google/Chrome/Application/chrome.exe",
  "Chromium/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
  "BraveSoftware/Brave-Browser/Application/brave.exe",
];

/** Where Chrome, Chromium, Edge and Brave install themselves, in order of preference. */
export function chromiumCandidates(platform: NodeJS.Platform, env: NodeJS.ProcessEnv): string[] {
  if (platform === "darwin") {
    const folders = ["/Applications", posix.join(homedir(), "Applications")];
    return MAC_APPS.flatMap((app) => folders.map((folder) => `${folder}/${app}.app/Contents/MacOS/${app}`));
  }
  if (platform === "win32") {
    const folders = [env["LOCALAPPDATA"], env["PROGRAMFILES"], env["PROGRAMFILES(X86)"]];
    return WINDOWS_PATHS.flatMap((path) => folders.flatMap((folder) => (folder ? win32.join(folder, path) : [])));
  }
  return LINUX_NAMES;
}

export async function findChromium(chosen: string | undefined): Promise<string> {
  for (const candidate of chosen ? [chosen] : chromiumCandidates(process.platform, process.env)) {
    const path = await which(candidate, { nothrow: true });
    if (path) return path;
  }
  const problem = chosen ? `${chosen} is not an executable` : "Chrome, Chromium, Edge and Brave were not found";
  throw new Failure("no_browser", `${problem}. Install one, or set TABWIRE_BROWSER to the browser's executable`);
}
