import { LEVELS, type LogBatch, LOGGED } from "../shared/main-world";
import { ask } from "./bridge";
import { tidy } from "./read/lines";

const GATHER_MS = 100;

export function takeLogs(): LogBatch {
  const { entries, dropped } = ask("takeLogs") ?? {};
  return {
    dropped: Number(dropped) || 0,
    entries: (Array.isArray(entries) ? entries.slice(-500) : []).map(({ level, text, stack, at, times }) => ({
      level: LEVELS.find((known) => known === level) ?? "log",
      text: tidy(String(text).slice(0, 2000)),
      stack: String(stack).slice(0, 4000),
      at: Number(at) || 0,
      times: Number(times) || 1,
    })),
  };
}

/** Passes the console on soon after each burst, and as the page leaves, so that it outlives the document. */
export function forwardLogs(send: (batch: LogBatch) => void, signal: AbortSignal): void {
  const flush = (): void => {
    const batch = signal.aborted ? undefined : takeLogs();
    if (batch?.entries.length) send(batch);
  };
  const flushSoon = (): void => void setTimeout(flush, GATHER_MS);
  addEventListener(LOGGED, flushSoon, { signal });
  addEventListener("pagehide", flush, { signal });
  window.navigation?.addEventListener("navigate", flush, { signal });
  flushSoon();
}
