import { clipboardUseOf, hasCommandKey, isMovingKey, type Keystroke, stepOf } from "../../shared/keys";
import { focusedElement, pageRoot, queryAll } from "../dom";
import { nextTask } from "../time";
import { kindOf } from "./fields";
import { commitField, moveFocus } from "./focus";
import { scrollBox, scrollerOf } from "./scrolling";
import { keyInControl } from "./synthetic-controls";
import { edit, erase, isEditable, moveByKey, shortcut, useClipboard } from "./synthetic-editing";
import { escapeFrom } from "./synthetic-layers";
import { activate, modifierFlags, send } from "./synthetic-pointer";
import { keyboardPlace, tab } from "./synthetic-tabbing";
import { noteLimit } from "./watch";

/** Synthetic key events have no default actions, so the common ones are carried out here. */

const BUTTON = "button,summary,input:is([type=button],[type=submit],[type=reset],[type=image],[type=file])";

function submitFrom(input: HTMLInputElement): void {
  commitField(input);
  const members = [...(input.form?.elements ?? [])];
  const button = queryAll("button:not([type=button],[type=reset]),input:is([type=submit],[type=image])").find(
    (each) => input.form && Reflect.get(each, "form") === input.form,
  );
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

function scrollByKey(key: string, step: number): void {
  const axis = /Left|Right/.test(key) ? "x" : "y";
  const box = scrollerOf(keyboardPlace()?.element, axis);
  const distance = key.startsWith("Arrow") ? 40 : /Home|End/.test(key) ? box.scrollHeight : box.clientHeight * 0.9;
  scrollBox(box, axis === "x" ? step * distance : 0, axis === "y" ? step * distance : 0);
}

function navigate(element: Element, stroke: Keystroke): void {
  const { key } = stroke;
  const step = stepOf(key);
  if (element instanceof HTMLInputElement && element.type === "radio" && key.startsWith("Arrow"))
    stepRadio(element, step);
  else if (isEditable(element) && !(key.startsWith("Page") && element.localName === "input"))
    moveByKey(element, stroke, step);
  else scrollByKey(key, step);
}

function escape(element: Element): void {
  if (element instanceof HTMLInputElement && element.type === "search" && element.value) {
    element.select();
    edit(element, "deleteContentBackward", "delete");
  } else escapeFrom(element);
}

function enter(element: Element, isShifted: boolean): void {
  const breaking = isShifted || element.localName === "textarea" ? "insertLineBreak" : "insertParagraph";
  if (element.matches(`a[href],${BUTTON}`)) activate(element, {});
  else if (element instanceof HTMLInputElement) submitFrom(element);
  else edit(element, breaking, breaking);
}

function defaultAction(element: Element, stroke: Keystroke): void {
  const { key, text, modifiers } = stroke;
  const isShifted = modifiers.includes("Shift");
  if (keyInControl(element, stroke)) return;
  if (key === "Tab") tab(isShifted ? -1 : 1);
  else if (key === "Escape") escape(element);
  else if (text === "\r") enter(element, isShifted);
  else if (kindOf(element) === "value")
    noteLimit("synthetic keys cannot edit this kind of field; browser_type its value");
  else if (key === "Backspace" || key === "Delete") erase(element, stroke);
  else if (isMovingKey(key)) navigate(element, stroke);
  else if (text === " " && element.matches(`${BUTTON},[type=checkbox],[type=radio]`)) activate(element, {});
  else if (text === " " && !element.matches(":read-write,input,select,textarea")) scrollByKey(key, isShifted ? -1 : 1);
  else if (text) edit(element, "insertText", "insertText", text);
  else if (hasCommandKey(modifiers)) shortcut(element, stroke);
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
