import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { unlessAborted } from "../protocol/timing";
import { type FromWorker, fromWorker, type Job, type ToWorker } from "./messages";

export type Ending = Extract<FromWorker, { type: "returned" | "threw" }>;

export interface Listener {
  /** Resolves to the answer, as JSON. */
  call(tool: string, input: unknown): Promise<string>;
  hear(message: Extract<FromWorker, { type: "print" | "help" }>): void;
}

const IDLE_MS = 5 * 60_000;

/** A worker takes a tenth of a second to start, so one that ended a script cleanly waits for the next. */
let spare: { worker: Worker; timer: NodeJS.Timeout } | undefined;

function takeWorker(): Worker {
  const {
    worker = new Worker(join(__dirname, "sandbox", "worker.js"), { env: {}, execArgv: [], stdout: true, stderr: true }),
    timer,
  } = spare ?? {};
  spare = undefined;
  clearTimeout(timer);
  return worker;
}

function parsed(json: string): FromWorker {
  try {
    return fromWorker.parse(JSON.parse(json));
  } catch {
    return { type: "threw", message: "it passed a value that is not JSON", stack: "" };
  }
}

function keep(worker: Worker): void {
  if (spare) return void worker.terminate();
  worker.unref();
  spare = { worker, timer: setTimeout(() => void takeWorker().terminate(), IDLE_MS).unref() };
}

/** Runs a job to its end, or until the signal aborts, which stops it even in an endless loop. */
export async function runInSandbox(job: Job, listener: Listener, signal: AbortSignal): Promise<Ending> {
  const worker = takeWorker();
  const post = (message: ToWorker): void => worker.postMessage(message);
  let open = 0;
  let isReusable = false;
  let ending: Ending | undefined;
  const ended = new Promise<Ending>((resolve) => {
    worker.on("error", ({ message }) => resolve({ type: "threw", message, stack: "" }));
    worker.on("message", ({ json, isIdle }: { json: string; isIdle: boolean }) => {
      const message = parsed(json);
      isReusable = isIdle;
      if (message.type === "print" || message.type === "help") return listener.hear(message);
      if (message.type !== "call") ending ??= message;
      else {
        open++;
        void listener.call(message.tool, message.input).then((answer) => {
          open--;
          if (!ending) post({ type: "answer", id: message.id, json: answer });
          // A call that the script did not await still belongs in its reply.
          else if (open === 0) resolve(ending);
        });
      }
      if (ending && (open === 0 || ending.type === "threw")) resolve(ending);
    });
  });
  post({ type: "run", ...job });
  try {
    return await unlessAborted(signal, ended);
  } finally {
    worker
      .removeAllListeners("message")
      .removeAllListeners("error")
      .on("error", () => {});
    if (isReusable && ending?.type === "returned" && !signal.aborted) keep(worker);
    else void worker.terminate();
  }
}
