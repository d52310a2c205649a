import { quote } from "../../../src/protocol/wording";
import { focusedElement, parentOf } from "../dom";
import type { Mention } from "./lines";
import { contentName, givenName, hintFor, seenText, textBeside, tooltipName } from "./names";
import { CONTAINERS, FIELDS, improvisedRole, isControlRole, MESSAGES, NAMED_BY_CONTENT, roleOf, VALUED } from "./roles";
import { optionsOf, statesOf } from "./states";

const NAME_LENGTH = 2000;

export interface Known {
  role: string;
  /** The element's own visible text, where the caller has already read it. */
  content?: string;
  /** Whether to say `focused`. A diff leaves it out, or every click would change two lines. */
  focused?: boolean;
  allOptions?: boolean | undefined;
}

function nameOf(element: Element, role: string, content: () => string): string {
  const given = givenName(element);
  if (given) return given;
  const isField = FIELDS.has(role) || element.localName === "input";
  const takesContent =
    NAMED_BY_CONTENT.has(role) || !(isField || VALUED.has(role) || CONTAINERS.has(role) || role === "iframe");
  const name = (takesContent && content()) || (role === "clickable" ? "" : tooltipName(element));
  if (name || !isField) return name;
  const isTick = role === "checkbox" || role === "radio" || role === "switch";
  return textBeside(element, isTick) || (isTick ? textBeside(element, false) : "");
}

export function mentionOf(element: Element, { role, content: known, focused, allOptions }: Known): Mention {
  let read = known;
  const content = (): string => (read ??= isControlRole(role) ? contentName(element) : seenText(element));
  const name = nameOf(element, role, content);
  const hint = name || !(isControlRole(role) || role === "iframe") ? "" : hintFor(element);
  let label = name ? `${role} ${quote(name, NAME_LENGTH)}` : hint ? `${role} ~${hint}` : role;
  // A label for screen readers may leave out the words that a person sees.
  if (known && known !== name && NAMED_BY_CONTENT.has(role) && /[\p{L}\p{N}]{2}/u.test(known)) {
    if (!name.toLowerCase().includes(known.toLowerCase())) label += ` text ${quote(known, NAME_LENGTH)}`;
  }
  label += statesOf(element, role, VALUED.has(role) && element.firstChild ? content() : "");
  return {
    element,
    role,
    name,
    label: label + (focused ? " focused" : "") + (role === "link" ? "" : optionsOf(element, allOptions)),
  };
}

/** The role under which a snapshot would offer the element, else its tag. */
export function presentedRole(element: Element): string {
  const role = roleOf(element);
  if (isControlRole(role) || CONTAINERS.has(role) || MESSAGES.has(role)) return role;
  const parent = parentOf(element);
  const { cursor } = getComputedStyle(element);
  const ownCursor = parent && getComputedStyle(parent).cursor === cursor ? "" : cursor;
  return improvisedRole(element, ownCursor, true) || role || element.localName;
}

export function describe(element: Element): Mention {
  return mentionOf(element, { role: presentedRole(element), focused: element === focusedElement() });
}

/** The role and a short name, for use in a sentence. */
export function brief({ element, role, name }: Mention): string {
  if (name) return `${role} ${quote(name, 60)}`;
  const hint = hintFor(element);
  return hint ? `${role} ~${hint}` : role;
}
