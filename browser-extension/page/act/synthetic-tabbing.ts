import { closest, contains, eachChild, focusedElement, isElement, pageRoot, shadowRootOf } from "../dom";
import { isRendered } from "../read/visibility";
import { moveFocus } from "./focus";

const FOCUSABLE =
  "a[href],button,input,select,textarea,summary,iframe,[tabindex],[contenteditable]:not([contenteditable=false])";

/** A range keeps its place when the element there is removed. */
let lastPlace: { range: Range; hash: string } | undefined;

/** Notes where the keyboard goes on from, should nothing have the focus. */
export function notePlace(element: Element): void {
  const range = new Range();
  range.setStart(element, 0);
  lastPlace = { range, hash: location.hash };
}

/** The element at which keys start, and whether it comes after that place instead of holding it. */
export function keyboardPlace(): { element: Element; isAhead?: boolean } | undefined {
  const element =
    focusedElement() ?? (lastPlace?.hash === location.hash ? undefined : document.querySelector(":target"));
  if (element || !lastPlace) return element ? { element } : undefined;
  const { startContainer: holder, startOffset } = lastPlace.range;
  const siblings = [...holder.childNodes];
  const before = siblings.slice(0, startOffset).findLast(isElement);
  const place = siblings.slice(startOffset).find(isElement) ?? before ?? holder;
  return isElement(place) ? { element: place, isAhead: place !== before && place !== holder } : undefined;
}

/** What takes the focus when `target` is pressed. */
export function focusableAt(target: Element): Element | undefined {
  return closest(target, (node) => node.matches(FOCUSABLE) || shadowRootOf(node)?.delegatesFocus === true);
}

function isSameGroup(one: Element | undefined, other: Element): boolean {
  if (!(one instanceof HTMLInputElement && other instanceof HTMLInputElement) || one.name === "") return false;
  return one.type === "radio" && other.type === "radio" && one.name === other.name && one.form === other.form;
}

function isStop(node: Element): node is HTMLElement {
  if (!(node instanceof HTMLElement) || !node.matches(FOCUSABLE) || node.matches(":disabled")) return false;
  const isTabbable = node.hasAttribute("tabindex")
    ? node.tabIndex >= 0
    : !node.matches("a:read-write") && !shadowRootOf(node)?.delegatesFocus;
  return isTabbable && isRendered(node);
}

/** In the order in which they are rendered, through shadow roots and slots. */
function* elementsIn(element: Element): Generator<Element> {
  const children: Element[] = [];
  eachChild(element, (child) => void (isElement(child) && !child.hasAttribute("inert") && children.push(child)));
  yield element;
  for (const child of children) yield* elementsIn(child);
}

export function tab(step: number): void {
  const { element: from, isAhead = false } = keyboardPlace() ?? {};
  const root = (from && closest(from, ":modal")) ?? pageRoot();
  const rank = (node: Element): number => (node instanceof HTMLElement && node.tabIndex > 0 ? node.tabIndex : 1e6);
  const order = [...elementsIn(root)]
    .filter((node) => node === from || isStop(node))
    .toSorted((a, b) => rank(a) - rank(b));
  const at = from ? order.indexOf(from) : -1;
  const split = Math.max(0, step > 0 && !isAhead ? at + 1 : at);
  const onward = [...order.slice(split), ...order.slice(0, split)];
  // A group of radios is one stop: the checked one, if there is one.
  const isPassed = (node: Element): boolean =>
    (!isAhead && isSameGroup(from, node)) ||
    (node.matches("[type=radio]:not(:checked)") &&
      order.some((other) => isSameGroup(node, other) && other.matches(":checked")));
  const next = (step > 0 ? onward : onward.toReversed()).find((node) => isStop(node) && !isPassed(node));
  moveFocus(next);
  if (!next || !contains(next, focusedElement() ?? root)) return;
  notePlace(next);
  if (next instanceof HTMLInputElement) next.select();
  next.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
}
