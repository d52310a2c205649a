import browser from "webextension-polyfill";
import { attention } from "./attention";
import { consent } from "./consent";
import { showDataAsText } from "./data-pages";
import { endNavigationsAtDownloads } from "./downloads";
import { listenToDebugger } from "./drivers/debugger-session";
import { IS_FIREFOX } from "./environment";
import { TOP } from "./journeys";
import { groups } from "./groups";
import { giveHeadStart } from "./head-start";
import { inquiries } from "./human/inquiries";
import { isRecentPopup, notePopup } from "./popups";
import { recordGroups } from "./restore";
import { titles } from "./titles";

/** The errors, in Chromium and Firefox, of a navigation that ends without a page. */
const ABANDONED = /ERR_ABORTED|2147500036|2152398850|2153578528|NS_BINDING_ABORTED|NS_ERROR_ABORT/;

/** Those of a page that has come in part, and stays in its tab. */
const CUT_SHORT = /CONTENT_LENGTH_MISMATCH|INCOMPLETE_CHUNKED_ENCODING|2152398924/;

function endQuestion(tabId: number, frameId: number, url: string): void {
  if (frameId === TOP && !groups.tab(tabId)?.journeys.isRepeat(TOP, url)) inquiries.open.get(tabId)?.end("navigated");
}

const FIREFOX_ERRORS: Record<string, string> = {
  2152398861: "NS_ERROR_CONNECTION_REFUSED",
  2152398862: "NS_ERROR_NET_TIMEOUT",
  2152398866: "NS_ERROR_UNKNOWN_PROTOCOL",
  2152398868: "NS_ERROR_NET_RESET",
  2152398878: "NS_ERROR_UNKNOWN_HOST",
  2152398918: "NS_ERROR_DOCUMENT_NOT_CACHED",
};

/** Listeners must be added at once to wake the worker, but run only when `loaded`, and in order. */
export function listenToBrowser(loaded: Promise<unknown>): void {
  const later =
    <Args extends unknown[]>(handle: (...args: Args) => unknown) =>
    (...args: Args): void =>
      void loaded.then(() => handle(...args)).catch(console.warn);
  const { webNavigation, tabs, windows } = browser;
  listenToDebugger();
  // Firefox can hold a request back while the user is asked. On Chromium the debugger does that.
  if (IS_FIREFOX) {
    const hold = async ({ tabId, url }: { tabId: number; url: string }) => ({
      cancel: (await groups.tab(tabId)?.admits(url)) === false,
    });
    browser.webRequest.onBeforeRequest.addListener(hold, { urls: ["<all_urls>"], types: ["main_frame"] }, ["blocking"]);
    giveHeadStart();
    showDataAsText();
    endNavigationsAtDownloads();
  }

  webNavigation.onBeforeNavigate.addListener(
    later(({ tabId, frameId, url, parentFrameId }) => {
      const tab = groups.tab(tabId);
      if (frameId !== TOP) tab?.frames.noteChild(frameId, parentFrameId);
      tab?.journeys.noteStart(frameId, url);
    }),
  );
  webNavigation.onCommitted.addListener(
    later(({ tabId, frameId, url, transitionQualifiers }) => {
      endQuestion(tabId, frameId, url);
      const tab = groups.tab(tabId);
      if (!tab) return;
      tab.journeys.noteArrival(frameId, url, { isRedirected: transitionQualifiers.includes("server_redirect") });
      if (transitionQualifiers.includes("forward_back")) tab.frames.noteRestored();
      if (frameId === TOP) tab.noteNewPage();
      // The sooner the engine is in, the less of the page's start it misses.
      const isWanted = tab.isFollowed && (frameId === TOP || tab.frames.injectsMainWorld);
      if (isWanted && url.startsWith("http")) tab.frames.get(frameId).catch(() => {});
    }),
  );
  webNavigation.onErrorOccurred.addListener(
    later((details) => {
      const error = "error" in details ? String(details.error) : "";
      const journeys = groups.tab(details.tabId)?.journeys;
      if (ABANDONED.test(error)) return journeys?.noteAbandoned(details.frameId, details.url);
      if (CUT_SHORT.test(error) && journeys?.of(details.frameId).pending === undefined) {
        if (details.frameId === TOP)
          groups.tab(details.tabId)?.news.push("The server broke off before the page's end.");
        return;
      }
      // In Chromium an error page has no commit of its own.
      endQuestion(details.tabId, details.frameId, details.url);
      journeys?.noteFailure(details.frameId, details.url, FIREFOX_ERRORS[error.replace(/\D/g, "")] ?? error);
    }),
  );
  for (const event of [webNavigation.onHistoryStateUpdated, webNavigation.onReferenceFragmentUpdated]) {
    event.addListener(
      later(({ tabId, frameId, url }: { tabId: number; frameId: number; url: string }) =>
        groups.tab(tabId)?.journeys.noteShift(frameId, url),
      ),
    );
  }
  webNavigation.onCreatedNavigationTarget.addListener(
    later(({ sourceTabId, tabId, url }) => notePopup(sourceTabId, tabId, url)),
  );

  tabs.onRemoved.addListener(
    later((tabId) => {
      inquiries.open.get(tabId)?.end("navigated");
      groups.drop(tabId, "closed");
    }),
  );
  tabs.onUpdated.addListener(
    later(async (tabId, change, tab) => {
      if (change.discarded) groups.tab(tabId)?.noteCrash();
      if (change.url && groups.tab(tabId)) recordGroups();
      if ((change.url ?? change.title) && groups.tab(tabId)) titles.refresh(groups.ownership);
      const joined = "groupId" in change ? await groups.noteRegrouped(tabId) : undefined;
      // `window.open("")` navigates nowhere, and shows only as a tab that appears in the group during an action.
      const opener = joined?.tabIds.find((id) => groups.tab(id)?.isRunningCommand);
      if (opener !== undefined) notePopup(opener, tabId, tab.pendingUrl ?? tab.url ?? "");
      else if (joined && !isRecentPopup(tabId)) await consent.grantShared(joined, tab.url ?? "");
    }),
  );
  browser.tabGroups.onRemoved.addListener(later(({ id }) => groups.noteNativeRemoved(id)));
  tabs.onReplaced.addListener(later((newId, oldId) => groups.replace(oldId, newId)));
  tabs.onActivated.addListener(later(({ windowId, tabId }) => attention.noteActivated(windowId, tabId)));
  windows.onFocusChanged.addListener(later((windowId) => attention.noteFocused(windowId)));
  for (const event of [tabs.onActivated, windows.onFocusChanged])
    event.addListener(
      later(() =>
        groups.ownership.groups.forEach(({ tabIds }) => tabIds.forEach((id) => groups.tab(id)?.answering.update())),
      ),
    );
  windows.onRemoved.addListener(later((windowId) => attention.noteWindowClosed(windowId)));
}
