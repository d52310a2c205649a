import browser from "webextension-polyfill";
import { sleep } from "../../../src/protocol/timing";
import type { Exchange, Headers } from "../records/network";
import { mockBase64, mockType, ROUTED, routeFor } from "../routes";
import type { DriverEvents } from "./driver";

type Request = browser.WebRequest.OnBeforeRequestDetailsType & { frameAncestors?: { url: string }[] };

const TYPES: Record<string, string> = {
  main_frame: "document",
  sub_frame: "document",
  xmlhttprequest: "fetch",
  imageset: "image",
  beacon: "ping",
};
const MOST_BODY = 1_000_000;
const KEPT_BODIES = 30;

export function headersOf(list: browser.WebRequest.HttpHeaders = []): Headers {
  return Object.fromEntries(list.map(({ name, value = "" }) => [name.toLowerCase(), value]));
}

/** The type of a response that is to be shown. One that is to be saved has none. */
export function shownType(headers: Headers): string {
  return /attachment/i.test(headers["content-disposition"] ?? "") ? "" : (headers["content-type"] ?? "");
}

function sentBody({ requestBody }: Request): Blob | undefined {
  const fields = Object.entries(requestBody?.formData ?? {}).flatMap(([name, values]) =>
    [values].flat().map((value) => [name, value]),
  );
  const bytes = requestBody?.raw?.flatMap((part) =>
    part.bytes instanceof ArrayBuffer ? part.bytes.slice(0, MOST_BODY) : [],
  );
  return requestBody ? new Blob(bytes ?? [new URLSearchParams(fields).toString()]) : undefined;
}

function receivedBody(requestId: string): () => Promise<string> {
  const filter = browser.webRequest.filterResponseData(requestId);
  const parts: ArrayBuffer[] = [];
  let size = 0;
  filter.ondata = ({ data }) => {
    filter.write(data);
    parts.push(data);
    if ((size += data.byteLength) > MOST_BODY) filter.disconnect();
  };
  filter.onstop = () => filter.disconnect();
  return () => new Blob(parts).text();
}

/** Firefox's view of one tab's requests, which fills its network log and applies its routes. Returns how to stop. */
export function followWebRequests(tabId: number, events: DriverEvents): () => void {
  const { network: log, routes, allows } = events;
  const { webRequest } = browser;
  const filter = { urls: ["<all_urls>"], tabId };
  const corsOrigins = new WeakMap<Exchange, string>();
  const withBodies: Exchange[] = [];

  const keepBodies = (exchange: Exchange, request: Request): void => {
    const sent = sentBody(request);
    exchange.requestBody = sent && (() => sent.text());
    if (exchange.type === "fetch") exchange.responseBody = receivedBody(request.requestId);
    if (exchange.requestBody ?? exchange.responseBody) withBodies.push(exchange);
    for (const old of withBodies.splice(0, withBodies.length - KEPT_BODIES))
      old.requestBody = old.responseBody = undefined;
  };
  const start = async (request: Request): Promise<browser.WebRequest.BlockingResponse> => {
    const { requestId, method, url, type } = request;
    // A blank frame belongs to the site around it.
    const owners = [request.documentUrl, ...(request.frameAncestors ?? []).map((frame) => frame.url)];
    const documentUrl = type.endsWith("_frame") ? url : (owners.find((owner) => !owner?.startsWith("about:")) ?? url);
    const isTopPage = type === "main_frame" && !log.find(requestId);
    const exchange = log.begin(requestId, { method, url, type: TYPES[type] ?? type, documentUrl, isTopPage });
    const route = allows(documentUrl) ? routeFor(routes, method, url) : undefined;
    if (exchange && log.keepsDetails && (route?.action ?? "delay") === "delay") keepBodies(exchange, request);
    if (!route || !exchange) return {};
    route.hits++;
    exchange.note = ROUTED[route.action];
    await sleep(route.delayMs ?? 0);
    if (route.action !== "mock") return { cancel: route.action !== "delay" };
    return { redirectUrl: `data:${mockType(route).replaceAll(" ", "")};base64,${mockBase64(route)}` };
  };
  const send = ({ requestId, requestHeaders }: browser.WebRequest.OnSendHeadersDetailsType): void => {
    const [exchange, headers] = [log.find(requestId), headersOf(requestHeaders)];
    if (!exchange) return;
    if (log.keepsDetails) exchange.requestHeaders = headers;
    const { origin, "sec-fetch-mode": mode = exchange.method === "GET" ? "cors" : "" } = headers;
    if (mode === "cors" && origin && !exchange.url.startsWith(`${origin}/`) && exchange.type !== "websocket")
      corsOrigins.set(exchange, origin);
  };
  const answer = ({
    requestId,
    statusCode,
    responseHeaders,
  }: {
    requestId: string;
    statusCode: number;
    responseHeaders?: browser.WebRequest.HttpHeaders;
  }): void => {
    const [exchange, headers] = [log.find(requestId), headersOf(responseHeaders)];
    if (!exchange) return;
    exchange.status = statusCode || 200;
    if (log.keepsDetails) exchange.responseHeaders = headers;
    // Firefox reports a response that it withholds from the page as a success.
    const origin = corsOrigins.get(exchange);
    if (origin && statusCode !== 304 && ![origin, "*"].includes(headers["access-control-allow-origin"] ?? ""))
      exchange.failure = "CORS: no matching Access-Control-Allow-Origin";
  };
  const redirect = (response: browser.WebRequest.OnBeforeRedirectDetailsType): void => {
    answer(response);
    log.end(response.requestId, {});
  };
  const complete = ({ requestId, responseSize }: browser.WebRequest.OnCompletedDetailsType): void =>
    log.end(requestId, { bytes: responseSize });
  const fail = ({ requestId, error }: browser.WebRequest.OnErrorOccurredDetailsType): void =>
    log.end(requestId, { failure: error === "NS_ERROR_DOM_BAD_URI" ? `CORS: ${error}` : error });
  const signIn = ({ url }: { url: string }): undefined => void events.asksToSignIn(url);

  webRequest.onBeforeRequest.addListener(start, filter, ["blocking", "requestBody"]);
  webRequest.onSendHeaders.addListener(send, filter, ["requestHeaders"]);
  webRequest.onResponseStarted.addListener(answer, filter, ["responseHeaders"]);
  webRequest.onBeforeRedirect.addListener(redirect, filter, ["responseHeaders"]);
  webRequest.onCompleted.addListener(complete, filter);
  webRequest.onErrorOccurred.addListener(fail, filter);
  // Unless it is blocking, it does not hear of a prompt that is waiting.
  webRequest.onAuthRequired.addListener(signIn, { ...filter, types: ["main_frame"] }, ["blocking"]);
  return () => {
    webRequest.onAuthRequired.removeListener(signIn);
    webRequest.onBeforeRequest.removeListener(start);
    webRequest.onSendHeaders.removeListener(send);
    webRequest.onResponseStarted.removeListener(answer);
    webRequest.onBeforeRedirect.removeListener(redirect);
    webRequest.onCompleted.removeListener(complete);
    webRequest.onErrorOccurred.removeListener(fail);
  };
}
