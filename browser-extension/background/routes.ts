import type { Params } from "../../src/protocol/commands";
import { matchesUrl } from "../../src/protocol/urls";

export type Route = Omit<Params<"route">, "group" | "tabId" | "action" | "pattern"> & {
  pattern: string;
  action: "mock" | "delay" | "fail" | "block";
  hits: number;
};

/** The latest route that applies. */
export function routeFor(routes: Route[], method: string, url: string): Route | undefined {
  return routes.findLast(
    (route) => matchesUrl(url, route.pattern) && (route.method?.toUpperCase() ?? method) === method,
  );
}

export function mockType({ contentType, body = "" }: Route): string {
  return (
    contentType ??
    `${/^\s*[[{]/.test(body) ? "application/json" : /^\s*</.test(body) ? "text/html" : "text/plain"}; charset=utf-8`
  );
}

export function mockBase64({ body = "" }: Route): string {
  return btoa(Array.from(new TextEncoder().encode(body), (byte) => String.fromCharCode(byte)).join(""));
}

export const ROUTED = { mock: "mocked", delay: "delayed", fail: "failed by a route", block: "blocked by a route" };
