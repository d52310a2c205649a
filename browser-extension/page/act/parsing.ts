import { Changes } from "../../../src/protocol/timing";
import { nextTask } from "../time";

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
