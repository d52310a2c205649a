import type { Protocol } from "devtools-protocol";
import { sleep } from "../../../src/protocol/timing";
import { mockBase64, mockType, type Route, ROUTED, routeFor } from "../routes";
import type { DebuggerSession } from "./debugger-session";
import type { DriverEvents } from "./driver";

type Paused = Protocol.Fetch.RequestPausedEvent;

/** Has the browser hold back the requests that consent or a route has a say in, and no others. */
export function holdRequests(
  session: DebuggerSession,
  { admits, routes }: DriverEvents,
  sessionId?: string,
): Promise<unknown> {
  const patterns: Protocol.Fetch.RequestPattern[] = [
    ...(admits && !sessionId ? [{ resourceType: "Document" as const }] : []),
    ...routes.map(({ pattern }) => ({ urlPattern: `*${pattern.replace(/[?\\]/g, "\\$&")}*` })),
  ];
  return patterns.length > 0
    ? session.send("Fetch.enable", { patterns }, sessionId)
    : session.send("Fetch.disable", undefined, sessionId);
}

function header({ request }: Paused, wanted: string): string | undefined {
  return Object.entries(request.headers).find(([name]) => name.toLowerCase() === wanted)?.[1];
}

function mockOf(route: Route, paused: Paused, isPreflight: boolean): Protocol.Fetch.FulfillRequestRequest {
  const headers = {
    "content-type": mockType(route),
    "cache-control": "no-store",
    "access-control-allow-origin": header(paused, "origin"),
    "access-control-allow-credentials": "true",
    "access-control-allow-methods": header(paused, "access-control-request-method"),
    "access-control-allow-headers": header(paused, "access-control-request-headers"),
  };
  return {
    requestId: paused.requestId,
    responseCode: isPreflight ? 204 : (route.status ?? 200),
    responseHeaders: Object.entries(headers).flatMap(([name, value]) => (value ? { name, value } : [])),
    body: isPreflight ? "" : mockBase64(route),
  };
}

export async function decide(
  session: DebuggerSession,
  events: DriverEvents,
  paused: Paused,
  isTop: boolean,
  sessionId?: string,
): Promise<unknown> {
  const { requestId, request, resourceType, networkId = "" } = paused;
  const fail = (errorReason: Protocol.Network.ErrorReason): Promise<unknown> =>
    session.send("Fetch.failRequest", { requestId, errorReason }, sessionId);
  const proceed = (): Promise<unknown> => session.send("Fetch.continueRequest", { requestId }, sessionId);
  const isPage = resourceType === "Document";
  // Aborting, unlike failing, leaves the tab on the page where it was.
  if (isPage && isTop && (await events.admits?.(request.url)) === false) return fail("Aborted");

  const intended = request.method === "OPTIONS" ? header(paused, "access-control-request-method") : undefined;
  const route = routeFor(events.routes, intended ?? request.method, request.url);
  if (!route) return proceed();
  // A mock must not put the agent's code into a page that it may not use.
  const page = isPage
    ? request.url
    : (await session.send("Page.getFrameTree", undefined, sessionId)).frameTree.frame.url;
  if (!events.allows(page)) return proceed();
  if (intended)
    return route.action === "mock"
      ? session.send("Fetch.fulfillRequest", mockOf(route, paused, true), sessionId)
      : proceed();
  route.hits++;
  Object.assign(events.network.find(networkId) ?? {}, { note: ROUTED[route.action] });
  await sleep(route.delayMs ?? 0);
  if (route.action === "mock") return session.send("Fetch.fulfillRequest", mockOf(route, paused, false), sessionId);
  return route.action === "delay" ? proceed() : fail(route.action === "fail" ? "ConnectionFailed" : "BlockedByClient");
}
