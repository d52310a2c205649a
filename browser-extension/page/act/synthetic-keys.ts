import type { Keystroke } from "../../shared/keys";
import { closest, focusedElement, pageRoot, queryAll } from "../dom";
import { isRendered } from "../read/visibility";
import { nextTask } from "../time";
import { announceChange, kindOf } from "./fields";
import { commitField, moveFocus } from "./focus";
import { scroll } from "./scrolling";
import { activate, FOCUSABLE, lightPopovers, modifierFlags, send } from "./synthetic-pointer";

/** Synthetic key events have no default actions, so the common ones are carried out here. */

function isEditable(element: Element): boolean {
  return /text|editor/.test(kindOf(element)) && !element.matches(":read-only");
}

/** Firefox announces an extension's edit command with a real `beforeinput`. Chromium does not. */
const ANNOUNCES_EDITS = "mozInnerScreenX" in window;

function edit(element: Element, inputType: string, command: string, data?: string): void {
  const init = { inputType, data: data ?? null, bubbles: true, cancelable: true, composed: true };
  if (!isEditable(element) || !(ANNOUNCES_EDITS || send(element, new InputEvent("beforeinput", init)))) return;
  // oxlint-disable-next-line typescript/no-deprecated -- nothing else edits as typing does, with undo and input events
  document.execCommand(command, false, data);
}

/** Rich editors disagree about line breaks in an edit command, but all take them in a paste. Firefox has no such paste. */
function paste(element: Element, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return !send(
    element,
    new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}

export async function syntheticText(text: string): Promise<void> {
  const element = focusedElement() ?? pageRoot();
  const hasParagraphs = kindOf(element) === "editor" && text.includes("\n");
  if (hasParagraphs && !ANNOUNCES_EDITS && paste(element, text)) return;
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

function stepValue(element: Element, step: number, isVertical: boolean): boolean {
  if (element instanceof HTMLSelectElement) {
    element.selectedIndex = Math.min(element.length - 1, Math.max(0, element.selectedIndex + step));
  } else if (
    element instanceof HTMLInputElement &&
    (element.type === "range" || (element.type === "number" && isVertical))
  ) {
    element.stepUp(isVertical ? -step : step);
  } else if (element instanceof HTMLInputElement && element.type === "radio") {
    const group = queryAll("input[type=radio]:enabled").filter((radio) => radio.getAttribute("name") === element.name);
    const next = group.at((group.indexOf(element) + step) % group.length);
    moveFocus(next);
    if (next) activate(next, {});
    return true;
  } else return false;
  announceChange(element);
  return true;
}

function navigate(element: Element, { key, modifiers }: Keystroke): void {
  const step = /Up|Left|Home/.test(key) ? -1 : 1;
  const isVertical = /Up|Down/.test(key);
  if (key.startsWith("Arrow") && stepValue(element, step, isVertical)) return;
  const isFar = modifiers.includes("Control") || modifiers.includes("Meta");
  if (kindOf(element) === "editor" && isFar && /Home|End|ArrowUp|ArrowDown/.test(key)) {
    getSelection()?.collapse(element, step < 0 ? 0 : element.childNodes.length);
  } else if (isEditable(element)) {
    const unit = key.startsWith("Arrow")
      ? isVertical
        ? "line"
        : isFar
          ? "word"
          : "character"
      : isFar
        ? "documentboundary"
        : "lineboundary";
    getSelection()?.modify(modifiers.includes("Shift") ? "extend" : "move", step < 0 ? "backward" : "forward", unit);
  } else if (key === "Home" || key === "End") scroll(undefined, { to: step < 0 ? "top" : "bottom" });
  else
    scroll(
      undefined,
      isVertical ? { deltaY: step * (key.startsWith("Page") ? innerHeight * 0.9 : 40) } : { deltaX: step * 40 },
    );
}

function defaultAction(element: Element, stroke: Keystroke): void {
  const { key, text, modifiers } = stroke;
  if (key === "Tab") tabFrom(element, modifiers.includes("Shift") ? -1 : 1);
  else if (key === "Backspace") edit(element, "deleteContentBackward", "delete");
  else if (key === "Delete") edit(element, "deleteContentForward", "forwardDelete");
  else if (/^(?:Arrow|Page|Home$|End$)/.test(key)) navigate(element, stroke);
  else if (key === "Escape") {
    const dialog = closest(element, "dialog:modal");
    const popover = lightPopovers().at(-1);
    if (popover) popover.hidePopover();
    else if (dialog instanceof HTMLDialogElement && dialog.dispatchEvent(new Event("cancel", { cancelable: true })))
      dialog.close();
  } else if (text === "\r") {
    if (element.matches("a[href],button,summary,input:is([type=button],[type=submit],[type=reset])"))
      activate(element, {});
    else if (element instanceof HTMLInputElement) submitFrom(element);
    else
      edit(
        element,
        element.localName === "textarea" ? "insertLineBreak" : "insertParagraph",
        element.localName === "textarea" ? "insertLineBreak" : "insertParagraph",
      );
  } else if (
    text === " " &&
    element.matches("button,summary,input:is([type=checkbox],[type=radio],[type=button],[type=submit])")
  ) {
    activate(element, {});
  } else if (text) edit(element, "insertText", "insertText", text);
  else if (modifiers.includes("Control") || modifiers.includes("Meta")) {
    const command = { a: "selectAll", z: modifiers.includes("Shift") ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    if (command === "selectAll" && kindOf(element) === "editor") getSelection()?.selectAllChildren(element);
    // oxlint-disable-next-line typescript/no-deprecated -- the only way to reach the browser's undo history
    else if (command) document.execCommand(command);
  }
}

export async function syntheticKeys(strokes: Keystroke[]): Promise<void> {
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
    if (fire("keydown", keyCode) && (!text || fire("keypress", text.charCodeAt(0))))
      defaultAction(focusedElement() ?? pageRoot(), stroke);
    fire("keyup", keyCode);
    // Frameworks render in microtasks, which run between real keystrokes too.
    await (kindOf(focusedElement() ?? pageRoot()) === "editor" ? nextTask() : Promise.resolve());
  }
}
