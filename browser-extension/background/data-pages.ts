import browser from "webextension-polyfill";
import { headersOf, shownType } from "./drivers/web-requests";
import { groups } from "./groups";

const DATA_TYPE = /^\s*(?:application|text)\/(?!xhtml)(?:[\w.-]+\+)?(?:json|xml)\s*(?:;|$)/i;

function relabel({
  tabId,
  responseHeaders = [],
}: browser.WebRequest.OnHeadersReceivedDetailsType): browser.WebRequest.BlockingResponse {
  const type = groups.tab(tabId)?.isRunningCommand ? shownType(headersOf(responseHeaders)) : "";
  if (!DATA_TYPE.test(type)) return {};
  const value = `text/plain; ${/charset=[^;]+/i.exec(type)?.[0] ?? "charset=utf-8"}`;
  return {
    responseHeaders: responseHeaders.map((each) => (/^content-type$/i.test(each.name) ? { ...each, value } : each)),
  };
}

/** Firefox shows JSON and XML in viewers that no extension can read, so those that an agent opens come as text. */
export function showDataAsText(): void {
  const pages: browser.WebRequest.RequestFilter = { urls: ["<all_urls>"], types: ["main_frame"] };
  browser.webRequest.onHeadersReceived.addListener(relabel, pages, ["blocking", "responseHeaders"]);
}
