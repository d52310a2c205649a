import browser from "webextension-polyfill";
import { quote } from "../../src/protocol/wording";
import type { Task } from "./task";

const START_MS = 500;
const FINISH_MS = 3000;
const POLL_MS = 25;

/** Downloads carry no tab, so one is matched by its URL and time. The user's other downloads are never reported. */
export async function describeDownload(task: Task, url: string, since: number): Promise<string | undefined> {
  const startedAfter = new Date(since - 1000).toISOString();
  for (const waitingSince = Date.now(); ; await task.sleep(POLL_MS)) {
    const recent = await browser.downloads.search({ startedAfter, orderBy: ["-startTime"], limit: 20 });
    const isMeant = (item: browser.Downloads.DownloadItem): boolean =>
      Date.parse(item.startTime) >= since - 5 &&
      (item.url.slice(0, 500) === url.slice(0, 500) || ("finalUrl" in item && item.finalUrl === url));
    const item = recent.find(isMeant);
    const waited = Date.now() - waitingSince;
    if (!item && waited > START_MS) return undefined;
    if (!item || (item.state === "in_progress" && waited < FINISH_MS)) continue;
    const name = quote(item.filename.split(/[\\/]/).at(-1) || url, 200);
    if (item.state === "interrupted") return `the download of ${name} failed (${item.error})`;
    if (!item.filename) return `a download of ${name} is waiting for the user to choose where to save it`;
    return `${item.state === "complete" ? "downloaded" : "still downloading"} ${name} to ${quote(item.filename, 500)}`;
  }
}
