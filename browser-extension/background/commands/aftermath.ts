import browser from "webextension-polyfill";
import { disarm } from "../../../src/protocol/notation";
import { within } from "../../../src/protocol/timing";
import { clip, quote } from "../../../src/protocol/wording";
import type { Aftermath, Problem } from "../../shared/main-world";
import { maskFields, maskUrls } from "../../../src/protocol/secrets";
import { consent, shownUrl } from "../consent";
import { describeDownload, findDownload } from "../downloads";
import { TOP } from "../journeys";
import { groups } from "../groups";
import { openBlockedPopup, type Popup } from "../popups";
import { hasFailed, shortUrl } from "../records/network";
import { placeOf } from "../records/sources";
import { AFTERGLOW_MS, type Tab } from "../tab";
import type { Task } from "../task";

const SHOWN_PROBLEMS = 6;
const POPUP_MS = 1000;

/** A page blames the script that it asked for, where the browser knows which of its imports failed. */
function withFailedCode({ tab }: Task, problems: Problem[], since: number): Problem[] {
  const isBlamed = ({ text }: Problem): boolean => /^GET \S+ failed to load$/.test(text);
  const failed = problems.some(isBlamed)
    ? tab.network
        .since(since)
        .filter((each) => each.type === "script" && hasFailed(each) && consent.allows(tab.group, each.documentUrl))
    : [];
  if (failed.length === 0) return problems;
  const named = failed.map(({ url, status, failure }) => ({
    text: disarm(`GET ${shortUrl(url, tab.url)} ${status ?? `failed (${failure})`}`),
    stack: "",
  }));
  const isScript = ({ text }: Problem): boolean =>
    tab.network.since(since).some(({ type, url }) => type === "script" && url.endsWith(text.split(" ")[1] ?? ""));
  return [...named, ...problems.filter((problem) => !isBlamed(problem) || !isScript(problem))];
}

/** Errors and failed requests as lines of page content, each with its source line, and with repeats folded. */
export async function problemLines(task: Task, aftermaths: Aftermath[], since: number): Promise<string[]> {
  const folds = [
    ...Map.groupBy(
      withFailedCode(
        task,
        aftermaths.flatMap(({ problems }) => problems),
        since,
      ),
      ({ text }) => text,
    ),
  ];
  const lines = folds.slice(0, SHOWN_PROBLEMS).map(async ([problem, repeats]) => {
    const [site] = await task.tab.maps.ownSitesOf(repeats[0]?.stack ?? "");
    const text = maskFields(maskUrls(problem));
    const notes = [site && placeOf(site), repeats.length > 1 && `${repeats.length} times`].filter(Boolean);
    // A request's status comes last.
    return `! ${text.length > 240 ? `${clip(text, 200)}${text.slice(-40)}` : text}${notes.map((note) => ` (${note})`).join("")}`;
  });
  const rest = folds.length - lines.length;
  return [...(await task.guard(Promise.all(lines))), ...(rest > 0 ? [`! (${rest} more; see browser_console)`] : [])];
}

async function parsed(tabId: number): Promise<void> {
  await (await groups.tab(tabId)?.frames.get(TOP))?.call("awaitParsed", POPUP_MS);
}

async function describePopup(task: Task, popup: Popup, since: number): Promise<string> {
  const tabId = await task.guard(within(POPUP_MS, popup.joined));
  const journey = groups.tab(tabId ?? -1)?.journeys.top;
  // A tab that was opened blank may have been sent to a file since.
  const wanted = (): string => journey?.abandoned?.url ?? journey?.pending ?? popup.url;
  for (const startedAt = Date.now(); ; await task.sleep(15)) {
    if (tabId === undefined) break;
    const tab = await browser.tabs.get(tabId).catch(() => undefined);
    if (!tab) break;
    const url = tab.pendingUrl ?? tab.url ?? "";
    const hasArrived = tab.pendingUrl === undefined && url.startsWith("http");
    if (!hasArrived && (await findDownload(wanted(), since))) {
      // Firefox leaves a tab that an extension opened for a file empty. Any other closes by itself.
      await browser.tabs.remove(tabId).catch(() => {});
      break;
    }
    if (hasArrived && consent.allows(task.tab.group, url))
      await task.guard(within(POPUP_MS, parsed(tabId)).catch(() => {}));
    if (hasArrived || Date.now() - startedAt > POPUP_MS) {
      task.gestures.push({ do: "popup", tabId });
      const dialog = groups.tab(tabId)?.openDialog;
      return `opened tab ${tabId} in the group: ${shownUrl(task.tab.group, url)}; pass tabId ${tabId} to use it${dialog ? `. There ${dialog.message}` : ""}`;
    }
  }
  return (await describeDownload(task, wanted(), since)) ?? "a new tab opened and closed";
}

/** For a tab that has closed, and so can wait for nothing. */
export async function lastPopups({ popups, blockedPopups, group }: Tab): Promise<string[]> {
  const ids = await Promise.all(popups.splice(0).map(({ joined }) => within(POPUP_MS, joined)));
  return [
    ...ids.flatMap((tabId) => (tabId === undefined ? [] : `it had opened tab ${tabId}; pass tabId ${tabId} to use it`)),
    ...blockedPopups.map((url) => `it had asked for a new tab at ${shownUrl(group, url)}; browser_open that`),
  ];
}

/** A link can name a tab that is open already. */
function otherTabsSent({ tab: { group } }: Task, since: number): string[] {
  return group.tabIds.flatMap((tabId) => {
    const other = groups.tab(tabId);
    // A tab with a command of its own since then, this one among them, tells its own news.
    if (!other || other.drivenUntil > since + AFTERGLOW_MS || other.journeys.top.startedAt < since) return [];
    const url = shownUrl(group, other.journeys.top.pending ?? other.url ?? "");
    return `tab ${tabId} went to ${url}; pass tabId ${tabId} to use it`;
  });
}

/** What an action caused outside the page's content: dialogs, choosers, new tabs and downloads. */
export async function sideEffects(
  task: Task,
  aftermaths: Aftermath[],
  downloads: string[],
  since: number,
): Promise<string[]> {
  const { tab } = task;
  const notes: (string | undefined)[] = tab.answering.tell(task.gestures);
  if (aftermaths.some(({ openedChooser }) => openedChooser)) notes.push("it asks for a file: use browser_upload on it");
  for (const url of tab.blockedPopups.splice(0)) await openBlockedPopup(task, url);
  if (tab.popups.length === 0 && aftermaths.some(({ lostPopup }) => lostPopup))
    notes.push("a tab that this page had opened is now closed, or cut off from it; see browser_tabs");
  if (tab.popups.length === 0) notes.push(...otherTabsSent(task, since));
  for (const popup of tab.popups.splice(0).slice(0, 5)) {
    const when = popup.openedAt < tab.drivenSince ? "before this call, " : "";
    notes.push(when + (await describePopup(task, popup, since)));
  }
  for (const url of new Set(downloads.slice(0, 5))) {
    const cause =
      tab.network.documentAt(url)?.status === 204
        ? "the server answered 204, No Content"
        : "the browser may have blocked it";
    const nothing = `the page asked for ${quote(url)}, but neither a page nor a download came of it; ${cause}`;
    notes.push((await describeDownload(task, url, since)) ?? nothing);
  }
  return notes.filter((note) => note !== undefined);
}

export function pendingNote(pending: string[]): string | false {
  const list = [...new Set(pending)].slice(0, 5);
  return list.length > 0 && `still pending: ${list.join(", ")}`;
}
