// Runs inside QuickJS, before each script. `post` is its only way out.
import { unnamed } from "../protocol/unnamed";
import type { Control } from "../protocol/notation";
import type { FromWorker, Job } from "./messages";

const post: (json: string, isEnding: boolean) => void = Reflect.get(globalThis, "post");
Reflect.deleteProperty(globalThis, "post");

type Answer = { text: string; code?: string; refs: Control[] };

const { parse, stringify } = JSON;
const waiting = new Map<number, (answer: Answer) => void>();
let lastId = 0;

function send(message: FromWorker): void {
  post(stringify(message), message.type === "returned" || message.type === "threw");
}

function printable(value: unknown): string {
  if (typeof value !== "object" || value === null || value instanceof Error) return String(value);
  if ("refs" in value && "text" in value) return String(value.text);
  return stringify(value, (_, inner: unknown) => (inner instanceof Set || inner instanceof Map ? [...inner] : inner));
}

function print(...values: unknown[]): void {
  send({ type: "print", text: values.map(printable).join(" ") });
}

/** The error is made before any waiting, while the stack still holds the script's line. */
async function call(tool: string, input: object, error = new Error()): Promise<Answer> {
  const answer = await new Promise<Answer>((resolve) => {
    waiting.set(++lastId, resolve);
    send({ type: "call", id: lastId, tool, input });
  });
  if (answer.code) throw Object.assign(error, { message: answer.text, code: answer.code });
  return answer;
}

async function findAll(role?: string, name?: string, options?: object, error = new Error()): Promise<Control[]> {
  if (Object(name) instanceof RegExp) {
    const all = await findAll(role, undefined, options, error);
    return all.filter((control) => control.name.search(name ?? "") >= 0);
  }
  return (
    await call("browser_query", { role: role || undefined, name, limit: 1000, maxTokens: 50_000, ...options }, error)
  ).refs;
}

async function find(role?: string, name?: string, options?: object): Promise<string> {
  const error = new Error();
  const matches = await findAll(role, name, options, error);
  const [only, another] = matches;
  if (only && !another) return only.ref;
  const code = only ? "ambiguous" : "not_found";
  const seen = (only ? matches : await findAll(role, undefined, options, error).catch(() => [])).slice(0, 15);
  const list = seen.map((control) => `${control.ref} ${stringify(control.name.slice(0, 60))}`).join(", ");
  const message = `${code}: ${matches.length} elements match ${role} ${stringify(name ?? "")}${list && `; there are ${list}`}`;
  throw Object.assign(error, { message, code });
}

function install(methods: Job["methods"]): void {
  const browser: Record<string, unknown> = {};
  for (const [method, [tool, primary]] of Object.entries(methods)) {
    browser[method] = browser[tool.replace("browser_", "")] = (first: unknown, rest?: object) => {
      if (first instanceof Promise) throw new TypeError(`${method} was given a promise; await it first`);
      const isOptions = first === undefined || (typeof first === "object" && !Array.isArray(first));
      // A match from `findAll` stands for its ref.
      const ref = isOptions && first && "ref" in first && "role" in first ? { ref: first.ref } : undefined;
      return call(tool, {
        ...(ref ?? (isOptions ? first : unnamed(primary, first))),
        ...rest,
      });
    };
  }
  const help = (method = ""): void => send({ type: "help", method });
  const console = { log: print, info: print, warn: print, error: print };
  const setTimeout = (): never => {
    throw new Error("a script has no timers; use browser.wait, with text or ms");
  };
  Object.assign(globalThis, { setTimeout, browser, print, console, find, findAll, help });
}

function fail(error: unknown): void {
  const { stack = "", code } = Object(error);
  send({
    type: "threw",
    message: error instanceof Error && code ? error.message : printable(error),
    stack: String(stack),
    code,
  });
}

Object.assign(globalThis, {
  tabwire: {
    install: (json: string) => install(parse(json)),
    answer(id: number, json: string) {
      waiting.get(id)?.(parse(json));
      waiting.delete(id);
    },
    run(script: () => Promise<unknown>) {
      script()
        .then((value) => (typeof value === "function" ? value() : value))
        .then((value) => send({ type: "returned", text: value === undefined ? undefined : printable(value) }))
        .catch(fail);
    },
  },
});
