import type { Protocol } from "devtools-protocol";
import type { Headers, NetworkLog } from "../records/network";
import type { DebuggerSession, EventHandlers } from "./debugger-session";

const KEPT = { maxTotalBufferSize: 30_000_000, maxResourceBufferSize: 3_000_000, maxPostDataSize: 1 };
const NOT_KEPT = { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 1 };

export function enableNetwork(session: DebuggerSession, log: NetworkLog, sessionId?: string): Promise<unknown> {
  return session.send("Network.enable", log.keepsDetails ? KEPT : NOT_KEPT, sessionId);
}

function reasonOf({
  errorText,
  blockedReason,
  corsErrorStatus,
  canceled,
}: Protocol.Network.LoadingFailedEvent): string {
  if (corsErrorStatus) return `CORS: ${corsErrorStatus.corsError}`;
  return blockedReason && blockedReason !== "inspector"
    ? `blocked: ${blockedReason}`
    : canceled
      ? "cancelled"
      : errorText;
}

/** Fills a tab's network log from the debugger's events. */
export function networkHandlers(
  log: NetworkLog,
  session: () => DebuggerSession,
  isTop: (frameId?: string) => boolean,
): EventHandlers {
  /** The headers as they went over the wire can come before or after the event that they belong to. */
  const early = new Map<string, Headers>();
  const addHeaders = (key: string, side: "requestHeaders" | "responseHeaders", headers: Headers): void => {
    const exchange = log.keepsDetails ? log.find(key) : undefined;
    const lowered = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
    if (exchange) exchange[side] = { ...exchange[side], ...Object.fromEntries(lowered) };
  };
  return {
    "Network.requestWillBeSent"(
      { requestId, type = "Other", request, documentURL, redirectResponse, frameId },
      sessionId,
    ) {
      if (redirectResponse) log.end(requestId, { status: redirectResponse.status, responseBody: undefined });
      const exchange = log.begin(requestId, {
        method: request.method,
        url: request.url,
        type: type === "XHR" ? "fetch" : type.toLowerCase(),
        // A blank frame belongs to the site around it, which is the page's own unless it has a session to itself.
        documentUrl: documentURL.startsWith("about:")
          ? (request.headers["Referer"] ?? (sessionId ? "unknown:" : (log.topUrl ?? request.url)))
          : documentURL,
        isTopPage: type === "Document" && !redirectResponse && isTop(frameId),
      });
      if (!exchange || !log.keepsDetails) return;
      addHeaders(requestId, "requestHeaders", { ...request.headers, ...early.get(requestId) });
      early.delete(requestId);
      if (request.hasPostData)
        exchange.requestBody = async () =>
          (await session().send("Network.getRequestPostData", { requestId }, sessionId)).postData;
      exchange.responseBody = async () => {
        const { body, base64Encoded } = await session().send("Network.getResponseBody", { requestId }, sessionId);
        return base64Encoded ? undefined : body;
      };
    },
    "Network.requestWillBeSentExtraInfo"({ requestId, headers }) {
      if (early.size > 100) early.clear();
      if (log.find(requestId)) addHeaders(requestId, "requestHeaders", headers);
      else if (log.keepsDetails) early.set(requestId, headers);
    },
    "Network.responseReceivedExtraInfo": ({ requestId, headers }) => addHeaders(requestId, "responseHeaders", headers),
    "Network.responseReceived"({ requestId, response }) {
      Object.assign(log.find(requestId) ?? {}, { status: response.status });
      addHeaders(requestId, "responseHeaders", response.headers);
    },
    "Network.loadingFinished": ({ requestId, encodedDataLength }) => log.end(requestId, { bytes: encodedDataLength }),
    "Network.loadingFailed"(event) {
      // A page that has its answer often leaves the body unread.
      const isUnread = event.canceled && log.find(event.requestId)?.status !== undefined;
      log.end(event.requestId, isUnread ? {} : { failure: reasonOf(event) });
    },
    "Network.webSocketCreated": ({ requestId, url, initiator }) =>
      void log.begin(requestId, {
        method: "GET",
        url,
        type: "websocket",
        documentUrl: initiator?.url ?? url.replace(/^ws/, "http"),
      }),
    "Network.webSocketHandshakeResponseReceived": ({ requestId, response }) =>
      log.end(requestId, { status: response.status }),
    // The browser often withholds the reason.
    "Network.webSocketFrameError": ({ requestId, errorMessage }) =>
      log.end(requestId, { failure: errorMessage || "no connection" }),
  };
}
