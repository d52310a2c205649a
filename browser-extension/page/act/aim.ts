import { Failure } from "../../../src/protocol/failure";
import type { Point } from "../../shared/input";
import type { Aim, Locator, Purpose } from "../../shared/page-api";
import { ask } from "../bridge";
import { closest, contains, elementAt, isFrame, lineage, parentOf } from "../dom";
import { frameElement, outOfFrame } from "../frames";
import { locate } from "../locate";
import { isChecked, isDisabled } from "../read/states";
import { imageOf, isSeen, surfacesOf } from "../read/visibility";
import { existingRef, nameInFull, noteActed } from "../refs";
import { nextFrame, pause } from "../time";
import { skipAnimations } from "./animations";
import { fieldIn, isPicker, kindOf } from "./fields";
import { covered } from "./obstacles";
import { rememberScroll, scrollPointTo } from "./scrolling";
import { reach, subject } from "./subject";

const SHARES = [0.5, 0.3, 0.7, 0.1, 0.9, 0.03, 0.97];
const GRID = SHARES.flatMap((y, row) => SHARES.map((x, column) => ({ x, y, rank: row + column }))).toSorted(
  (a, b) => a.rank - b.rank,
);
const PASSING = new Set(["hidden", "disabled", "moving", "covered"]);
const RETRY_MS = 30;
/** After this long, something that only drifts or bobs is as still as it will get. */
const DRIFT_MS = 400;

function areaBox(area: HTMLAreaElement): DOMRect[] {
  const image = imageOf(area)?.getBoundingClientRect();
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = area.shape === "circle" ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [corners.filter((_, index) => index % 2 === 0), corners.filter((_, index) => index % 2 === 1)];
  if (!image || corners.length < 4) return image ? [image] : [];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** A wrapped link has a box for each line. An element without a box of its own has its content's. */
function boxesOf(element: Element): DOMRect[] {
  if (element instanceof HTMLAreaElement) return areaBox(element);
  const content = new Range();
  content.selectNodeContents(element);
  const inner = element.childElementCount < 50 ? [...content.getClientRects()] : [];
  // A straight SVG line has no area, only a stroke.
  const thicken = (box: DOMRect): DOMRect =>
    element instanceof SVGElement && box.width * box.height === 0
      ? new DOMRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2)
      : box;
  return [...[...element.getClientRects()].slice(0, 8).map(thicken), ...inner.slice(0, 6)];
}

function centreOf(element: Element): Point {
  const { left, top, width, height } = boxesOf(element)[0] ?? element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/** What else may take the press that is meant for an input, being drawn over it or around it. */
function standIns(element: Element): Element[] {
  const parent = parentOf(element);
  if (!parent || element.localName !== "input") return [];
  const isSliver = element.role === "combobox" && element.getBoundingClientRect().width < 10;
  const isDrawnOver =
    !isSeen(element) && parent.querySelectorAll("input,button,a").length === 1 && parent.clientHeight < 80;
  return [element.closest("label"), (isSliver || isDrawnOver) && parent].filter((node) => node instanceof Element);
}

/** A floating label or placeholder lies over its field without being in the way of typing. */
function isDecoration(hit: Element, field: Element): boolean {
  const wrapper = [...lineage(field)]
    .slice(1, 4)
    .findLast((node) => node.getBoundingClientRect().height < field.getBoundingClientRect().height + 50);
  return (
    wrapper !== undefined &&
    wrapper !== document.body &&
    contains(wrapper, hit) &&
    getComputedStyle(hit).position !== "fixed"
  );
}

function pointOn(surfaces: Element[], purpose: Purpose): Point | undefined {
  let second: Point | undefined;
  for (const surface of surfaces) {
    for (const box of boxesOf(surface)) {
      const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
      const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
      for (const share of width >= 1 && height >= 1 ? GRID : []) {
        const point = { x: Math.floor(left + width * share.x), y: Math.floor(top + height * share.y) };
        const hit = elementAt(point.x, point.y);
        const relation = hit ? reach(hit, surface) : "missed";
        if (relation === "direct") return point;
        const isUsable =
          relation === "shared" ||
          (purpose !== "press" && relation === "taken") ||
          (purpose === "field" && hit && isDecoration(hit, surface));
        if (isUsable) second ??= point;
      }
    }
  }
  return second;
}

/** Tries the element where it is, then at several heights, since sticky bars can take most of the window. */
function clearPoint(element: Element, surfaces: Element[], purpose: Purpose): { point: Point; scrolled: boolean } {
  const here = pointOn(surfaces, purpose);
  if (here) return { point: here, scrolled: false };
  const surface = surfaces.at(-1) ?? element;
  const restore = rememberScroll(surface);
  const boxed =
    surface instanceof HTMLAreaElement
      ? imageOf(surface)
      : closest(surface, (node) => node.getClientRects().length > 0);
  boxed?.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const centre = centreOf(surface);
  const hit = elementAt(centre.x, centre.y);
  for (const share of SHARES) {
    if (share !== 0.5) scrollPointTo(surface, () => centreOf(surface), share);
    const point = pointOn(surfaces, purpose);
    if (point) return { point, scrolled: true };
  }
  restore();
  throw covered(element, hit);
}

/** How far the element moves in a frame. It is only watched if something could be moving it. */
async function driftOf(element: Element): Promise<number | undefined> {
  if (document.hidden) skipAnimations([...lineage(element)].flatMap((node) => node.getAnimations()));
  const isAnimated = closest(element, (node) => node.getAnimations().some(({ playState }) => playState === "running"));
  if (!isAnimated && !ask("isAnimating")) return undefined;
  const before = centreOf(element);
  // An animation that has only just been started stands still for its first frame.
  for (let frames = isAnimated ? 2 : 1; frames > 0; frames--) await nextFrame();
  const after = centreOf(element);
  return Math.hypot(after.x - before.x, after.y - before.y);
}

function checkUsable(element: Element, surfaces: Element[], purpose: Purpose): void {
  if (isFrame(element)) {
    throw new Failure(
      "invalid_input",
      `${nameInFull(element)} is a frame; take a browser_snapshot with its ref, and act on what is in it`,
    );
  }
  if (surfaces.length === 0) {
    throw new Failure(
      "hidden",
      `${nameInFull(element)} is not visible. Nothing was done; open or hover over what reveals it`,
    );
  }
  if (purpose !== "point" && (isDisabled(element) || closest(element, "button:disabled"))) {
    throw new Failure(
      "disabled",
      `${nameInFull(element)} is disabled. Nothing was done; see what the page needs first`,
    );
  }
}

async function tryAim(locator: Locator, purpose: Purpose, allowedDrift: number): Promise<Aim> {
  const find = (): Element => (purpose === "field" ? fieldIn(locate(locator, true)) : locate(locator, true));
  const first = find();
  const drift = locator.point ? undefined : await driftOf(first);
  // The page may have re-rendered while that was measured.
  const element = drift === undefined ? first : find();
  const surfaces = locator.point ? [element] : surfacesOf(element);
  checkUsable(element, surfaces, purpose);
  if ((drift ?? 0) > allowedDrift)
    throw new Failure("moving", `${nameInFull(element)} keeps moving. Nothing was done; wait for it to stop`);
  surfaces.push(...standIns(element));
  const { point, scrolled } = locator.point
    ? { point: locator.point, scrolled: false }
    : clearPoint(element, surfaces, purpose);
  Object.assign(subject, { element, surfaces });
  const name = nameInFull(locator.point ? (closest(element, "a,button,[role],label,summary") ?? element) : element);
  noteActed(element);
  return {
    name,
    ref: existingRef(element) ?? "",
    point,
    scrolled,
    kind: kindOf(element),
    isPicker: isPicker(element),
    hasDatalist: element.hasAttribute("list"),
    checked: isChecked(element),
  };
}

export async function aim(locator: Locator, purpose: Purpose, patienceMs: number): Promise<Aim> {
  const startedAt = performance.now();
  const { aborts } = subject;
  for (;;) {
    const waited = performance.now() - startedAt;
    try {
      return await tryAim(locator, purpose, waited > DRIFT_MS ? 2 : 0.2);
    } catch (error) {
      const { code, message } = Failure.from(error);
      // An element that is gone gets only a moment, in case it is between two renders.
      const limit = PASSING.has(code) ? patienceMs : message.includes("no longer on the page") ? 300 : 0;
      if (subject.aborts !== aborts || waited >= limit) throw error;
    }
    await pause(RETRY_MS);
  }
}

export function liftPoint(handle: number, inner: Point): { point: Point; scrolled: boolean } {
  const frame = frameElement(handle);
  const where = (): Point => outOfFrame(frame, inner);
  const restore = rememberScroll(frame);
  let obstacle: Element | undefined;
  for (const share of [undefined, ...SHARES]) {
    if (share !== undefined) scrollPointTo(frame, where, share);
    const point = where();
    const hit = elementAt(point.x, point.y);
    if (hit === frame) return { point, scrolled: share !== undefined };
    obstacle ??= hit;
  }
  restore();
  throw covered(frame, obstacle);
}
