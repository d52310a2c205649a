import { CLIPBOARD, COPIED } from "../../shared/main-world";
import { focusedElement, isTextBox } from "../dom";
import { isSecret } from "../secrets";

const MOST_CHARACTERS = 1_000_000;

/** Nothing, in a field for a secret. */
export function selectedText(): string {
  const field = focusedElement();
  if (field && isSecret(field)) return "";
  if (isTextBox(field) && field.selectionStart !== null)
    return field.value.slice(field.selectionStart, field.selectionEnd ?? 0);
  const selection = getSelection();
  // Asking a selection for its text lays the page out.
  return selection && (isTextBox(field) || !selection.isCollapsed) ? selection.toString() : "";
}

/** Returns `false` if the page has dealt with it. */
export function fireClipboardEvent(target: Element, type: "copy" | "cut" | "paste", text = ""): boolean {
  const init = { detail: JSON.stringify([type, text]), cancelable: true, composed: true };
  return target.dispatchEvent(new CustomEvent(CLIPBOARD, init));
}

/** Hears what is copied: the selection, and then whatever the page puts in its place. */
export function hearCopies(note: (text: string) => void, signal: AbortSignal): void {
  const hear = (event: Event): void => {
    const text = event instanceof CustomEvent ? String(event.detail) : selectedText();
    if (text && text.length <= MOST_CHARACTERS) note(text);
  };
  for (const type of ["copy", "cut", COPIED]) addEventListener(type, hear, { signal, capture: true });
}
