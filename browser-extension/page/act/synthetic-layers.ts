import type { Point } from "../../shared/input";
import { closest, contains, queryAll } from "../dom";
import { watched } from "./watch";

/** The popovers and dialogs that the browser closes by itself, at Escape or at a click elsewhere. */

function openLayers(selector: string): HTMLElement[] {
  return queryAll(selector, document, [...(watched.current?.roots ?? [])]).filter(
    (node) => node instanceof HTMLElement,
  );
}

function dismiss(layer: HTMLElement | undefined): void {
  if (layer?.matches(":popover-open")) layer.hidePopover();
  else if (
    layer instanceof HTMLDialogElement &&
    layer.open &&
    layer.dispatchEvent(new Event("cancel", { cancelable: true }))
  )
    layer.close();
}

const LIGHT_POPOVER = ":popover-open:not([popover=manual i])";

export function escapeFrom(element: Element): void {
  const dialog = closest(element, "dialog:is(:modal,[closedby=any i],[closedby=closerequest i])");
  const isClosable = dialog instanceof HTMLElement && !dialog.matches("[closedby=none i]");
  dismiss(openLayers(LIGHT_POPOVER).at(-1) ?? (isClosable ? dialog : undefined));
}

/** Returns what the release of a press does to the layers that it is outside of. */
export function pressOutsideLayers(target: Element, { x, y }: Point): () => void {
  // A layer's own button closes it by toggling it.
  if (closest(target, "[popovertarget],[commandfor]")) return () => {};
  const outside = openLayers(`${LIGHT_POPOVER},dialog[open][closedby=any i]`).filter((layer) => {
    const { left, right, top, bottom } = layer.getBoundingClientRect();
    // A backdrop counts as its dialog.
    return layer === target ? x < left || x > right || y < top || y > bottom : !contains(layer, target);
  });
  return () => outside.forEach(dismiss);
}
