// A thread that runs one script at a time, each in a fresh QuickJS runtime. Its host ends it to stop a script.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parentPort } from "node:worker_threads";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { limits } from "../protocol/limits";
import { type FromWorker, type Job, SCRIPT_FILE, type ToWorker } from "./messages";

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

function tell(message: FromWorker): void {
  parentPort?.postMessage(JSON.stringify(message));
}

/** Runs a piece of code and whatever it sets going. Returns `false` if it threw. */
function step(
  context: QuickJSContext,
  start: () => { value: QuickJSHandle; error?: undefined } | { error: QuickJSHandle },
): boolean {
  const started = start();
  const { error } = started.error ? started : (started.value.dispose(), context.runtime.executePendingJobs());
  if (!error) return true;
  const { name = "Error", message = "out of memory", stack = "" } = Object(context.dump(error));
  tell({ type: "threw", message: `${name}: ${message}`, stack });
  error.dispose();
  return false;
}

async function run({ body, helpers, methods }: Job): Promise<void> {
  vm?.dispose();
  const context = (vm = (await loading).newContext());
  context.runtime.setMaxStackSize(STACK_BYTES);
  let output = 0;
  const post = context.newFunction("post", (handle) => {
    const json = context.getString(handle);
    if (output > MOST_OUTPUT) return;
    if ((output += json.length + MESSAGE_COST) <= MOST_OUTPUT) parentPort?.postMessage(json);
    else tell({ type: "threw", message: "it printed or called too much", stack: "" });
  });
  context.setProp(context.global, "post", post);
  post.dispose();
  const pieces = [
    { path: "tabwire", source: `${prelude};tabwire.install(${JSON.stringify(JSON.stringify(methods))})` },
    ...helpers,
    { path: SCRIPT_FILE, source: `tabwire.run(async () => {${body}\n})` },
  ];
  pieces.every(({ path, source }) => step(context, () => context.evalCode(source, path, { type: "global" })));
}

function answer(context: QuickJSContext, id: number, json: string): void {
  step(context, () =>
    context.evalCode(`tabwire.answer(${id}, ${JSON.stringify(json)})`, "tabwire", { type: "global" }),
  );
}

parentPort?.on("message", (message: ToWorker) => {
  if (message.type === "run") void run(message);
  else if (vm) answer(vm, message.id, message.json);
});
