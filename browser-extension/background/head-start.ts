import browser from "webextension-polyfill";
import { within } from "../../src/protocol/timing";
import { headersOf, shownType } from "./drivers/web-requests";
import { groups } from "./groups";
import type { Tab } from "./tab";

const HOLD_MS = 1000;

/** The type of what a response will show, if anything. */
function typeToShow({ statusCode, responseHeaders }: browser.WebRequest.OnHeadersReceivedDetailsType): string {
  const headers = headersOf(responseHeaders);
  const hasBody = statusCode !== 204 && (statusCode < 300 || statusCode >= 400 || !headers["location"]);
  return hasBody ? shownType(headers) : "";
}

/** The page's first script may show a dialog, so the engine must know by then what to do with one. */
async function prepare(tab: Tab, frameId: number): Promise<void> {
  if (await tab.frames.nextMainWorld(frameId)) await tab.answering.updateIn(await tab.frames.get(frameId));
}

function holdBody(response: browser.WebRequest.OnHeadersReceivedDetailsType): undefined {
  const [tab, type] = [groups.tab(response.tabId), typeToShow(response)];
  if (tab) tab.journeys.of(response.frameId).isAnswered = type !== "";
  if (!tab?.isFollowed || !/^\s*text\/html/i.test(type)) return;
  const filter = browser.webRequest.filterResponseData(response.requestId);
  const held: ArrayBuffer[] = [];
  const injected = within(
    HOLD_MS,
    prepare(tab, response.frameId).catch(() => {}),
  );
  const started = new Promise((resolve) => (filter.onstart = resolve));
  filter.ondata = ({ data }) => held.push(data);
  void Promise.all([injected, started]).then(() => {
    if (filter.status === "failed") return;
    for (const data of held) filter.write(data);
    filter.disconnect();
  });
}

/**
 * The main-world module must run before a page's own scripts. A registered script would, but in every tab at that
 * address. So Firefox holds a page's bytes back until the module has been injected into its still empty document.
 */
export function giveHeadStart(): void {
  const pages: browser.WebRequest.RequestFilter = { urls: ["<all_urls>"], types: ["main_frame", "sub_frame"] };
  browser.webRequest.onHeadersReceived.addListener(holdBody, pages, ["blocking", "responseHeaders"]);
}
