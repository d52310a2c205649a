import { type ClipboardUse, clipboardUseOf, type Keystroke } from "../../shared/keys";
import { closest, focusedElement, pageRoot, queryAll } from "../dom";
import { isRendered } from "../read/visibility";
import { nextTask } from "../time";
import { fireClipboardEvent, selectedText } from "./clipboard";
import { kindOf } from "./fields";
import { commitField, moveFocus } from "./focus";
import { scrollBox, scrollerOf } from "./scrolling";
import { hasSelection, IS_GECKO, moveCaret, type Unit } from "./synthetic-caret";
import { keyInControl } from "./synthetic-controls";
import { activate, FOCUSABLE, lightPopovers, modifierFlags, send } from "./synthetic-pointer";
import { noteLimit } from "./watch";

/** Synthetic key events have no default actions, so the common ones are carried out here. */

function isEditable(element: Element): boolean {
  return /text|editor/.test(kindOf(element)) && !element.matches(":read-only");
}

/** Firefox announces an extension's edit command with a real `beforeinput`. Chromium does not. */
function edit(element: Element, inputType: string, command: string, data?: string, select = () => true): void {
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

function tabFrom(element: Element, step: number): void {
  const root = closest(element, ":modal") ?? document;
  const stops = queryAll(FOCUSABLE, root).filter(
    (node): node is HTMLElement =>
      node instanceof HTMLElement &&
      (node.tabIndex >= 0 || node.isContentEditable) &&
      !node.matches(":disabled") &&
      isRendered(node),
  );
  const order = stops.toSorted((a, b) => (a.tabIndex > 0 ? a.tabIndex : 1e6) - (b.tabIndex > 0 ? b.tabIndex : 1e6));
  const at = order.findIndex((node) => node === element);
  const next = order.at((at < 0 && step < 0 ? -1 : at + step) % order.length);
  moveFocus(next);
  if (next instanceof HTMLInputElement) next.select();
}

function submitFrom(input: HTMLInputElement): void {
  commitField();
  const members = [...(input.form?.elements ?? [])];
  const button = members.find((member) => member.matches("button:not([type=button],[type=reset]),[type=submit]"));
  if (button) activate(button, {});
  else if (members.filter((member) => kindOf(member) === "text" && member.localName === "input").length === 1)
    input.form?.requestSubmit();
}

function stepRadio(radio: HTMLInputElement, step: number): void {
  const group = queryAll("input[type=radio]:enabled").filter((each) => each.getAttribute("name") === radio.name);
  const next = group.at((group.indexOf(radio) + step) % group.length);
  moveFocus(next);
  if (next) activate(next, {});
}

function scrollByKey(element: Element, key: string, step: number): void {
  const axis = /Left|Right/.test(key) ? "x" : "y";
  const box = scrollerOf(element === pageRoot() ? undefined : element, axis);
  const distance = key.startsWith("Arrow") ? 40 : /Home|End/.test(key) ? box.scrollHeight : box.clientHeight * 0.9;
  scrollBox(box, axis === "x" ? step * distance : 0, axis === "y" ? step * distance : 0);
}

/** Covers the habits of every system, which do not clash. */
function unitOf({ key, modifiers }: Keystroke): Unit {
  const isMeta = modifiers.includes("Meta");
  const isFar = isMeta || modifiers.includes("Control");
  if (/Home|End/.test(key)) return isFar ? "documentboundary" : "lineboundary";
  if (/Up|Down/.test(key)) return isMeta || key.startsWith("Page") ? "documentboundary" : "line";
  return isMeta ? "lineboundary" : isFar || modifiers.includes("Alt") ? "word" : "character";
}

function moveOrTell(field: Element, step: number, unit: Unit, isExtending: boolean): boolean {
  const hasMoved = moveCaret(field, step, unit, isExtending);
  if (!hasMoved) noteLimit("synthetic keys cannot move the caret in this kind of field; browser_type its whole value");
  return hasMoved;
}

function navigate(element: Element, stroke: Keystroke): void {
  const { key, modifiers } = stroke;
  const step = /Up|Left|Home/.test(key) ? -1 : 1;
  if (element instanceof HTMLInputElement && element.type === "radio" && key.startsWith("Arrow"))
    stepRadio(element, step);
  else if (isEditable(element)) moveOrTell(element, step, unitOf(stroke), modifiers.includes("Shift"));
  else scrollByKey(element, key, step);
}

function erase(element: Element, stroke: Keystroke): void {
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

function escape(element: Element): void {
  const dialog = closest(element, "dialog:modal");
  const popover = lightPopovers().at(-1);
  if (popover) popover.hidePopover();
  else if (dialog instanceof HTMLDialogElement && dialog.dispatchEvent(new Event("cancel", { cancelable: true })))
    dialog.close();
}

function enter(element: Element): void {
  const breaking = element.localName === "textarea" ? "insertLineBreak" : "insertParagraph";
  if (element.matches("a[href],button,summary,input:is([type=button],[type=submit],[type=reset])"))
    activate(element, {});
  else if (element instanceof HTMLInputElement) submitFrom(element);
  else edit(element, breaking, breaking);
}

function shortcut(element: Element, { key, modifiers }: Keystroke): void {
  const command = { a: "selectAll", z: modifiers.includes("Shift") ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
  if (command === "selectAll" && kindOf(element) === "editor") getSelection()?.selectAllChildren(element);
  // oxlint-disable-next-line typescript/no-deprecated -- the only way to reach the browser's undo history
  else if (command) document.execCommand(command);
}

async function useClipboard(element: Element, use: ClipboardUse, clipboard: string | undefined): Promise<void> {
  if (use === "paste" && clipboard === undefined)
    noteLimit(
      "nothing was pasted: you have copied nothing, and the user's clipboard is not yours to use. Enter text with browser_type",
    );
  else if (use === "paste") {
    if (fireClipboardEvent(element, use, clipboard)) await insert(element, clipboard ?? "");
  } else if (fireClipboardEvent(element, use) && use === "cut" && selectedText())
    edit(element, "deleteByCut", "delete");
}

function defaultAction(element: Element, stroke: Keystroke): void {
  const { key, text, modifiers } = stroke;
  const isBackward = modifiers.includes("Shift");
  if (keyInControl(element, stroke)) return;
  if (key === "Tab") tabFrom(element, isBackward ? -1 : 1);
  else if (key === "Escape") escape(element);
  else if (text === "\r") enter(element);
  else if (kindOf(element) === "value")
    noteLimit("synthetic keys cannot edit this kind of field; browser_type its value");
  else if (key === "Backspace" || key === "Delete") erase(element, stroke);
  else if (/^(?:Arrow|Page|Home$|End$)/.test(key)) navigate(element, stroke);
  else if (
    text === " " &&
    element.matches("button,summary,input:is([type=checkbox],[type=radio],[type=button],[type=submit])")
  )
    activate(element, {});
  else if (text === " " && !element.matches(":read-write,input,select,textarea"))
    scrollByKey(element, key, isBackward ? -1 : 1);
  else if (text) edit(element, "insertText", "insertText", text);
  else if (modifiers.includes("Control") || modifiers.includes("Meta")) shortcut(element, stroke);
}

export async function syntheticKeys(strokes: Keystroke[], clipboard?: string): Promise<void> {
  for (const stroke of strokes) {
    const { key, code, keyCode, text, modifiers } = stroke;
    const fire = (type: string, number: number): boolean => {
      const init = {
        key,
        code,
        keyCode: number,
        which: number,
        charCode: type === "keypress" ? number : 0,
        ...modifierFlags(modifiers),
      };
      return send(
        focusedElement() ?? pageRoot(),
        new KeyboardEvent(type, { ...init, bubbles: true, cancelable: true, composed: true, view: window }),
      );
    };
    if (fire("keydown", keyCode) && (!text || fire("keypress", text.charCodeAt(0)))) {
      const use = clipboardUseOf(stroke);
      if (use) await useClipboard(focusedElement() ?? pageRoot(), use, clipboard);
      else defaultAction(focusedElement() ?? pageRoot(), stroke);
    }
    fire("keyup", keyCode);
    // Frameworks render in microtasks, which run between real keystrokes too.
    await (kindOf(focusedElement() ?? pageRoot()) === "editor" ? nextTask() : Promise.resolve());
  }
}
