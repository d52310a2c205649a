import { dropLeast, type Level, LEVELS, type LogBatch, type LogEntry, LOGGED } from "../../shared/main-world";
import { listen, patch } from "./patch";
import { print } from "./printing";
import { addProblem } from "./problems";

const MOST = 500;
const BOUNDS = { depth: 3, items: 20, length: 2000 };
const METHODS = ["error", "warn", "info", "log", "debug", "table", "dir", "trace"] as const;

let entries: LogEntry[] = [];
let dropped = 0;
/** A page's getter or proxy may log while it is being printed. */
let isPrinting = false;

export function takeLogs(): LogBatch {
  const batch = { entries, dropped };
  [entries, dropped] = [[], 0];
  return batch;
}

function printable(value: unknown): string {
  return typeof value === "string" ? value : print(value, BOUNDS);
}

function format([first, ...rest]: unknown[]): string {
  const fill = (mark: string): string => {
    if (rest.length === 0) return mark;
    const value = rest.shift();
    return mark === "%c" ? "" : printable(value);
  };
  const head = typeof first === "string" ? first.replace(/%[sdifoOc]/g, fill) : printable(first);
  return [head, ...rest.map(printable)].join(" ");
}

function record(level: Level, whole: string, stack: () => string): LogEntry {
  const text = whole.slice(0, BOUNDS.length);
  const last = entries.at(-1);
  if (last?.text === text && last.level === level) {
    last.times++;
    return last;
  }
  const entry = { level, text, stack: stack().slice(0, 4000), at: Date.now(), times: 1 };
  if (entries.push(entry) > MOST) dropped += dropLeast(entries)?.times ?? 0;
  if (entries.length === 1) dispatchEvent(new Event(LOGGED));
  return entry;
}

function stackOf(value: unknown): string {
  return value instanceof Error ? String(value.stack ?? "").replace(value.message, "") : "";
}

function log(level: Level, args: unknown[]): void {
  if (isPrinting) return;
  isPrinting = true;
  const origin = (): string => stackOf(args.find((arg) => arg instanceof Error)) || stackOf(new Error());
  try {
    const { text, stack } = record(level, format(args), origin);
    if (level === "error") addProblem(`console.error: ${text}`, stack);
  } catch {
    // Even `instanceof` throws on a revoked proxy, and the page's own call must go on.
    record(level, format(args), () => "");
  } finally {
    isPrinting = false;
  }
}

function fail(text: string, stack = ""): void {
  addProblem(text, record("error", text, () => stack).stack);
}

export function recordConsole(): void {
  for (const name of METHODS) {
    const level = LEVELS.find((known) => known === name) ?? "log";
    patch(console, name, (proceed, args) => {
      log(level, args);
      proceed(...args);
    });
  }
  patch(console, "assert", (proceed, args) => {
    if (!args[0]) log("error", ["Assertion failed:", ...args.slice(1)]);
    proceed(...args);
  });
  listen(window, "error", (event) => {
    const { target } = event;
    if (event instanceof ErrorEvent) {
      const thrown = stackOf(event.error);
      const stack = thrown.includes("http") ? thrown : `${event.filename}:${event.lineno}:${event.colno}`;
      fail(event.error instanceof Error ? printable(event.error) : event.message, stack);
    } else if (
      target instanceof HTMLScriptElement ||
      (target instanceof HTMLImageElement && target.getAttribute("src"))
    ) {
      fail(`GET ${target.src.replace(location.origin, "").slice(0, 300)} failed to load`);
    }
  });
  listen(window, "unhandledrejection", (event) => {
    if (event instanceof PromiseRejectionEvent)
      fail(`unhandled rejection: ${printable(event.reason)}`, stackOf(event.reason));
  });
  listen(window, "securitypolicyviolation", (event) => {
    if (!(event instanceof SecurityPolicyViolationEvent)) return;
    const verb = event.disposition === "enforce" ? "blocked" : "would block";
    const text = `Content Security Policy (${event.effectiveDirective}) ${verb} ${event.blockedURI}`;
    record("error", text, () => `${event.sourceFile}:${event.lineNumber}:${event.columnNumber}`);
  });
}
