import { Failure } from "../../../src/protocol/failure";
import type { Point } from "../../shared/input";
import type { Locator, ScrollRequest } from "../../shared/page-api";
import { closest, elementAt, lineage, parentOf } from "../dom";
import { locate } from "../locate";
import { nameInFull } from "../refs";

function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function scrollsOn(element: Element, axis: "x" | "y"): boolean {
  const overflows =
    axis === "y" ? element.scrollHeight > element.clientHeight + 1 : element.scrollWidth > element.clientWidth + 1;
  if (!overflows || element === pageScroller()) return overflows;
  // The body's overflow belongs to the viewport unless the root has one too.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === "visible") return false;
  return /auto|scroll/.test(getComputedStyle(element)[axis === "y" ? "overflowY" : "overflowX"]);
}

/** Returns a function that puts every box around the element back where it was. */
export function rememberScroll(element: Element): () => void {
  const places = [...lineage(parentOf(element))].map((node) => ({ node, left: node.scrollLeft, top: node.scrollTop }));
  return () => places.forEach(({ node, left, top }) => node.scrollTo({ left, top, behavior: "instant" }));
}

/** Scrolls the boxes around `element` until `point` stands at a share of their height, to get it clear of bars. */
export function scrollPointTo(element: Element, point: () => Point, share: number): void {
  for (const node of lineage(parentOf(element))) {
    if (getComputedStyle(node).position === "fixed" && !scrollsOn(node, "y")) return;
    if (!scrollsOn(node, "y") && !scrollsOn(node, "x")) continue;
    const box = node === pageScroller() ? new DOMRect(0, 0, innerWidth, innerHeight) : node.getBoundingClientRect();
    const { x, y } = point();
    const left = x > box.left && x < box.right ? 0 : x - box.left - box.width / 2;
    node.scrollBy({ left, top: y - box.top - box.height * share, behavior: "instant" });
  }
}

let scrolled: { box: Element; axis: "x" | "y"; from: number } | undefined;

/** Apps often scroll a box that fills the window rather than the page. */
function mainScroller(axis: "x" | "y"): Element {
  const boxes = [0.5, 0.75, 0.25].flatMap((share) => {
    const hit = elementAt(innerWidth * share, innerHeight / 2);
    return (hit && closest(hit, (node) => scrollsOn(node, axis))) ?? [];
  });
  const isLocked = [document.documentElement, document.body].some(
    (node) => getComputedStyle(node).overflowY === "hidden",
  );
  return scrollsOn(pageScroller(), axis) && !isLocked ? pageScroller() : (boxes[0] ?? pageScroller());
}

function nameOfBox(box: Element): string {
  return box === pageScroller() ? "the page" : nameInFull(box);
}

export function scrolledLine(box: Element): string {
  return `~ ${nameOfBox(box)} scrolled to ${box.scrollLeft ? `x=${Math.round(box.scrollLeft)}, ` : ""}y=${Math.round(box.scrollTop)}`;
}

/** The box that scrolls for an element, or for the page as a whole. */
export function scrollerOf(target: Element | undefined, axis: "x" | "y"): Element {
  return target ? (closest(target, (node) => scrollsOn(node, axis)) ?? pageScroller()) : mainScroller(axis);
}

export function scrollBox(box: Element, left: number, top: number): void {
  const { scrollLeft, scrollTop } = box;
  box.scrollBy({ left, top, behavior: "instant" });
  // A hidden tab has no frames, and so would never tell the page.
  if (document.hidden && (box.scrollLeft !== scrollLeft || box.scrollTop !== scrollTop))
    (box === pageScroller() ? document : box).dispatchEvent(new Event("scroll", { bubbles: box === pageScroller() }));
}

export function scroll(locator: Locator | undefined, { deltaX, deltaY, to }: ScrollRequest): string {
  const target = locator && locate(locator);
  const axis = to === "left" || to === "right" || (deltaX && !deltaY) ? "x" : "y";
  const box = scrollerOf(target, axis);
  scrolled = { box, axis, from: axis === "y" ? box.scrollTop : box.scrollLeft };
  if (target && to === undefined && deltaX === undefined && deltaY === undefined && !scrollsOn(target, axis)) {
    if (!target.checkVisibility())
      throw new Failure("hidden", `${nameInFull(target)} is not visible, so it cannot be scrolled to`);
    target.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    return `scrolled to ${nameInFull(target)}`;
  }
  const far = (to === "top" || to === "left" ? -1 : 1) * (box.scrollHeight + box.scrollWidth);
  const screenful = deltaX === undefined ? box.clientHeight * 0.9 : 0;
  const [left, top] = to ? (axis === "x" ? [far, 0] : [0, far]) : [deltaX ?? 0, deltaY ?? screenful];
  scrollBox(box, left, top);
  const hasMoved = scrolled.from !== (axis === "y" ? box.scrollTop : box.scrollLeft);
  const name = nameOfBox(box);
  return hasMoved ? `scrolled ${name}` : `${name} did not move`;
}

/** Asked after the page has settled, since loading more content moves the end. */
export function scrollPosition(): string {
  const { box = pageScroller(), axis = "y" } = scrolled ?? {};
  const height = box.scrollHeight - box.clientHeight;
  // A reversed column, as chats use, counts from its bottom.
  const isReversed = getComputedStyle(box).flexDirection === "column-reverse";
  const [at, most] =
    axis === "y"
      ? [box.scrollTop + (isReversed ? height : 0), height]
      : [Math.abs(box.scrollLeft), box.scrollWidth - box.clientWidth];
  const edge = most <= 0 ? " (it all fits)" : at < 1 ? " (the start)" : at > most - 1 ? " (the end)" : "";
  return `${axis}=${Math.round(at)} of ${most}${edge}`;
}
