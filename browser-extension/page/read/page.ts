import { refreshListeners } from "../bridge";
import { focusedElement, pageRoot } from "../dom";
import { type Item, plainLine } from "./lines";
import { aboveModal, openModal } from "./modal";
import { snapshotNotation } from "./snapshot-notation";
import { Walker, type WalkOptions } from "./walker";

/** A page with more elements than this is read only near the viewport until more of it is asked for. */
const LARGE = 1500;

export function elementCount(): number {
  return document.getElementsByTagName("*").length;
}

/** Defers the blocks that are more than a screen away, on a page large enough for that to pay. */
export function deferFar(): Pick<WalkOptions, "defer" | "deferred"> {
  if (elementCount() <= LARGE) return {};
  const height = innerHeight;
  let lastBelow: Element | undefined;
  return {
    defer(element, { top, bottom }) {
      lastBelow = top > 2 * height ? element : undefined;
      // A box with no height may hold something fixed on the screen.
      return bottom > top && (top > 2 * height || bottom < -height);
    },
    // In a long run of like siblings, those after one that is far below are too, and need no measuring.
    deferred(element) {
      const previous = lastBelow;
      const isAlike =
        previous?.nextElementSibling === element &&
        previous.localName === element.localName &&
        previous.className === element.className;
      if (!isAlike || element.id || element.hasAttribute("style")) return false;
      lastBelow = element;
      return true;
    },
  };
}

/** Whether the agent has only ever seen this page from behind a modal. */
export const shown = { page: false };

/** The snapshot of one element, or of the page. An open modal stands for the page that it blocks. */
export function readPage(scope: Element | undefined, isWhole: boolean): Item[] {
  refreshListeners();
  const options: WalkOptions = {
    notation: snapshotNotation,
    focused: focusedElement(),
    allOptions: isWhole || scope?.localName === "select",
    ...(isWhole ? {} : deferFar()),
  };
  if (scope) return Walker.read([scope], options);
  const modal = openModal();
  shown.page ||= !modal;
  if (!modal) return Walker.read([pageRoot()], options);
  const note = plainLine("(The page behind this modal cannot be used until it is closed.)", modal);
  return [...Walker.read([modal, ...aboveModal(modal)], options), note];
}
