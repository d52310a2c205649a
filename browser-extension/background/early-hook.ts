import browser from "webextension-polyfill";
import { randomHex } from "../../src/protocol/keys";
import { MAIN_WORLD_FILE } from "./environment";

const LINGER_MS = 2000;

const registered = new Map<string, { id: string; registering: Promise<void> }>();

function patternOf(address: string): string {
  const { protocol, hostname, pathname } = new URL(address);
  return `${protocol}//${hostname}${pathname}`;
}

/** Also called as soon as a tab outside the groups sets off for the address, so that it arrives after the hook has gone. */
export function unhook(address: string, id?: string): void {
  const hook = registered.size > 0 ? registered.get(patternOf(address)) : undefined;
  if (!hook || (id !== undefined && id !== hook.id)) return;
  registered.delete(patternOf(address));
  hook.registering.then(() => browser.scripting.unregisterContentScripts({ ids: [hook.id] })).catch(() => {});
}

/**
 * Without the debugger, only a registered script runs before a page's own, and a registration cannot name a tab. So
 * the main-world module is registered for just the address that a group's tab is loading, and only for a moment.
 */
export function hookEarly(address: string): Promise<void> {
  if (!address.startsWith("http")) return Promise.resolve();
  const pattern = patternOf(address);
  const known = registered.get(pattern);
  if (known) return known.registering;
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
  registered.set(pattern, { id, registering });
  setTimeout(() => unhook(address, id), LINGER_MS);
  return registering;
}
