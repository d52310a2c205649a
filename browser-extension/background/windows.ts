import browser from "webextension-polyfill";
import { Failure } from "../../src/protocol/failure";
import { BLANK } from "../../src/protocol/urls";
import { attention } from "./attention";
import { HEADLESS_VIEWPORT, IS_FIREFOX } from "./environment";
import type { Group } from "./ownership";
import { settings } from "./settings";

/** On a plain blank page Firefox puts the keyboard in the address bar, where the answer to a question would then go. */
const FIRST_PAGE = IS_FIREFOX ? `${BLANK}#` : BLANK;

/**
 * Firefox gives a hidden tab no frames and slow timers, and nothing can talk it out of that. So there each group gets
 * a window of its own behind the user's, in which the tab being driven is the active one.
 */
async function windowFor(group: Group): Promise<number | undefined> {
  if (group.nativeId !== undefined) return (await browser.tabGroups.get(group.nativeId)).windowId;
  const windows = IS_FIREFOX ? [] : await browser.windows.getAll({ windowTypes: ["normal"] });
  const usable = windows.filter(({ incognito }) => !incognito);
  return (usable.find(({ focused }) => focused) ?? usable.at(-1))?.id;
}

async function tabInNewWindow(): Promise<browser.Tabs.Tab | undefined> {
  const since = Date.now();
  const {
    id: windowId,
    tabs: [tab] = [],
    width = 0,
    height = 0,
  } = await browser.windows.create({ url: FIRST_PAGE, focused: false });
  if (windowId === undefined || tab?.id === undefined) return undefined;
  if (!settings.pairing?.headless) await attention.giveBack(tab.id, since);
  else if (tab.width && tab.height) {
    const size = {
      width: width + HEADLESS_VIEWPORT.width - tab.width,
      height: height + HEADLESS_VIEWPORT.height - tab.height,
    };
    await browser.windows.update(windowId, size);
  }
  return tab;
}

/** The tab starts blank: attaching after it has its URL would miss the page's first scripts. */
export async function createBlankTab(group: Group): Promise<number> {
  const windowId = await windowFor(group);
  const tab =
    windowId === undefined
      ? await tabInNewWindow()
      : await browser.tabs.create({ url: FIRST_PAGE, windowId, active: false });
  if (tab?.id === undefined) throw new Failure("internal", "the browser made no tab");
  return tab.id;
}

/**
 * Even headless, Chromium draws its tab strip, whose animations take frames from the page. Under the debugger a tab
 * runs as well in a minimised window. That is known only of Linux.
 */
export async function minimiseIfUnseen(tabId: number): Promise<void> {
  if (!settings.pairing?.headless || !navigator.userAgent.includes("Linux")) return;
  const { windowId, active } = await browser.tabs.get(tabId);
  if (windowId !== undefined && !active) await browser.windows.update(windowId, { state: "minimized" });
}

/** Makes a Firefox tab visible if that takes nothing from the user: its window is not in use, and shows only its group. */
export async function unhide(tabId: number, group: Group): Promise<void> {
  if (!IS_FIREFOX || attention.isInFront(tabId)) return;
  const { windowId = -1 } = await browser.tabs.get(tabId);
  const { focused, tabs = [] } = await browser.windows.get(windowId, { populate: true });
  const isUnused = settings.pairing?.headless || (!focused && tabs.every(({ id = -1 }) => group.tabIds.includes(id)));
  if (isUnused) await browser.tabs.update(tabId, { active: true });
}

export async function bringForward(tabId: number): Promise<void> {
  const { windowId } = await browser.tabs.update(tabId, { active: true });
  if (windowId !== undefined) await browser.windows.update(windowId, { focused: true });
}
