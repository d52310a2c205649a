import { STREAM } from "../../shared/main-world";
import { countRun, currentCause, enter, finish, follow, isLive } from "./causes";
import { listen, patch } from "./patch";
import { addProblem } from "./problems";

function labelOf(method: unknown, address: unknown): string {
  const text = String(address);
  const url = URL.canParse(text, document.baseURI) ? new URL(text, document.baseURI).href : text;
  const short = url.startsWith(`${location.origin}/`) ? url.slice(location.origin.length) : url;
  return `${typeof method === "string" ? method.toUpperCase() : "GET"} ${short.slice(0, 2000)}`;
}

function followRequest(key: unknown, label: string): void {
  follow(key, { kind: "request", delay: 0, label }, label);
}

/** The page's continuation runs straight after ours, and so inherits the cause. */
function followPromise<T>(promise: Promise<T>, label: string): Promise<T> {
  const cause = currentCause();
  followRequest(promise, label);
  return promise.finally(() => {
    enter(cause);
    countRun(promise);
    finish(promise);
  });
}

function followFetch(): void {
  patch(window, "fetch", (proceed, args) => {
    const [input, init] = args;
    const method = init instanceof Object && "method" in init ? init.method : undefined;
    const label = input instanceof Request ? labelOf(method ?? input.method, input.url) : labelOf(method, input);
    const origin = isLive() ? new Error() : undefined;
    return followPromise(proceed(...args), label).then(
      (response) => {
        if (origin && response.status >= 400)
          addProblem(
            `${label}${response.redirected ? `, redirected to ${labelOf("", response.url).trim()},` : ""} ${response.status}`,
            origin.stack,
          );
        return response;
      },
      (error: unknown) => {
        if (origin && !(error instanceof Error && error.name === "AbortError"))
          addProblem(`${label} failed`, origin.stack);
        throw error;
      },
    );
  });
  for (const name of ["json", "text", "arrayBuffer", "blob", "formData"] as const) {
    patch(Response.prototype, name, (proceed, args, self) =>
      followPromise<unknown>(proceed(...args), `the body of ${labelOf("", self.url).trim()}`),
    );
  }
  patch(ReadableStreamDefaultReader.prototype, "read", (proceed, args) => followPromise(proceed(...args), STREAM));
}

function followXhr(): void {
  const labels = new WeakMap<XMLHttpRequest, string>();
  const origins = new WeakMap<XMLHttpRequest, Error>();
  const causes = new WeakMap<XMLHttpRequest, number>();
  patch(XMLHttpRequest.prototype, "open", (proceed, args, request) => {
    if (!labels.has(request)) {
      listen(request, "readystatechange", () => enter(causes.get(request) ?? currentCause()));
      for (const type of ["load", "error", "timeout"]) {
        listen(request, type, () => {
          countRun(request);
          const outcome = type === "load" ? request.status >= 400 && request.status : "failed";
          if (outcome && isLive()) addProblem(`${labels.get(request)} ${outcome}`, origins.get(request)?.stack);
        });
      }
      // A handler may have sent the same object again.
      listen(request, "loadend", () => request.readyState !== request.OPENED && finish(request));
    }
    causes.delete(request);
    labels.set(request, labelOf(args[0], args[1]));
    return proceed(...args);
  });
  patch(XMLHttpRequest.prototype, "send", (proceed, args, request) => {
    causes.set(request, currentCause());
    if (isLive()) origins.set(request, new Error());
    proceed(...args);
    if (request.readyState !== request.DONE) followRequest(request, labels.get(request) ?? "a request");
  });
}

/** Work that ends with an event. A message may never be answered, so the engine gives those only a moment. */
function followUntil(target: EventTarget, endings: string[]): void {
  if (!isLive()) return;
  follow(target, { kind: "message", delay: 500, label: "" }, "message");
  for (const type of endings) target.addEventListener(type, () => finish(target), { once: true });
}

function followChannels(): void {
  patch(WebSocket.prototype, "send", (proceed, args, socket) => {
    proceed(...args);
    followUntil(socket, ["message", "close"]);
  });
  patch(Worker.prototype, "postMessage", (proceed, args, worker) => {
    proceed(...args);
    followUntil(worker, ["message", "error"]);
  });
  patch(IDBFactory.prototype, "open", (proceed, args) => {
    const request = proceed(...args);
    followUntil(request, ["success", "error", "blocked"]);
    return request;
  });
  patch(IDBDatabase.prototype, "transaction", (proceed, args) => {
    const transaction = proceed(...args);
    followUntil(transaction, ["complete", "abort"]);
    return transaction;
  });
  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"] as const) {
    patch(FileReader.prototype, name, (proceed, args, reader) => {
      proceed(...args);
      followUntil(reader, ["loadend"]);
    });
  }
}

/** Browser services that answer with a promise. Some exist only on secure pages. */
const SERVICES = {
  Blob: "text arrayBuffer",
  Clipboard: "writeText write readText",
  SubtleCrypto: "digest encrypt decrypt sign verify importKey generateKey deriveKey deriveBits",
  Scheduler: "postTask yield",
  Cache: "match put",
  CacheStorage: "open match",
  HTMLImageElement: "decode",
};

function followServices(): void {
  for (const [service, names] of Object.entries(SERVICES)) {
    const prototype: Record<string, () => Promise<unknown>> = Reflect.get(window, service)?.prototype ?? {};
    for (const name of names.split(" "))
      patch(prototype, name, (proceed, args) => followPromise(proceed(...args), `a call to ${service}.${name}`));
  }
}

export function followRequests(): void {
  followFetch();
  followXhr();
  followChannels();
  followServices();
}
