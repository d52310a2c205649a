import { listen, patch } from "./patch";

const MOST = 50;

export const problems: string[] = [];

export function addProblem(text: string): void {
  if (problems.length < MOST) problems.push(text.slice(0, 2000));
}

function printable(value: unknown): string {
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  try {
    return typeof value === "string" ? value : (JSON.stringify(value) ?? typeof value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}

function format([first, ...rest]: unknown[]): string {
  const head =
    typeof first === "string"
      ? first.replace(/%[sdifoOc]/g, (mark) => {
          if (rest.length === 0) return mark;
          const value = rest.shift();
          return mark === "%c" ? "" : printable(value);
        })
      : printable(first);
  return [head, ...rest.map(printable)].join(" ");
}

function shortUrl(url: string): string {
  return url.replace(location.origin, "");
}

export function collectProblems(): void {
  patch(console, "error", (proceed, args) => {
    if (problems.length < MOST) addProblem(`console.error: ${format(args)}`);
    proceed(...args);
  });
  listen(window, "error", (event) => {
    const { target } = event;
    if (event instanceof ErrorEvent) {
      const place = event.filename ? ` (${shortUrl(event.filename)}:${event.lineno})` : "";
      addProblem((event.error instanceof Error ? printable(event.error) : event.message) + place);
    } else if (
      target instanceof HTMLScriptElement ||
      (target instanceof HTMLImageElement && target.getAttribute("src"))
    ) {
      addProblem(`GET ${shortUrl(target.src).slice(0, 300)} failed to load`);
    }
  });
  listen(window, "unhandledrejection", (event) => {
    if (!(event instanceof PromiseRejectionEvent)) return;
    const stack = event.reason instanceof Error ? event.reason.stack : undefined;
    const place = /(https?:\/\/[^\s)]+:\d+):\d+/.exec(stack ?? "")?.[1];
    addProblem(`unhandled rejection: ${printable(event.reason)}${place ? ` (${shortUrl(place)})` : ""}`);
  });
}
