import { type Interest, MARK } from "../../shared/main-world";
import { noteListenerType } from "./observers";
import { isLate, patch, patchSetter } from "./patch";

const INTERESTS = new Map<string, Interest>([
  ...["click", "dblclick", "doubleclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"].map(
    (type) => [type, "pointer"] as const,
  ),
  ...["keydown", "keypress", "keyup"].map((type) => [type, "key"] as const),
  ...["mouseenter", "mouseover", "pointerenter"].map((type) => [type, "hover"] as const),
]);
/** Looking at every element for a framework's handlers stops being worth it past this many. */
const SCAN_LIMIT = 30_000;

const reported: Record<Interest, WeakSet<Element>> = {
  pointer: new WeakSet(),
  key: new WeakSet(),
  hover: new WeakSet(),
};
let unreported: [WeakRef<Element>, Interest][] = [];
let pruneAt = 10_000;
let globalKeys = false;
let mayDelegate = isLate;

/** Drops repeats and collected elements. It is put off because a weak set costs the page more than its listener does. */
function prune(): void {
  const seen: Record<Interest, Set<Element>> = { pointer: new Set(), key: new Set(), hover: new Set() };
  unreported = unreported.filter(([reference, interest]) => {
    const element = reference.deref();
    return element && !seen[interest].has(element) && seen[interest].add(element);
  });
  pruneAt = 10_000 + 2 * unreported.length;
}

function note(target: unknown, type: unknown): void {
  const interest = typeof type === "string" ? INTERESTS.get(type) : undefined;
  if (!interest) return;
  mayDelegate = true;
  if (!(target instanceof Element)) globalKeys ||= interest === "key";
  else if (!reported[interest].has(target) && unreported.push([new WeakRef(target), interest]) >= pruneAt) prune();
}

/** React, Svelte and Solid listen once at the root and keep each element's handlers in its own properties. */
function scanProperties(element: Element): void {
  for (const key of Object.keys(element)) {
    const value: unknown = Reflect.get(element, key);
    if (!/^__react(?:Props|EventHandlers)\$/.test(key))
      note(element, value ? /^(?:__|\$\$)(\w+)$/.exec(key)?.[1] : undefined);
    else
      for (const [name, handler] of Object.entries(value ?? {}))
        if (handler) note(element, /^on([A-Z]\w+)/.exec(name)?.[1]?.toLowerCase());
  }
  for (const symbol of Object.getOwnPropertySymbols(element)) {
    if (symbol.description === "events")
      for (const type of Object.keys(Reflect.get(element, symbol) ?? {})) note(element, type);
  }
  if (isLate && element instanceof HTMLElement && element.onclick) note(element, "click");
}

/** The selectors of jQuery's delegated click handlers. */
function delegatedSelectors(owner: Node): string[] {
  const data: unknown = Object.entries(owner).find(([key]) => /^jQuery\d+$/.test(key))?.[1];
  const handlers = ["events", "click"].reduce((holder, key): unknown => Reflect.get(Object(holder), key), data);
  return Array.isArray(handlers)
    ? handlers.flatMap((handler) => Reflect.get(Object(handler), "selector") || []).map(String)
    : [];
}

function scan(root: Document | ShadowRoot): void {
  const elements = root.querySelectorAll("*");
  if (elements.length > SCAN_LIMIT) return;
  const hasJquery = "jQuery" in window;
  for (const owner of [root, ...elements]) {
    if (owner instanceof Element) {
      scanProperties(owner);
      if (owner.shadowRoot) scan(owner.shadowRoot);
    }
    for (const selector of hasJquery ? delegatedSelectors(owner) : []) {
      if (CSS.supports(`selector(:is(${selector}))`))
        owner.querySelectorAll(`:is(${selector})`).forEach((match) => note(match, "click"));
    }
  }
}

export function mark(): { globalKeys: boolean } {
  if (mayDelegate) scan(document);
  unreported = unreported.filter(([reference, interest]) => {
    const element = reference.deref();
    if (!element?.isConnected) return element;
    if (reported[interest].has(element)) return false;
    reported[interest].add(element);
    const isFrameworkRoot = Object.keys(element).some(
      (key) => key.startsWith("_reactListening") || key === "_reactRootContainer",
    );
    if (element === document.body || element === document.documentElement) globalKeys ||= interest === "key";
    else if (!isFrameworkRoot) element.dispatchEvent(new CustomEvent(MARK, { composed: true, detail: interest }));
    return false;
  });
  return { globalKeys: globalKeys || isLate };
}

export function noteListeners(): void {
  patch(EventTarget.prototype, "addEventListener", (proceed, args, target) => {
    if (args[1]) note(target, args[0]);
    noteListenerType(target, args[0]);
    proceed(...args);
  });
  for (const type of INTERESTS.keys()) {
    for (const owner of [HTMLElement.prototype, SVGElement.prototype, Document.prototype, window]) {
      patchSetter(owner, `on${type}`, (target, handler) => {
        if (handler) note(target, type);
        return handler;
      });
    }
  }
}
