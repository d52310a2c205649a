import { Failure } from "../../../src/protocol/failure";
import { Changes } from "../../../src/protocol/timing";
import { nextTask } from "../time";
import { subject } from "./subject";

/** Whether DOMContentLoaded has come, which follows deferred scripts and modules. Unknown if the engine came too late. */
let isContentLoaded: boolean | undefined;

export function watchParsing(): void {
  if (document.readyState !== "loading") return;
  isContentLoaded = false;
  addEventListener("DOMContentLoaded", ({ isTrusted }) => (isContentLoaded ||= isTrusted), true);
}

/**
 * Only a last resort. In Firefox the page after an error page has that one's times, and a time that has yet to come
 * may be rounded up from 0, though always to the same as the others.
 */
function isContentLoadedByTiming(): boolean {
  const [entry] = performance.getEntriesByType("navigation");
  return entry instanceof PerformanceNavigationTiming && entry.domContentLoadedEventStart > entry.loadEventEnd;
}

function isStyled(): boolean {
  const links = [...document.querySelectorAll<HTMLLinkElement>("link[rel=stylesheet][href]")];
  return links.every((link) => link.sheet !== null || link.disabled || !matchMedia(link.media).matches);
}

function isParsed(): boolean {
  return document.readyState === "complete" || ((isContentLoaded ?? isContentLoadedByTiming()) && isStyled());
}

export async function awaitParsed(ms: number): Promise<boolean> {
  const listening = new AbortController();
  const progress = new Changes();
  for (const type of ["DOMContentLoaded", "readystatechange", "load", "error"]) {
    document.addEventListener(type, () => void nextTask().then(() => progress.notify()), {
      signal: listening.signal,
      capture: true,
    });
  }
  await progress.until(isParsed, ms);
  listening.abort();
  return isParsed();
}

/** A call can come before the parser has made the root element, or after a script has removed it. */
export async function withRoot(call: () => unknown, expiresAt: number): Promise<unknown> {
  const { aborts } = subject;
  try {
    return await call();
  } catch (error) {
    if (document.documentElement || error instanceof Failure) throw error;
    await awaitParsed(expiresAt - Date.now());
    if (document.documentElement && subject.aborts === aborts && Date.now() < expiresAt) return call();
    throw new Failure("unreadable", "the page's document is empty, without even a root element; browser_reload it");
  }
}
