import { Failure } from "../../src/protocol/failure";
import { BLANK, isLoopback } from "../../src/protocol/urls";
import { settings } from "./settings";

/** Throws unless an agent may be on this page. It is checked before going somewhere, and again wherever a tab ends up. */
export function checkSite(address: string): void {
  if (address === BLANK || address.startsWith(`${BLANK}#`) || address === "") return;
  const url = new URL(address.replace(/^blob:(?=http)/, ""));
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new Failure(
      "forbidden_url",
      `the tab is on a ${url.protocol} page, which agents may not use; browser_navigate elsewhere`,
    );
  }
  if (isLoopback(url.hostname) && Number(url.port || 80) === settings.pairing?.port) {
    throw new Failure(
      "forbidden_url",
      "that is Tabwire's own port, which agents may not open; use the port of your app",
    );
  }
}
