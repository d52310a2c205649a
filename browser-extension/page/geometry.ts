import { Failure } from "../../src/protocol/failure";
import type { Box, Point } from "../shared/input";
import type { Embed, Locator, PageInfo } from "../shared/page-api";
import { isFrame, queryAll } from "./dom";
import { frameElement, frameHandle, intoFrame, outOfFrame } from "./frames";
import { locate } from "./locate";
import { unfolded } from "./read/lines";
import { readPage } from "./read/page";
import { surfacesOf } from "./read/visibility";
import { nameInFull, refOf } from "./refs";
import { isSecret } from "./secrets";

export function boxOf(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

export function info(): PageInfo {
  const [entry] = performance.getEntriesByType("navigation");
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    url: location.href,
    title: document.title,
    status: entry instanceof PerformanceNavigationTiming ? entry.responseStatus : 0,
    viewport: {
      x: visualViewport?.offsetLeft ?? 0,
      y: visualViewport?.offsetTop ?? 0,
      width: innerWidth,
      height: innerHeight,
    },
    content: { x: scrollX, y: scrollY, width: scrollWidth, height: scrollHeight },
    visualScale: visualViewport?.scale ?? 1,
  };
}

/** If the locator leads to a frame: that frame, and the locator's point inside it. */
export function frameAt(locator: Locator): { handle: number; point: Point } | null {
  const isFocus = locator.point === undefined && locator.ref === undefined && locator.selector === undefined;
  if (isFocus && document.activeElement === document.body) return null;
  const element = locate(locator);
  return isFrame(element)
    ? { handle: frameHandle(element), point: intoFrame(element, locator.point ?? { x: 0, y: 0 }) }
    : null;
}

export function boxesOutOfFrame(handle: number, boxes: Box[]): Box[] {
  const frame = frameElement(handle);
  return boxes.map(({ x, y, width, height }) => {
    const corners = [0, width].flatMap((dx) => [0, height].map((dy) => outOfFrame(frame, { x: x + dx, y: y + dy })));
    const [xs, ys] = [corners.map((corner) => corner.x), corners.map((corner) => corner.y)];
    return {
      x: Math.min(...xs),
      y: Math.min(...ys),
      width: Math.max(...xs) - Math.min(...xs),
      height: Math.max(...ys) - Math.min(...ys),
    };
  });
}

/** Scrolls an element into view for a screenshot. */
export function reveal(locator: Locator): { name: string; box: Box } {
  const element = locate(locator);
  const [surface] = surfacesOf(element);
  if (!surface) throw new Failure("hidden", `${nameInFull(element)} is not visible, so there is nothing to capture`);
  surface.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const { top, bottom } = surface.getBoundingClientRect();
  // At the very edge it could be under a sticky bar.
  if (bottom - top < innerHeight && (top < 1 || bottom > innerHeight - 1))
    surface.scrollIntoView({ block: "center", behavior: "instant" });
  return { name: nameInFull(element), box: boxOf(surface) };
}

/** The ref and box of each control that touches `area`, by default the viewport. */
export function controlBoxes(area: Box | undefined): { ref: string; box: Box }[] {
  const { x, y, width, height } = area ?? { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const items = readPage(undefined, false);
  const lines = height > innerHeight ? [...unfolded(items)] : items.filter((item) => item.kind !== "fold");
  return lines.flatMap(({ mentions }) =>
    mentions.flatMap((mention) => {
      const box = boxOf(surfacesOf(mention.element)[0] ?? mention.element);
      const overlaps = box.x < x + width && box.x + box.width > x && box.y < y + height && box.y + box.height > y;
      return overlaps ? [{ ref: refOf(mention), box }] : [];
    }),
  );
}

export function secretBoxes(): Box[] {
  const isFilled = (input: Element): boolean => input instanceof HTMLInputElement && input.value !== "";
  return queryAll("input")
    .filter((input) => isFilled(input) && isSecret(input) && input.checkVisibility())
    .map(boxOf);
}

export function frameBoxes(): Embed[] {
  const embeds = queryAll("iframe,frame,object,embed").filter((element) => element.checkVisibility());
  return embeds.map((element) => ({
    handle: frameHandle(element),
    box: boxOf(element),
    isForeignAndZoomed: element.currentCSSZoom !== 1 && "contentDocument" in element && !element.contentDocument,
  }));
}
