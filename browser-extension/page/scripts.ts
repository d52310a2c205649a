import { Failure } from "../../src/protocol/failure";
import { SCRIPT_ENDED, type ScriptEnding, SUBJECT } from "../shared/main-world";
import type { Locator } from "../shared/page-api";
import { ask } from "./bridge";
import { lineage } from "./dom";
import { locate } from "./locate";
import { nameInFull } from "./refs";
import { nextTask } from "./time";

const MOST_SOURCE = 30_000_000;

/** Shows the main-world module an element. It cannot be shown one inside a closed shadow root. */
export function pointAt(element: Element): boolean {
  const isClosedOff = [...lineage(element)].some(
    ({ parentNode }) => parentNode instanceof ShadowRoot && parentNode.mode === "closed",
  );
  if (!isClosedOff) element.dispatchEvent(new Event(SUBJECT, { composed: true }));
  return !isClosedOff;
}

/** Readies the page for a script, and resolves when that has ended. */
export function awaitScript(nonce: string, locator: Locator | undefined): Promise<ScriptEnding> {
  const element = locator && locate(locator);
  if (element && !pointAt(element))
    throw new Failure("unsupported", `${nameInFull(element)} is in a closed shadow root, out of any script's reach`);
  if (!ask("expectScript", nonce))
    throw new Failure(
      "unsupported",
      "scripts do not run in this page; a site setting or a sandbox blocks JavaScript. Allow it, and reload",
    );
  return new Promise((resolve) => {
    const hear = (event: Event): void => {
      const ending: ScriptEnding = JSON.parse(event instanceof CustomEvent ? event.detail : "{}");
      if (ending.nonce !== nonce) return;
      removeEventListener(SCRIPT_ENDED, hear, true);
      resolve(ending);
    };
    addEventListener(SCRIPT_ENDED, hear, true);
  });
}

/** Firefox exempts a script that an extension loads from the page's CSP. Its element is gone before anything can look. */
function loadScript(source: string): Promise<void> {
  const script = document.createElementNS("http://www.w3.org/1999/xhtml", "script");
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript;charset=utf-8" }));
  return new Promise<void>((resolve, reject) => {
    script.addEventListener("load", () => resolve());
    script.addEventListener("error", () =>
      reject(new Failure("unsupported", "this page lets no script be added; use a Chromium tab")),
    );
    script.setAttribute("src", url);
    document.documentElement.append(script);
    script.remove();
  }).finally(() => URL.revokeObjectURL(url));
}

/** A navigation stops whatever is loading as it begins. The nonce lets the code run only once. */
export function addScript(source: string): Promise<void> {
  return loadScript(source).catch(() => nextTask().then(() => loadScript(source)));
}

/** A script of the page's, or its source map. A stack can name any URL, so this asks only as the page could. */
export async function fetchSource(url: string): Promise<{ text: string; mapUrl: string | null } | null> {
  // In Firefox a content script's own `fetch` has the extension's privileges.
  const page: { fetch: typeof fetch } = Reflect.get(globalThis, "content") ?? globalThis;
  const response = await page.fetch(url, { signal: AbortSignal.timeout(5000) }).catch(() => undefined);
  const text = response?.ok ? await response.text() : undefined;
  return text === undefined || text.length > MOST_SOURCE
    ? null
    : { text, mapUrl: response?.headers.get("sourcemap") ?? null };
}
