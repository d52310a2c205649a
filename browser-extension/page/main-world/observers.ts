import { isLate, patch, patchSetter } from "./patch";

/** Events that the browser delivers with a frame or in a task of its own, where no cause can be followed. */
const DEFERRED = new Set("scroll scrollend resize close toggle selectionchange select message storage".split(" "));

let mayReactLate = isLate;

/** Whether the page has ways of reacting to an action that show only after a frame. */
export function reactsLate(): boolean {
  return mayReactLate;
}

export function noteListenerType(target: unknown, type: unknown): void {
  mayReactLate ||=
    typeof type === "string" &&
    DEFERRED.has(type) &&
    (target === undefined || target === window || target instanceof Node);
}

export function noteObservers(): void {
  const note = <T>(proceed: (...args: unknown[]) => T, args: unknown[]): T => {
    mayReactLate = true;
    return proceed(...args);
  };
  patch(IntersectionObserver.prototype, "observe", note);
  patch(ResizeObserver.prototype, "observe", note);
  patch(Document.prototype, "startViewTransition", note);
  // Unlike a submit button, this fires no event, and navigates only in a later task.
  patch(HTMLFormElement.prototype, "submit", note);
  // These too move only later.
  for (const method of ["back", "forward", "go"] as const) patch(History.prototype, method, note);
  for (const type of DEFERRED) {
    for (const owner of [HTMLElement.prototype, Document.prototype, window]) {
      patchSetter(owner, `on${type}`, (_, handler) => {
        mayReactLate = true;
        return handler;
      });
    }
  }
}
