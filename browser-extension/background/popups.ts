import browser from "webextension-polyfill";
import { limits } from "../../src/protocol/limits";
import { attention } from "./attention";
import { groups } from "./groups";
import { AFTERGLOW_MS, type Tab } from "./tab";
import type { Task } from "./task";

export interface Popup {
  /** What it was opened for. */
  url: string;
  openedAt: number;
  /** Its id once it is in the group, unless it closed first. */
  joined: Promise<number | undefined>;
}

const noted = new Set<number>();

export function isRecentPopup(tabId: number): boolean {
  return noted.has(tabId);
}

async function adopt(opener: Tab, popupId: number): Promise<number | undefined> {
  // When the user clicks a link in a group's tab, the new tab comes forward as usual.
  const isAgents = Date.now() < opener.drivenUntil;
  const adding = groups.add(
    opener.group,
    popupId,
    (tab) => (tab.drivenUntil = isAgents ? Date.now() + AFTERGLOW_MS : 0),
  );
  if (isAgents && opener.driver.kind === "cdp") adding.then((tab) => tab.attachAhead()).catch(() => {});
  await Promise.all([adding, isAgents && attention.giveBack(popupId, opener.drivenSince)]);
  return popupId;
}

/** A tab that a group's tab opens joins the group. The browser has already given it the focus, which is handed back. */
export function notePopup(openerId: number, popupId: number, url: string): void {
  const opener = groups.tab(openerId);
  if (!opener?.group.owner || opener.group.tabIds.length >= limits.tabsPerGroup) return;
  if (noted.has(popupId)) return;
  noted.add(popupId);
  setTimeout(() => noted.delete(popupId), AFTERGLOW_MS);
  opener.popups.push({ url, openedAt: Date.now(), joined: adopt(opener, popupId).catch(() => undefined) });
}

/** Opens a tab that the page wanted and the popup blocker stopped, because the click was synthetic. */
export async function openBlockedPopup(task: Task, url: string): Promise<void> {
  const opener = task.tab;
  if (!/^https?:\/\//.test(url) || opener.group.tabIds.length >= limits.tabsPerGroup) return;
  await task.checkSite(url);
  const { windowId } = await browser.tabs.get(opener.id);
  const { id } = await browser.tabs.create({ url, windowId, active: false });
  if (id !== undefined) notePopup(opener.id, id, url);
}
