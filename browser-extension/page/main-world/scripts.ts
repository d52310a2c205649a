import { limits } from "../../../src/protocol/limits";
import { RUN, type ScriptEnding, SCRIPT_ENDED, SUBJECT } from "../../shared/main-world";
import { claim } from "./causes";
import { listen } from "./patch";
import { print } from "./printing";

const BOUNDS = { depth: 8, items: 1000, length: limits.textLength };
const { stringify } = JSON;

let expected: string | undefined;
let subject: Element | undefined;

/** The element that the engine has just pointed at, if it has. */
export function takeSubject(): Element | undefined {
  const taken = subject;
  subject = undefined;
  return taken;
}

/** Code runs only in the document that was told its nonce, so a navigation cannot carry it to another site. */
export function expectScript(nonce: string): true {
  expected = nonce;
  return true;
}

function jsonOf(value: unknown): string | undefined {
  try {
    const json = stringify(value);
    return json.length <= BOUNDS.length ? json : undefined;
  } catch {
    return undefined;
  }
}

async function run(code: (element?: Element) => unknown): Promise<Omit<ScriptEnding, "nonce">> {
  const element = takeSubject();
  try {
    claim();
    const given = await code(element);
    const value: unknown = typeof given === "function" ? await given(element) : given;
    return { text: print(value, BOUNDS), json: jsonOf(value), isTruthy: Boolean(value) };
  } catch (error) {
    return { text: print(error, BOUNDS), threw: true };
  }
}

export function runScripts(): void {
  listen(window, SUBJECT, (event) => {
    const [target] = event.composedPath();
    subject = target instanceof Element ? target : undefined;
  });
  listen(window, RUN, (event) => {
    if (!(event instanceof CustomEvent) || !expected || event.detail.nonce !== expected) return;
    const nonce = expected;
    expected = undefined;
    void run(event.detail.code).then((ending) =>
      dispatchEvent(new CustomEvent(SCRIPT_ENDED, { detail: stringify({ ...ending, nonce }) })),
    );
  });
}
