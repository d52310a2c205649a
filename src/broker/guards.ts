import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";

export function sameSecret(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

/** Why a request may not even be looked at. The Host check stops DNS rebinding, the Origin check web pages. */
export function refusalOf({ headers: { host, origin } }: IncomingMessage, port: number): string | undefined {
  if (![`127.0.0.1:${port}`, `localhost:${port}`].includes(host?.toLowerCase() ?? "")) {
    return `Wrong Host. Use http://127.0.0.1:${port}.`;
  }
  if (origin !== undefined && !/^(?:chrome|moz)-extension:\/\/[\w-]+$/.test(origin)) {
    return "Web pages may not use Tabwire.";
  }
  return undefined;
}
