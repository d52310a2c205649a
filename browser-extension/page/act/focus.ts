import { focusedElement } from "../dom";

/** The value that a field had when it took the focus, where the browser will not fire `change` by itself. */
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

/** Fires `change` for an edited field, if the browser will not. */
export function commitField(): void {
  if (entered && valueOf(entered.field) !== entered.value) {
    entered.value = valueOf(entered.field);
    entered.field.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

/** Moves the focus. A page that is not focused itself gets no focus events from the browser, so they are made up. */
export function moveFocus(target: Element | undefined): void {
  const previous = focusedElement();
  if (previous === target) return;
  let isAnnounced = false;
  const hear = (): void => void (isAnnounced = true);
  const hearChange = (): void => (entered = undefined);
  previous?.addEventListener("change", hearChange, { capture: true, once: true });
  for (const type of ["focus", "blur"]) addEventListener(type, hear, true);
  if (target instanceof HTMLElement || target instanceof SVGElement) target.focus({ preventScroll: true });
  else if (previous instanceof HTMLElement) previous.blur();
  for (const type of ["focus", "blur"]) removeEventListener(type, hear, true);
  const now = focusedElement();
  if (isAnnounced || document.hasFocus() || now === previous) return void (entered = undefined);
  // Firefox answers even a made-up blur with a `change` of its own.
  if (previous) announce(previous, ["blur", "focusout"], now);
  previous?.removeEventListener("change", hearChange, true);
  commitField();
  entered = now && { field: now, value: valueOf(now) };
  if (now) announce(now, ["focus", "focusin"], previous);
}
