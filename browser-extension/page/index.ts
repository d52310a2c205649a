import { Failure } from "../../src/protocol/failure";
import { Bundler } from "../shared/bundler";
import { type FromPage, PORT_NAME, type ToPage } from "../shared/page-api";
import { guard, installGuard } from "./act/guard";
import { end } from "./act/lifecycle";
import { watchParsing, withRoot } from "./act/parsing";
import { handlePrompts, hearPrompts } from "./act/prompts";
import { subject } from "./act/subject";
import { api } from "./api";
import { ask } from "./bridge";
import { hearGreetings } from "./frames";
import { forwardLogs } from "./logs";
import { counter } from "./refs";
import { noteCookies, takeSecretValues, watchPasswordFields } from "./secrets";
import { borrowTimer } from "./time";

/** The calls that carry page content out. */
const TELLING = new Set(["openView", "report", "endLoad", "query", "inspect", "takeLogs", "awaitScript", "sight"]);

function serve(port: chrome.runtime.Port): void {
  const closing = new AbortController();
  const out = new Bundler<FromPage>((bundle) => (closing.signal.aborted ? undefined : port.postMessage(bundle)));
  const sleepers = new Map<number, () => void>();
  let nextSleeper = 0;
  borrowTimer(
    (ms) =>
      new Promise<void>((resolve) => {
        sleepers.set(++nextSleeper, resolve);
        out.send({ type: "pause", id: nextSleeper, ms });
      }),
  );
  // A blank, inline or data frame has no address of its own, and counts as the site that made it.
  const origins = [location.origin, self.origin, ...(location.ancestorOrigins ?? [])];
  out.send({
    type: "hello",
    origin: origins.find((origin) => origin.startsWith("http")) ?? "null",
    hasMainWorld: ask("isLate") !== undefined,
  });
  forwardLogs((batch) => out.send({ type: "logs", batch }), closing.signal);
  installGuard(() => out.send({ type: "arrived" }));
  hearPrompts((message) => out.send(message));

  async function answer({ id, method, args, nextRef, expiresAt }: Extract<ToPage, { type: "call" }>): Promise<void> {
    // The background has given up on this call, and may have lent its ref numbers to another frame.
    if (Date.now() > expiresAt) return;
    counter.next = Math.max(counter.next, nextRef);
    hearGreetings();
    hearPrompts();
    ask("claim");
    let outcome;
    try {
      // A port turns `undefined` in a list into `null`.
      const given = args.map((arg) => arg ?? undefined);
      outcome = { value: await withRoot(() => Reflect.apply(api[method], api, given), expiresAt) };
    } catch (error) {
      outcome = { error: Failure.from(error).data };
    }
    if (TELLING.has(method)) noteCookies();
    out.add({ type: "answer", id, ...outcome, nextRef: counter.next, secrets: takeSecretValues() });
  }

  function receive(message: ToPage): void {
    if (message.type === "call") void answer(message);
    else if (message.type === "woken") {
      sleepers.get(message.id)?.();
      sleepers.delete(message.id);
    } else {
      subject.aborts++;
      guard("none");
    }
  }

  port.onMessage.addListener((bundle: ToPage[]) => bundle.forEach(receive));
  // Released or orphaned, the engine must not go on stopping the user's own input.
  port.onDisconnect.addListener(() => {
    closing.abort();
    handlePrompts(undefined);
    ask("pretendLocation", null);
    subject.aborts++;
    end();
    // If the browser has stopped the worker, any message starts it again.
    if (chrome.runtime?.id) chrome.runtime.sendMessage("wake", () => void chrome.runtime.lastError);
  });
}

// The background injects this file whenever it has no port to the frame. The refs live in the first copy.
if (!("tabwireEngine" in globalThis)) {
  Object.assign(globalThis, { tabwireEngine: true });
  installGuard();
  hearGreetings();
  watchParsing();
  watchPasswordFields();
  chrome.runtime.onConnect.addListener((port) => {
    if (port.name === PORT_NAME) serve(port);
  });
}
