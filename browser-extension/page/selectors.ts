import type { Trace } from "../../src/protocol/records";
import { subject, subjectElement } from "./act/subject";
import { closest, queryAll } from "./dom";
import { frameElement } from "./frames";
import { contentName, givenName, tooltipName } from "./read/names";
import { isControlRole, NAMED_BY_CONTENT, roleOf } from "./read/roles";

/** Names that a build tool or a library made up, and will make up differently next time. */
const GENERATED = /\d{3}|[:«_]|^(?:css|sc|svelte|jsx)-|[a-z]\d[a-z]/i;

function stepsFor(element: Element): string[] {
  const { id, localName, classList, parentNode } = element;
  const tag = CSS.escape(localName);
  const named = ["data-testid", "name"].flatMap((name) =>
    element.hasAttribute(name) ? `${tag}[${name}="${CSS.escape(element.getAttribute(name) ?? "")}"]` : [],
  );
  const classes = [...classList]
    .filter((name) => !GENERATED.test(name))
    .slice(0, 3)
    .map((name) => `${tag}.${CSS.escape(name)}`);
  const place = [...(parentNode?.children ?? [])].filter((other) => other.localName === localName).indexOf(element) + 1;
  return [
    ...(id && !GENERATED.test(id) ? [`#${CSS.escape(id)}`] : []),
    ...named,
    ...classes,
    tag,
    `${tag}:nth-of-type(${place})`,
  ];
}

/** A short selector that matches only this element, in its own document or shadow root. */
export function selectorOf(element: Element): string {
  const root = element.getRootNode();
  const matches = (selector: string): number =>
    (root instanceof ShadowRoot ? root : document).querySelectorAll(selector).length;
  let tail = "";
  for (let node: Element | null = element; node; node = node.parentElement) {
    const steps = stepsFor(node);
    const unique = steps.slice(0, -1).find((step) => matches(step + tail) === 1);
    if (unique) return unique + tail;
    const siblings = [...(node.parentNode?.children ?? [])];
    tail = ` > ${steps.find((step) => siblings.filter((other) => other.matches(step)).length === 1)}${tail}`;
  }
  return tail.slice(3);
}

export function frameSelector(handle: number): string {
  return selectorOf(frameElement(handle));
}

/** The name by ARIA's rules alone, which are the ones that a test's locator goes by. */
function ariaName(element: Element, role: string): string {
  return givenName(element) || (NAMED_BY_CONTENT.has(role) && contentName(element)) || tooltipName(element);
}

/** How a test would find the subject: by role and name where it has them. */
export function trace(): Omit<Trace, "frames"> {
  const aimed = subjectElement();
  // A styled checkbox is pressed through its label.
  const [pressed = aimed] = subject.surfaces;
  const element = closest(pressed, "a,button") ?? pressed;
  const [role, css] = [roleOf(element), selectorOf(element)];
  const hasOtherRole = element.matches("[type=file],[type=color],[contenteditable]:not([role]),summary");
  const name = isControlRole(role) && !hasOtherRole ? ariaName(element, role) : "";
  if (!name || name.endsWith("…")) return { css };
  const isExposed = (other: Element): boolean =>
    other.checkVisibility({ visibilityProperty: true }) && !closest(other, "[aria-hidden=true]");
  const rivals = queryAll("*")
    .filter((other) => roleOf(other) === role && isExposed(other))
    .map((other) => [other, ariaName(other, role)] as const);
  const twins = rivals.filter(([, other]) => other === name).map(([other]) => other);
  if (!twins.includes(element)) return { css };
  const exact = rivals.filter(([, other]) => other.toLowerCase().includes(name.toLowerCase())).length > 1;
  return { css, role, name, exact, nth: twins.length > 1 ? twins.indexOf(element) : undefined };
}
