import { PROMPT, type Prompt } from "../../shared/main-world";
import { isLate, listen, patch } from "./patch";
import { namesNewTab } from "./targets";

/** A page that asks until it gets the answer it wants would spin for ever. */
const MOST_IN_A_ROW = 100;
/** Some frames never get an engine. */
const ENGINE_MS = 3000;

let acceptance: { promptText: string | null } | undefined;
let inARow = 0;
let isEngineDue = !isLate;
let heldPrint: (() => void) | undefined;

export function acceptDialog(promptText: string | null): void {
  acceptance = { promptText };
}

export function releasePrint(): void {
  const print = heldPrint;
  [isEngineDue, heldPrint] = [false, undefined];
  print?.();
}

/** The engine decides, so that nothing is withheld from the user once it has gone. */
function isTaken(prompt: Prompt): boolean {
  acceptance = undefined;
  return !dispatchEvent(new CustomEvent(PROMPT, { detail: JSON.stringify(prompt), cancelable: true }));
}

function show<T>(prompt: Prompt, proceed: () => T): T {
  try {
    return proceed();
  } finally {
    isTaken({ ...prompt, isOver: true });
  }
}

function catchDialogs(view: Window): void {
  for (const type of ["alert", "confirm", "prompt"] as const) {
    patch(view, type, (proceed, args) => {
      const [text = "", suggested = ""] = args.map(String);
      if (inARow >= MOST_IN_A_ROW) throw new Error("Tabwire stopped a script that showed dialog after dialog");
      if (!isTaken({ type, text })) return show({ type, text }, () => proceed(...args));
      if (inARow++ === 0) queueMicrotask(() => (inARow = 0));
      const typed = acceptance ? (acceptance.promptText ?? suggested) : null;
      return { alert: undefined, confirm: acceptance !== undefined, prompt: typed }[type];
    });
  }
  patch(view, "print", (proceed) => {
    const prompt: Prompt = { type: "print", text: "" };
    const print = (): void => (isTaken(prompt) ? undefined : show(prompt, proceed));
    // A new page inherits the activation of the click that led to it.
    if (!isEngineDue || (navigator.userActivation.isActive && performance.now() > ENGINE_MS)) return print();
    // A page that prints as it loads is quicker than the engine.
    heldPrint = print;
    setTimeout(releasePrint, ENGINE_MS);
  });
}

/** Pages print through a frame of their own, which may have no engine. */
function catchDialogsOfFrame({ target }: Event): void {
  const view = target instanceof HTMLIFrameElement && target.contentDocument?.defaultView;
  if (view) catchDialogs(view);
}

export function interceptPrompts(): void {
  catchDialogs(window);
  listen(document, "load", catchDialogsOfFrame);
  patch(window, "open", (proceed, args) => {
    const [text, target] = args.map((arg) => arg ?? "").map(String);
    return text && namesNewTab(target || "_blank") && isTaken({ type: "open", text }) ? null : proceed(...args);
  });
}
