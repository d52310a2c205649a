import browser from "webextension-polyfill";
import { randomHex } from "../../src/protocol/keys";
import { MAIN_WORLD_FILE } from "./environment";

const LINGER_MS = 2000;

const registered = new Map<string, Promise<void>>();

/**
 * Without the debugger, only a registered script runs before a page's own, and a registration cannot name a tab. So
 * the main-world module is registered for just the address that a group's tab is loading, and only for a moment.
 */
export function hookEarly(address: string): Promise<void> {
  if (!address.startsWith("http")) return Promise.resolve();
  const { protocol, hostname, pathname } = new URL(address);
  const pattern = `${protocol}//${hostname}${pathname}`;
  const known = registered.get(pattern);
  if (known) return known;
  const id = randomHex(8);
  const script = {
    id,
    matches: [pattern, `${pattern}?*`],
    js: [MAIN_WORLD_FILE],
    allFrames: true,
    persistAcrossSessions: false,
  };
  // If it fails, the module is still injected once the page has arrived.
  const registering = browser.scripting
    .registerContentScripts([{ ...script, runAt: "document_start", world: "MAIN" }])
    .catch(() => {});
  registered.set(pattern, registering);
  setTimeout(() => {
    registered.delete(pattern);
    browser.scripting.unregisterContentScripts({ ids: [id] }).catch(() => {});
  }, LINGER_MS);
  return registering;
}
