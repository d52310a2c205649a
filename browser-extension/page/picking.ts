import { clip } from "../../src/protocol/wording";
import type { Box, Point } from "../shared/input";
import type { Sighting } from "../shared/page-api";
import { ask, refreshListeners } from "./bridge";
import { closest, elementAt, lineage } from "./dom";
import { boxOf } from "./geometry";
import { locate } from "./locate";
import { brief, describe } from "./read/describe";
import { tidy } from "./read/lines";
import { seenText } from "./read/names";
import { isControlRole, roleOf } from "./read/roles";
import { currentElementOf, nameInFull } from "./refs";
import { pointAt } from "./scripts";
import { selectorOf } from "./selectors";

const KEY_STYLES =
  "display position color background-color font-family font-size font-weight margin padding border border-radius";
const UNREMARKABLE = /^(?:0px|none|static|normal|rgba\(0, 0, 0, 0\)|0px none .*)$/;
const TEXT_LENGTH = 300;

/** What a person means by a point: the control, not the icon or word inside it. */
function meantAt(point: Point): Element {
  const hit = locate({ point });
  const control = [...lineage(hit)].slice(0, 4).find((node) => isControlRole(roleOf(node)));
  return control ?? closest(hit, "svg") ?? hit;
}

/** The smallest element that holds all of a region. */
function around({ x, y, width, height }: Box): Element {
  const holds = (element: Element): boolean => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return left <= x + 4 && top <= y + 4 && right >= x + width - 4 && bottom >= y + height - 4;
  };
  return (
    closest(elementAt(x + width / 2, y + height / 2) ?? document.documentElement, holds) ?? document.documentElement
  );
}

function textIn(root: Element, { x, y, width, height }: Box): string {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  let text = "";
  for (let node; text.length < TEXT_LENGTH && (node = walker.nextNode());) {
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    const overlaps = box.width > 1 && box.left < x + width && box.right > x && box.top < y + height && box.bottom > y;
    if (overlaps && node.parentElement?.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
      text += ` ${node.textContent}`;
  }
  return tidy(text);
}

export function outlineAt(point: Point): { box: Box; label: string } {
  const element = meantAt(point);
  const isSmall = element.getElementsByTagName("*").length < 30;
  return { box: boxOf(element), label: isSmall ? brief(describe(element)) : element.localName };
}

/** A ref is given out only for an agent: in a tab outside the groups, its number could be one that a group uses. */
export function sight(place: Point | Box, withRef: boolean): Sighting {
  refreshListeners();
  const region = "width" in place ? place : undefined;
  const element = region ? around(region) : meantAt(place);
  const style = getComputedStyle(element);
  const styles = KEY_STYLES.split(" ").map((name) => [name, clip(style.getPropertyValue(name), 80)] as const);
  const origins = pointAt(element) ? ask("originsOfSubject") : undefined;
  return {
    label: withRef ? nameInFull(element) : brief(describe(element)),
    selector: selectorOf(element),
    text: clip(region ? textIn(element, region) : seenText(element), TEXT_LENGTH),
    box: boxOf(element),
    styles: Object.fromEntries(styles.filter(([, value]) => value && !UNREMARKABLE.test(value))),
    origins: Array.isArray(origins) ? origins : [],
  };
}

export function identify(ref: string): { label: string; selector: string } {
  const element = currentElementOf(ref);
  return { label: nameInFull(element), selector: selectorOf(element) };
}
