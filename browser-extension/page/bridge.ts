import { ANSWER, ASK, type Interest, type MainWorld, MARK } from "../shared/main-world";
import { forgetRootless, shadowRootOf } from "./dom";

/** Asks the main-world module. Nothing comes back if it is absent or the page has broken it. */
export function ask<M extends keyof MainWorld>(
  method: M,
  ...args: Parameters<MainWorld[M]>
): ReturnType<MainWorld[M]> | undefined {
  let answer = "null";
  const receive = (event: Event): void => {
    if (event instanceof CustomEvent) answer = String(event.detail);
  };
  addEventListener(ANSWER, receive, true);
  dispatchEvent(new CustomEvent(ASK, { detail: JSON.stringify([method, ...args]) }));
  removeEventListener(ANSWER, receive, true);
  try {
    return JSON.parse(answer) ?? undefined;
  } catch {
    return undefined;
  }
}

export const listeners: Record<Interest, WeakSet<Element>> & { globalKeys: boolean } = {
  pointer: new WeakSet(),
  key: new WeakSet(),
  hover: new WeakSet(),
  globalKeys: true,
};

let marked: [Event, Element, Interest][] = [];

function receiveMark(event: Event): void {
  const [target] = event.composedPath();
  const interest: unknown = event instanceof CustomEvent ? event.detail : undefined;
  if (!(target instanceof Element) || (interest !== "pointer" && interest !== "key" && interest !== "hover")) return;
  // A closed root hides the real target. A listener added to it now still gets this same event, one level down.
  shadowRootOf(target)?.addEventListener(MARK, receiveMark, true);
  if (marked.at(-1)?.[0] === event) marked.pop();
  marked.push([event, target, interest]);
}

let attachedRoots: number | undefined;

export function noteShadowRoots(): void {
  const count = ask("attachedRoots");
  if (count === undefined || count !== attachedRoots || document.readyState === "loading") forgetRootless();
  attachedRoots = count;
}

/** Learns which elements the page listens on. */
export function refreshListeners(): void {
  addEventListener(MARK, receiveMark, true);
  noteShadowRoots();
  listeners.globalKeys = ask("mark")?.globalKeys ?? true;
  removeEventListener(MARK, receiveMark, true);
  for (const [, element, interest] of marked) listeners[interest].add(element);
  marked = [];
}
