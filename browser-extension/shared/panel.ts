import browser from "webextension-polyfill";

/** Both browsers open it only during a click or a shortcut, so nothing may be awaited before this. */
export function openPanel(windowId: number): Promise<void> {
  return browser.sidebarAction ? browser.sidebarAction.open() : chrome.sidePanel.open({ windowId });
}
