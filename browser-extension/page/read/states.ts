import { quote, quoteAll } from "../../../src/protocol/wording";
import { MASK } from "../../../src/protocol/secrets";
import { closest } from "../dom";
import { isSecret } from "../secrets";
import { tidy, withoutUnseen } from "./lines";
import { VALUED } from "./roles";

const CLASS_STATE = /(?:^|\s|is-|--)(active|selected|checked|current|done|completed)(?:$|\s)/;
const SHOWN_OPTIONS = 25;
const PLAIN_TYPES = new Set("text search number range checkbox radio button submit reset image".split(" "));

export function isDisabled(element: Element): boolean {
  return element.matches(":disabled") || closest(element, "[aria-disabled=true]") !== undefined;
}

export function isChecked(element: Element): boolean | "mixed" {
  if (element instanceof HTMLInputElement && /checkbox|radio/.test(element.type)) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  const state = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  return state === "mixed" ? state : state === "true";
}

/** An editor's text, one line for each paragraph. `innerText` would double the breaks between them. */
function editorText(editor: HTMLElement): string {
  const blocks = [...editor.childNodes].filter((node) => node instanceof HTMLElement);
  const isParagraphs =
    blocks.length === editor.childNodes.length && blocks.every((block) => /^(?:P|DIV)$/.test(block.tagName));
  const lines = (isParagraphs ? blocks : [editor]).map((block) => block.innerText.replace(/\n$/, ""));
  return lines
    .join("\n")
    .replaceAll("\u00a0", " ")
    .replace(/[\u200b\ufeff]/g, "");
}

/** What a field holds, unmasked. */
export function rawValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (element instanceof HTMLInputElement && element.files)
    return [...element.files].map(({ name }) => name).join(", ");
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement)
    return element.position < 0 ? undefined : `${Math.round(element.position * 100)}%`;
  if (element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLElement && element.isContentEditable) return editorText(element);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? undefined;
}

export function shownValue(element: Element, value: string, length: number): string {
  if (isSecret(element)) return MASK;
  const quoted = quote(withoutUnseen(value), length);
  return value.length > length ? `${quoted} (${value.length} characters)` : quoted;
}

function ariaStates(element: Element): string {
  let text = "";
  for (const name of element.getAttributeNames()) {
    const state = /^aria-(selected|expanded|pressed|current|required|invalid|readonly|sort|busy)$/.exec(name)?.[1];
    const value = state && element.getAttribute(name);
    if (!value) continue;
    if (value === "false" || value === "none") text += state === "expanded" ? " collapsed" : "";
    else text += state === "sort" ? ` sorted-${value === "descending" ? "descending" : "ascending"}` : ` ${state}`;
  }
  return text;
}

function nativeStates(field: HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement, already: string): string {
  const states = {
    required: field.required,
    readonly: "readOnly" in field && field.readOnly,
    multiple: "multiple" in field && field.multiple,
    // An empty required field is not worth flagging until someone has tried to submit it.
    invalid:
      field.willValidate && !field.validity.valid && (!field.validity.valueMissing || field.matches(":user-invalid")),
  };
  return Object.entries(states)
    .map(([name, isOn]) => (isOn && !already.includes(name) ? ` ${name}` : ""))
    .join("");
}

/** Everything after a control's name: its kind, value and state, with a leading space. */
export function statesOf(element: Element, role: string, contentText: string): string {
  if (role === "link") return element.attributes.length > 1 && element.matches(LINK_STATES) ? linkStates(element) : "";
  let text = "";
  const isInput = element instanceof HTMLInputElement;
  if (isInput && !PLAIN_TYPES.has(element.type)) text += ` ${element.type}`;
  if (VALUED.has(role) || element instanceof HTMLSelectElement || (isInput && element.files)) {
    const value = rawValue(element) ?? contentText;
    if (value) text += ` = ${shownValue(element, value, 400)}`;
  }
  if (isInput && element.type === "range") text += ` (${Number(element.min)} to ${Number(element.max || 100)})`;
  const checked = element.hasAttribute("aria-pressed") ? false : isChecked(element);
  if (checked) text += checked === "mixed" ? " mixed" : " checked";
  if (element.localName === "summary") text += element.parentElement?.hasAttribute("open") ? " expanded" : " collapsed";
  if (element instanceof HTMLOptionElement && element.selected) text += " selected";
  if (element instanceof HTMLMediaElement) text += element.paused ? " paused" : " playing";
  const aria = ariaStates(element);
  // Without ARIA, only a class says which of several is chosen.
  const classState = aria || isInput ? undefined : CLASS_STATE.exec(element.getAttribute("class") ?? "")?.[1];
  text += aria + (classState ? ` ~${classState}` : "");
  if (isInput || element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement)
    text += nativeStates(element, aria);
  if (element.matches(":disabled,[aria-disabled=true],[aria-disabled=true] *")) text += " disabled";
  return text;
}

const LINK_STATES = "[aria-current],[aria-expanded],[aria-selected],[aria-disabled=true]";

function linkStates(link: Element): string {
  return ariaStates(link) + (link.ariaDisabled === "true" ? " disabled" : "");
}

/** The options of a select, or the suggestions of an input with a datalist. */
export function nativeOptions(element: Element): HTMLOptionElement[] | undefined {
  const list =
    element instanceof HTMLInputElement ? element.list : element instanceof HTMLSelectElement ? element : null;
  return list ? [...list.options] : undefined;
}

export function optionLabel(option: HTMLOptionElement): string {
  return tidy(option.label || option.value);
}

export function optionsOf(element: Element, isAll = false): string {
  const labels = nativeOptions(element)
    ?.filter(({ hidden }) => !hidden)
    .map(optionLabel);
  return labels ? ` options: ${quoteAll(labels, isAll ? 5000 : SHOWN_OPTIONS)}` : "";
}
