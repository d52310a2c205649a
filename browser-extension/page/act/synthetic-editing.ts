import { type ClipboardUse, hasCommandKey, type Keystroke } from "../../shared/keys";
import { focusedElement, pageRoot } from "../dom";
import { nextTask } from "../time";
import { fireClipboardEvent, selectedText } from "./clipboard";
import { kindOf } from "./fields";
import { hasSelection, IS_GECKO, moveCaret, type Unit } from "./synthetic-caret";
import { send } from "./synthetic-pointer";
import { noteLimit } from "./watch";

export function isEditable(element: Element): boolean {
  return /text|editor/.test(kindOf(element)) && !element.matches(":read-only");
}

/** Firefox announces an extension's edit command with a real `beforeinput`. Chromium does not. */
export function edit(element: Element, inputType: string, command: string, data?: string, select = () => true): void {
  const init = { inputType, data: data ?? null, bubbles: true, cancelable: true, composed: true };
  if (!isEditable(element) || !(IS_GECKO || send(element, new InputEvent("beforeinput", init))) || !select()) return;
  // oxlint-disable-next-line typescript/no-deprecated -- nothing else edits as typing does, with undo and input events
  document.execCommand(command, false, data);
}

export async function syntheticText(text: string): Promise<void> {
  const element = focusedElement() ?? pageRoot();
  const hasParagraphs = kindOf(element) === "editor" && text.includes("\n");
  // Rich editors disagree about line breaks in an edit command, but all take them in a paste.
  if (!hasParagraphs || IS_GECKO || fireClipboardEvent(element, "paste", text)) await insert(element, text);
}

async function insert(element: Element, text: string): Promise<void> {
  const hasParagraphs = kindOf(element) === "editor" && text.includes("\n");
  for (const piece of hasParagraphs ? (text.match(/\n|[^\n]+/g) ?? []) : [text]) {
    if (hasParagraphs && piece === "\n") edit(element, "insertParagraph", "insertParagraph");
    else edit(element, "insertText", "insertText", piece);
    if (hasParagraphs) await nextTask();
  }
}

/** Covers the habits of every system, which do not clash. */
function unitOf({ key, modifiers }: Keystroke): Unit {
  const isMeta = modifiers.includes("Meta");
  const isFar = hasCommandKey(modifiers);
  if (/Home|End/.test(key)) return isFar ? "documentboundary" : "lineboundary";
  if (/Up|Down/.test(key)) return isMeta || key.startsWith("Page") ? "documentboundary" : "line";
  return isMeta ? "lineboundary" : isFar || modifiers.includes("Alt") ? "word" : "character";
}

function moveOrTell(field: Element, step: number, unit: Unit, isExtending: boolean): boolean {
  const hasMoved = moveCaret(field, step, unit, isExtending);
  if (!hasMoved) noteLimit("synthetic keys cannot move the caret in this kind of field; browser_type its whole value");
  return hasMoved;
}

export function moveByKey(field: Element, stroke: Keystroke, step: number): void {
  moveOrTell(field, step, unitOf(stroke), stroke.modifiers.includes("Shift"));
}

export function erase(element: Element, stroke: Keystroke): void {
  const isBack = stroke.key === "Backspace";
  const unit = unitOf(stroke);
  const amount = unit === "character" ? "Content" : unit === "word" ? "Word" : "SoftLine";
  const select = (): boolean =>
    unit === "character" ||
    hasSelection(element) ||
    (moveOrTell(element, isBack ? -1 : 1, unit, true) && hasSelection(element));
  edit(
    element,
    `delete${amount}${isBack ? "Backward" : "Forward"}`,
    isBack ? "delete" : "forwardDelete",
    undefined,
    select,
  );
}

export function shortcut(element: Element, { key, modifiers }: Keystroke): void {
  const command = { a: "selectAll", z: modifiers.includes("Shift") ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
  const style = { b: "Bold", i: "Italic", u: "Underline" }[key];
  if (style && kindOf(element) === "editor") edit(element, `format${style}`, style);
  else if (command === "selectAll" && kindOf(element) === "editor") getSelection()?.selectAllChildren(element);
  // oxlint-disable-next-line typescript/no-deprecated -- the only way to reach the browser's undo history
  else if (command) document.execCommand(command);
}

export async function useClipboard(element: Element, use: ClipboardUse, clipboard: string | undefined): Promise<void> {
  if (use === "paste" && clipboard === undefined)
    noteLimit(
      "nothing was pasted: you have copied nothing, and the user's clipboard is not yours to use. Enter text with browser_type",
    );
  else if (use === "paste") {
    if (fireClipboardEvent(element, use, clipboard)) await insert(element, clipboard ?? "");
  } else if (fireClipboardEvent(element, use) && use === "cut" && selectedText())
    edit(element, "deleteByCut", "delete");
}
