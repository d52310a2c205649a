// A thread that runs one script at a time, each in a fresh QuickJS runtime. Its host ends it to stop a script.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parentPort } from "node:worker_threads";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSContext } from "quickjs-emscripten-core";
import { limits } from "../protocol/limits";
import type { FromWorker, Job, ToWorker } from "./messages";

declare const WebAssembly: { Memory: new (pages: { initial: number; maximum: number }) => never };

const PAGE_BYTES = 65_536;
const STACK_BYTES = 256 * 1024;
/** What one script may send out, in characters. Past it, a loop that prints could fill the host's memory. */
const MOST_OUTPUT = 20_000_000;
const MESSAGE_COST = 1000;

const prelude = readFileSync(join(__dirname, "prelude.js"), "utf8");
const loading = newQuickJSWASMModuleFromVariant(
  newVariant(variant, {
    wasmBinary: new Uint8Array(readFileSync(join(__dirname, "quickjs.wasm"))).buffer,
    // The runtime's own limit counts only single allocations.
    wasmMemory: new WebAssembly.Memory({ initial: 256, maximum: limits.scriptBytes / PAGE_BYTES }),
  }),
);

let vm: QuickJSContext | undefined;
/** Held back until the script's code has stopped running, or the next script could get a worker that is still busy. */
let ending: string | undefined;

function failure(message: string, stack = ""): string {
  return JSON.stringify({ type: "threw", message, stack } satisfies FromWorker);
}

/** Runs pieces of code and whatever they set going, up to the first that throws. */
function advance(context: QuickJSContext, pieces: Job["pieces"]): void {
  for (const { path, source } of pieces) {
    const started = context.evalCode(source, path, { type: "global" });
    if (!started.error) started.value.dispose();
    const { error } = started.error ? started : context.runtime.executePendingJobs();
    if (!error) continue;
    const { name = "Error", message = "out of memory", stack = "" } = Object(context.dump(error));
    ending = failure(`${name}: ${message}`, stack);
    error.dispose();
    break;
  }
  if (ending) parentPort?.postMessage({ json: ending, isIdle: true });
  ending = undefined;
}

async function run({ pieces, methods }: Job): Promise<void> {
  vm?.dispose();
  const context = (vm = (await loading).newContext());
  context.runtime.setMaxStackSize(STACK_BYTES);
  let output = 0;
  const post = context.newFunction("post", (text, isEnding) => {
    if (output > MOST_OUTPUT) return;
    const json = context.getString(text);
    if ((output += json.length + MESSAGE_COST) > MOST_OUTPUT)
      parentPort?.postMessage({ json: failure("it printed or called too much"), isIdle: false });
    else if (context.dump(isEnding)) ending ??= json;
    else parentPort?.postMessage({ json, isIdle: false });
  });
  context.setProp(context.global, "post", post);
  post.dispose();
  advance(context, [
    { path: "tabwire", source: `${prelude};tabwire.install(${JSON.stringify(JSON.stringify(methods))})` },
    ...pieces,
  ]);
}

parentPort?.on("message", (message: ToWorker) => {
  if (message.type === "run") void run(message);
  else if (vm)
    advance(vm, [{ path: "tabwire", source: `tabwire.answer(${message.id}, ${JSON.stringify(message.json)})` }]);
});
