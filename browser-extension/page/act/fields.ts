import { Failure } from "../../../src/protocol/failure";
import { quote } from "../../../src/protocol/wording";
import type { FieldKind, FieldState, TypingPlan } from "../../shared/page-api";
import { listeners } from "../bridge";
import { closest, contains, focusedElement, isTextBox, lineage, queryAll } from "../dom";
import { isControlRole, isEditor, roleOf } from "../read/roles";
import { isChecked, rawValue, shownValue } from "../read/states";
import { surfacesOf } from "../read/visibility";
import { currentElementOf, nameInFull } from "../refs";
import { isSecret, markSecret } from "../secrets";
import { nextFrame, nextTask } from "../time";
import { announceChange, moveFocus } from "./focus";
import { guard } from "./guard";
import { settle } from "./settle";
import { subject, subjectElement } from "./subject";
import { watched } from "./watch";

const FIELD =
  "input:not([type=hidden],[type=button],[type=submit]),textarea,select,[contenteditable]:not([contenteditable=false])";
const FORMATS: Record<string, string> = {
  date: "2027-03-09",
  time: "14:30",
  "datetime-local": "2027-03-09T14:30",
  month: "2027-03",
  week: "2027-W10",
  color: "#ff8800",
  range: "50",
};
/** Up to these lengths text goes as keystrokes, if the field or else only the page listens for keys. */
const KEYS_FOR_FIELD = 300;
const KEYS_FOR_PAGE = 64;

/** The field that a label, a wrapper or a paragraph of an editor stands for. */
export function fieldIn(element: Element): Element {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (element instanceof HTMLElement && element.isContentEditable) return closest(element, isEditor) ?? element;
  const role = roleOf(element);
  if (element.matches(FIELD) || role === "radiogroup" || (isControlRole(role) && !/combobox|textbox/.test(role)))
    return element;
  const [only, another] = queryAll(FIELD, element).filter((field) => surfacesOf(field).length > 0);
  return only && !another ? only : element;
}

export function kindOf(element: Element): FieldKind {
  const role = roleOf(element);
  if (element instanceof HTMLSelectElement) return "select";
  if (/^(?:checkbox|switch|menuitemcheckbox)$/.test(role) || element.hasAttribute("aria-pressed")) return "toggle";
  if (/^(?:radio|radiogroup|menuitemradio)$/.test(role) || element.matches("fieldset:has([type=radio])"))
    return "radio";
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return "file";
    if (element.readOnly && role === "combobox") return "choice";
    return element.type in FORMATS ? "value" : role === "button" ? "other" : "text";
  }
  if (element instanceof HTMLTextAreaElement) return "text";
  if (isEditor(element)) return "editor";
  return role === "combobox" || role === "listbox" || element.ariaHasPopup === "listbox" ? "choice" : "other";
}

/** Select libraries search through a sliver of an input, whose text is thrown away unless an option is chosen. */
export function isPicker(element: Element): boolean {
  return element instanceof HTMLInputElement && element.role === "combobox" && element.offsetWidth < 10;
}

export function focus(): void {
  const element = subjectElement();
  moveFocus(element);
  const focused = focusedElement();
  if (focused && contains(element, focused)) return;
  const holder = focused ? `; it is on ${nameInFull(focused)}` : "";
  throw new Failure(
    "not_focused",
    `${nameInFull(element)} did not take the focus${holder}. Nothing was typed; pick a field`,
  );
}

function checkWritable(element: Element): void {
  if (!(isTextBox(element) && element.readOnly) && element.ariaReadOnly !== "true") return;
  throw new Failure(
    "not_editable",
    `${nameInFull(element)} is read-only. Nothing was typed; if it opens a picker, click it`,
  );
}

/** The boxes of a code that is typed a character or a group at a time, from the subject on. */
let boxes: HTMLInputElement[] = [];
const spreads = new WeakMap<Element, HTMLInputElement[]>();

function boxesFrom(element: Element, length: number): HTMLInputElement[] {
  const isSmall = (input: Element): input is HTMLInputElement =>
    input instanceof HTMLInputElement &&
    kindOf(input) === "text" &&
    ((input.maxLength > 0 && input.maxLength <= 6) || input.offsetWidth < 64);
  if (!isSmall(element) || length <= Math.max(1, element.maxLength)) return [];
  for (const holder of [...lineage(element)].slice(1, 4)) {
    const inputs = queryAll("input:not([type=hidden])", holder).filter(isSmall);
    if (inputs.length > 1) return inputs.slice(inputs.indexOf(element));
  }
  return [];
}

function hearsKeys(element: Element): boolean {
  return listeners.key.has(element) || element.matches("[onkeydown],[onkeypress],[onkeyup]");
}

/** Focuses the subject, selects what is to be replaced, and says how to type. Keys that nothing hears are not sent. */
export function prepareTyping(length: number, append: boolean): TypingPlan {
  const element = subjectElement();
  focus();
  // Some fields are read-only until they are focused, to keep autofill out.
  checkWritable(element);
  boxes = boxesFrom(element, length);
  for (const box of [element, ...boxes]) spreads.set(box, boxes);
  const secret = isSecret(element);
  if (secret) boxes.forEach(markSecret);
  if (isTextBox(element)) {
    element.select();
    if (append && element.selectionStart !== null)
      element.setSelectionRange(element.value.length, element.value.length);
  }
  const isHeardHere = closest(element, hearsKeys) !== undefined;
  const isHeard = isHeardHere || listeners.globalKeys || document.body.matches("[onkeydown],[onkeypress],[onkeyup]");
  const kind = kindOf(element);
  const needsKeys = kind !== "text" && kind !== "editor";
  const most = !isHeard ? 0 : isHeardHere && kind === "text" ? KEYS_FOR_FIELD : KEYS_FOR_PAGE;
  // A rich editor turns some keystrokes into formatting or closes their brackets. An edit is taken as it is.
  const isRich = kind === "editor" && (element.firstElementChild !== null || !isHeardHere);
  const how = boxes.length > 1 ? "steps" : needsKeys || (length <= most && !isRich) ? "keys" : "insert";
  guard("keys", true);
  return {
    how,
    hearsKeys: isHeard && !isRich,
    isBoxed: boxes.length > 1,
    hasCaret: !isTextBox(element) || element.selectionStart !== null,
    before: rawValue(element) ?? "",
    secret,
  };
}

/** Lets the page react to one key, and follows the focus if it was passed to the next box. */
export async function nextBox(): Promise<void> {
  await settle(120);
  await nextTask();
  const next = boxes.find((box) => box === focusedElement());
  if (!next || next === subject.element) return;
  subject.element = next;
  next.select();
}

export async function fieldState(ref?: string): Promise<FieldState> {
  if (subject.element && isEditor(subject.element)) await nextFrame();
  const field = ref === undefined ? subjectElement() : currentElementOf(ref);
  const spread = spreads.get(field) ?? [];
  const isSpread = spread.slice(1).some((box) => box.value !== "");
  const value = isSpread ? spread.map((box) => box.value).join("") : rawValue(field);
  return {
    value,
    shown: shownValue(field, value ?? "", 200),
    maxLength: isTextBox(field) && !isSpread ? field.maxLength : -1,
    checked: isChecked(field),
    pageChanged: watched.current?.isRestructured ?? false,
  };
}

/** Blurs the field, which is when `change` fires and most validation runs. */
export function leaveField(): void {
  if (subject.element && subject.element === focusedElement()) moveFocus(undefined);
}

function normalValue(type: string, typed: string): string {
  const text = typed.trim();
  if (type === "color")
    return text
      .toLowerCase()
      .replace(/^#?([\da-f])([\da-f])([\da-f])$/, "$1$1$2$2$3$3")
      .replace(/^(?=[\da-f]{6}$)/, "#");
  if (type === "range") return text;
  const twelveHour = /(\d{1,2})(:\d\d)?\s*([ap])\.?m\.?$/i;
  return text
    .replace(
      twelveHour,
      (_, hour: string, minutes = ":00", half: string) =>
        `${(Number(hour) % 12) + (/p/i.test(half) ? 12 : 0)}${minutes}`,
    )
    .replace(/^(\d{4})[/.](\d+)[/.](\d+)/, "$1-$2-$3")
    .replace(/\b\d\b/g, "0$&");
}

/** Fields with a picker take keystrokes in the user's locale, so their value is set as the picker would set it. */
export function setValue(typed: string): string {
  const field = subjectElement();
  if (!(field instanceof HTMLInputElement)) return typed;
  checkWritable(field);
  const value = normalValue(field.type, typed);
  const probe = Object.assign(document.createElement("input"), { type: field.type, value });
  const isValid =
    field.type === "range"
      ? value !== "" && Number.isFinite(Number(value))
      : field.type === "color"
        ? /^#[\da-f]{6}$/.test(value)
        : value === "" || probe.value !== "";
  if (!isValid) {
    throw new Failure(
      "invalid_input",
      `${nameInFull(field)} takes a ${field.type} written like ${FORMATS[field.type]}, not ${quote(typed)}`,
    );
  }
  moveFocus(field);
  field.value = value;
  announceChange(field);
  return field.type === "range" ? String(Number(value)) : probe.value;
}
