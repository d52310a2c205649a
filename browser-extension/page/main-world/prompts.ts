import { ASK, PROMPT, type Prompt } from "../../shared/main-world";
import { isActing } from "./causes";
import { isLate, listen, patch } from "./patch";
import { namesNewTab } from "./targets";

/** A page that asks until it gets the answer it wants would spin for ever. */
const MOST_IN_A_ROW = 100;
/** Some frames never get an engine. */
const ENGINE_MS = 3000;
const MOST_FRAMES = 60;

let acceptance: { promptText: string | null } | undefined;
let inARow = 0;
let isEngineDue = !isLate;
const popups = new Set<Window>();
const caught = new WeakSet<object>();
let heldPrint: (() => void) | undefined;

export function acceptDialog(promptText: string | null): true {
  acceptance = { promptText };
  return true;
}

export function hasLostPopup(): boolean {
  return [...popups].filter((popup) => popup.closed && popups.delete(popup)).length > 0;
}

export function releasePrint(): void {
  const print = heldPrint;
  [isEngineDue, heldPrint] = [false, undefined];
  print?.();
}

/** The engine decides, so that nothing is withheld from the user once it has gone. */
function isTaken(prompt: Prompt): boolean {
  acceptance = undefined;
  const event = new CustomEvent(PROMPT, { detail: JSON.stringify(prompt), cancelable: true });
  // Once this page has gone, as a popup's opener may have, dispatching returns `false` whatever happened.
  dispatchEvent(event);
  return event.defaultPrevented;
}

function show<T>(prompt: Prompt, proceed: () => T): T {
  try {
    return proceed();
  } finally {
    isTaken({ ...prompt, isOver: true });
  }
}

/** `view` is this window, or one of its own frames or popups, which share its thread and may have no engine. */
function catchDialogs(view: Window): void {
  const isPopups = view.top !== top;
  const isUsers = (): boolean => isPopups && view.navigator.userActivation.isActive;
  const hasModule = (): boolean => isPopups && !view.dispatchEvent(new Event(ASK, { cancelable: true }));
  for (const type of ["alert", "confirm", "prompt"] as const) {
    patch(view, type, (proceed, args) => {
      if (isUsers() || hasModule()) return proceed(...args);
      if (inARow >= MOST_IN_A_ROW) throw new Error("Tabwire stopped a script that showed dialog after dialog");
      const [text = "", suggested = ""] = args.map(String);
      const prompt = { type, text, isPopups };
      if (!isTaken(prompt)) return show(prompt, () => proceed(...args));
      if (inARow++ === 0) queueMicrotask(() => (inARow = 0));
      const typed = acceptance ? (acceptance.promptText ?? suggested) : null;
      return { alert: undefined, confirm: acceptance !== undefined, prompt: typed }[type];
    });
  }
  patch(view, "print", (proceed) => {
    const prompt: Prompt = { type: "print", text: "", isPopups };
    const print = (): void => (isUsers() ? proceed() : isTaken(prompt) ? undefined : show(prompt, proceed));
    // A new page inherits the activation of the click that led to it.
    if (!isEngineDue || (navigator.userActivation.isActive && performance.now() > ENGINE_MS)) return print();
    // A page that prints as it loads is quicker than the engine.
    heldPrint = print;
    setTimeout(releasePrint, ENGINE_MS);
  });
  caught.add(view.history);
}

function catchDialogsIfOwn(view: Window | null | undefined): void {
  // Another origin's window has no prototype to show. A window's history object lasts as long as its functions do.
  if (view && Object.getPrototypeOf(view) && !caught.has(view.history)) catchDialogs(view);
}

export function catchDialogsOfFrames(): void {
  for (let index = 0; index < Math.min(window.length, MOST_FRAMES); index++) catchDialogsIfOwn(window[index]);
}

export function interceptPrompts(): void {
  catchDialogs(window);
  catchDialogsOfFrames();
  listen(
    document,
    "load",
    ({ target }) => target instanceof HTMLIFrameElement && catchDialogsIfOwn(target.contentWindow),
  );
  patch(window, "open", (proceed, args) => {
    const [text, target] = args.map((arg) => arg ?? "").map(String);
    if (text && namesNewTab(target || "_blank") && isTaken({ type: "open", text })) return null;
    const popup = proceed(...args);
    if (!popup || !isActing()) return popup;
    // Its first page keeps this window's functions if it is of the same origin.
    catchDialogsIfOwn(popup);
    if (popup.top !== top) popups.add(popup);
    return popup;
  });
}
