import { Failure } from "../../src/protocol/failure";
import { quote } from "../../src/protocol/wording";
import type { NetworkLog } from "./records/network";

export const SIGN_IN = "it wants a user name and password in the browser's own prompt, which only the user can answer";

const ADVICE: [RegExp, string][] = [
  [/REFUSED/, "is the server running on that port?"],
  [
    /INTERNET_DISCONNECTED|BLOCKED_BY_CLIENT/,
    "check the connection, and any browser_emulate or browser_route on this tab",
  ],
  [/NAME_NOT|UNKNOWN_HOST/, "check the host name"],
  [/SSL|CERT/, "check the certificate, or try http://"],
  [/AUTH_CREDENTIALS/, SIGN_IN],
  [/CACHE_MISS|NOT_CACHED/, "it was the answer to a form, and the browser kept no copy; browser_navigate elsewhere"],
  [/UNKNOWN_PROTOCOL/, "it is meant for another program; use browser_back"],
  [/RESPONSE_CODE/, "the server sent an error and no page"],
];

export function loadFailure(network: NetworkLog, url: string | undefined, error: string): Failure {
  const advice = ADVICE.find(([pattern]) => pattern.test(error))?.[1] ?? "check the URL and the server";
  const status = error.includes("RESPONSE_CODE") ? network.documentAt(url)?.status : undefined;
  const cause = status === undefined ? error : `HTTP ${status}`;
  return new Failure("navigation_failed", `${quote(url ?? "the page", 300)} did not load (${cause}); ${advice}`);
}
