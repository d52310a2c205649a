import browser from "webextension-polyfill";
import { quote } from "../../src/protocol/wording";
import { groups } from "./groups";
import type { Task } from "./task";

const START_MS = 500;
const FINISH_MS = 3000;
const POLL_MS = 25;
const KEPT_REDIRECTS = 50;

type Download = browser.Downloads.DownloadItem;

/** Firefox knows a download only by the URL at which its redirects ended. */
const redirects: { url: string; redirectUrl: string }[] = [];

function comesFrom(item: Download, address: string): boolean {
  const hops = [address.split("#")[0], address];
  for (const { url, redirectUrl } of redirects) if (hops.includes(url)) hops.push(redirectUrl);
  return hops.some(
    (hop) => item.url.slice(0, 500) === hop?.slice(0, 500) || ("finalUrl" in item && item.finalUrl === hop),
  );
}

/** Firefox reports no end for a navigation that turns into a download, so the download has to stand for it. */
export function endNavigationsAtDownloads(): void {
  browser.webRequest.onBeforeRedirect.addListener(
    ({ url, redirectUrl }) => {
      if (redirects.push({ url, redirectUrl }) > KEPT_REDIRECTS) redirects.shift();
    },
    { urls: ["<all_urls>"], types: ["main_frame", "sub_frame"] },
  );
  browser.downloads.onCreated.addListener((item) => {
    for (const tabId of groups.ownership.groups.flatMap(({ tabIds }) => tabIds))
      groups.tab(tabId)?.journeys.abandonWhere((url) => comesFrom(item, url));
  });
}

/** Downloads carry no tab, so one is matched by its URL and time. The user's other downloads are never reported. */
export async function findDownload(url: string, since: number): Promise<Download | undefined> {
  const startedAfter = new Date(since - 1000).toISOString();
  const recent = await browser.downloads.search({ startedAfter, orderBy: ["-startTime"], limit: 20 });
  return recent.find((item) => Date.parse(item.startTime) >= since - 5 && comesFrom(item, url));
}

export async function describeDownload(task: Task, url: string, since: number): Promise<string | undefined> {
  for (const waitingSince = Date.now(); ; await task.sleep(POLL_MS)) {
    const item = await findDownload(url, since);
    const waited = Date.now() - waitingSince;
    if (!item && waited > START_MS) return undefined;
    if (!item || (item.state === "in_progress" && waited < FINISH_MS)) continue;
    const name = quote(item.filename.split(/[\\/]/).at(-1) || url, 200);
    if (item.state === "interrupted") return `the download of ${name} failed (${item.error})`;
    if (!item.filename) return `a download of ${name} is waiting for the user to choose where to save it`;
    return `${item.state === "complete" ? "downloaded" : "still downloading"} ${name} to ${quote(item.filename, 500)}`;
  }
}
