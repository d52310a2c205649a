import { Failure } from "../../src/protocol/failure";
import { quote } from "../../src/protocol/wording";
import type { Locator } from "../shared/page-api";
import { noteShadowRoots, refreshListeners } from "./bridge";
import { documentRoots, elementAt, focusedElement, queryAll } from "./dom";
import { describe } from "./read/describe";
import { controlLine, type Line } from "./read/lines";
import { surfacesOf } from "./read/visibility";
import { resolveRef } from "./refs";

export function matchesOf(selector: string): Element[] {
  noteShadowRoots();
  try {
    return queryAll(selector, document, documentRoots());
  } catch {
    throw new Failure(
      "bad_selector",
      `${quote(selector)} is not a valid CSS selector. To find by text, use browser_query with name, then the ref`,
    );
  }
}

export function matchLine(element: Element): Line {
  const mention = describe(element);
  const isShown = surfacesOf(element).length > 0;
  // The text of a hidden element is as unseen here as in a snapshot.
  const label = isShown
    ? mention.label.replace(/^(\S+ "(?:[^"\\]|\\.){200})(?:[^"\\]|\\.)+"/, '$1…"')
    : `${mention.role} hidden`;
  return controlLine({ ...mention, label });
}

export function locate({ ref, selector, point }: Locator, isForAction = false): Element {
  refreshListeners();
  if (ref !== undefined) return resolveRef(ref, isForAction);
  if (selector !== undefined) {
    const [only, another] = matchesOf(selector);
    if (only && !another) return only;
    throw new Failure(
      only ? "ambiguous" : "not_found",
      `${quote(selector)} no longer matches one element; use browser_query`,
    );
  }
  const element = point ? elementAt(point.x, point.y) : focusedElement();
  if (element) return element;
  throw point
    ? new Failure("not_found", "that point is outside the viewport; scroll, or take a new browser_screenshot")
    : new Failure("not_focused", "no field has the focus; pass ref or selector");
}
