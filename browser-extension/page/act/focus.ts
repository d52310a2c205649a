import { focusedElement } from "../dom";

/** The value that the focused field had when it took the focus, or when it last fired `change`. */
let entered: { field: Element; value: string } | undefined;

function announce(
  element: Element,
  types: [plain: string, bubbling: string],
  relatedTarget: Element | undefined,
): void {
  for (const [index, type] of types.entries()) {
    element.dispatchEvent(
      new FocusEvent(type, { bubbles: index === 1, composed: true, relatedTarget: relatedTarget ?? null }),
    );
  }
}

function valueOf(element: Element): string {
  return element.matches("textarea,input:not([type=checkbox],[type=radio],[type=file],[type=range])") &&
    "value" in element
    ? String(element.value)
    : "";
}

/** Fires `change` for an edited field. The browser does not know of that, so its own for the same value is dropped. */
export function commitField(field: Element): void {
  if (entered?.field !== field || valueOf(field) === entered.value) return;
  const value = (entered.value = valueOf(field));
  field.dispatchEvent(new Event("change", { bubbles: true }));
  const root = field.getRootNode() === document ? window : field.getRootNode();
  const dropRepeat = (event: Event): void => {
    if (event.target !== field) return;
    root.removeEventListener("change", dropRepeat, true);
    if (event.isTrusted && valueOf(field) === value) event.stopImmediatePropagation();
  };
  root.addEventListener("change", dropRepeat, true);
}

/** For a value that has been set as the browser would, with no text being typed. */
export function announceChange(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
  if (entered?.field === element) enter(element);
}

function enter(field: Element | undefined): void {
  entered = field && { field, value: valueOf(field) };
}

/** Moves the focus. A page that is not focused itself gets no focus events from the browser, so they are made up. */
export function moveFocus(target: Element | undefined): void {
  const previous = focusedElement();
  if (previous === target) return entered?.field === target ? undefined : enter(target);
  let isAnnounced = false;
  const hear = (): void => void (isAnnounced = true);
  const hearChange = (): void => (entered = undefined);
  previous?.addEventListener("change", hearChange, { capture: true, once: true });
  for (const type of ["focus", "blur"]) addEventListener(type, hear, true);
  if (target instanceof HTMLElement || target instanceof SVGElement) target.focus({ preventScroll: true });
  else if (previous instanceof HTMLElement) previous.blur();
  for (const type of ["focus", "blur"]) removeEventListener(type, hear, true);
  const now = focusedElement();
  if (now === previous) return;
  if (isAnnounced || document.hasFocus()) return enter(now);
  // Firefox answers even a made-up blur with a `change` of its own.
  if (previous) announce(previous, ["blur", "focusout"], now);
  previous?.removeEventListener("change", hearChange, true);
  if (previous) commitField(previous);
  enter(now);
  if (now) announce(now, ["focus", "focusin"], previous);
}
