import type { Crossing } from "../../shared/page-api";
import { closest, contains, eachChild, focusedElement, isElement, isFrame, pageRoot, shadowRootOf } from "../dom";
import { frameElement, frameHandle } from "../frames";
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

interface Place {
  element: Element;
  /** The element comes after the place, instead of holding it. */
  isAhead?: boolean;
}

/** Where keys start. */
export function keyboardPlace(): Place | undefined {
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

let crossing: Crossing | null = null;

/** Where the last Tab has to go on, if not in this frame. */
export function takeCrossing(): Crossing | null {
  const taken = crossing;
  crossing = null;
  return taken;
}

/** `origin` is for a Tab that has come from another frame: the parent, or the child with that handle. */
export function tab(step: number, origin?: Crossing): void {
  const place =
    origin === undefined ? keyboardPlace() : origin === "parent" ? undefined : { element: frameElement(origin) };
  const { element: from, isAhead = false }: Partial<Place> = place ?? {};
  const root = (from && closest(from, ":modal")) ?? pageRoot();
  const rank = (node: Element): number => (node instanceof HTMLElement && node.tabIndex > 0 ? node.tabIndex : 1e6);
  const order = [...elementsIn(root)]
    .filter((node) => node === from || isStop(node))
    .toSorted((a, b) => rank(a) - rank(b));
  const at = from ? order.indexOf(from) : -1;
  const split = Math.max(0, step > 0 && !isAhead ? at + 1 : at);
  const [behind, ahead] = [order.slice(0, split), order.slice(split)];
  // Only the page itself goes round, where the browser would go on to its own controls.
  const onward = window === top || at < 0 ? [...ahead, ...behind] : step > 0 ? ahead : behind;
  // A group of radios is one stop: the checked one, if there is one.
  const isPassed = (node: Element): boolean =>
    (!isAhead && isSameGroup(from, node)) ||
    (node.matches("[type=radio]:not(:checked)") &&
      order.some((other) => isSameGroup(node, other) && other.matches(":checked")));
  const next = (step > 0 ? onward : onward.toReversed()).find((node) => isStop(node) && !isPassed(node));
  crossing = next ? (isFrame(next) ? frameHandle(next) : null) : window === top ? null : "parent";
  moveFocus(next);
  if (!next || !contains(next, focusedElement() ?? root)) return;
  notePlace(next);
  if (next instanceof HTMLInputElement) next.select();
  next.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
}
