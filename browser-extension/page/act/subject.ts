import { Failure } from "../../../src/protocol/failure";
import { closest, contains, lineage } from "../dom";
import { hasPointerHandler, isControlRole, roleOf } from "../read/roles";
import { imageOf } from "../read/visibility";

/** The element that the current action is aimed at, and what stands in for it under the pointer. */
export const subject = {
  element: undefined as Element | undefined,
  surfaces: [] as Element[],
  /** Grows when the call is cancelled, so that waiting loops can tell. */
  aborts: 0,
};

export function subjectElement(): Element {
  if (subject.element) return subject.element;
  throw new Failure("stale_ref", "the page changed during the action; take a new browser_snapshot");
}

function isOwnControl(element: Element): boolean {
  return isControlRole(roleOf(element)) || element.localName === "iframe" || element.localName === "label";
}

/**
 * How a press on `hit` relates to `surface`: it reaches it, or is taken by a control inside it (a row's Delete
 * button), or goes to something inside that may have a handler of its own.
 */
export function reach(hit: Element, surface: Element): "direct" | "shared" | "taken" | "missed" {
  if (hit === surface) return "direct";
  // A card's link is often stretched over its title, which leads to the same place.
  if (
    hit instanceof HTMLAnchorElement &&
    surface instanceof HTMLAnchorElement &&
    hit.href === surface.href &&
    !/#$|^javascript:/.test(hit.href)
  )
    return "direct";
  if (!contains(surface, hit)) return isHitAs(surface, hit) ? "direct" : "missed";
  const between = [...lineage(hit)];
  between.length = between.indexOf(surface);
  const controls = between.filter(
    (node) => isOwnControl(node) && !(surface instanceof HTMLLabelElement && surface.control === node),
  );
  // A control that fills its wrapper is what the wrapper stands for.
  const fills = (node: Element): boolean =>
    node.getBoundingClientRect().width * node.getBoundingClientRect().height >
    0.6 * surface.getBoundingClientRect().width * surface.getBoundingClientRect().height;
  if (controls.some((node) => surface instanceof HTMLLabelElement || !fills(node))) return "taken";
  return between.some((node) => hasPointerHandler(node) && !fills(node)) ? "shared" : "direct";
}

/** A real event would start at `surface`, though hit-testing names the host of its slotted text, or its image. */
export function isHitAs(surface: Element, hit: Element): boolean {
  if (surface instanceof HTMLAreaElement) return imageOf(surface) === hit;
  const isInHost = (node: Element): boolean => node.parentNode instanceof ShadowRoot && node.parentNode.host === hit;
  return surface.querySelector("slot") !== null && closest(surface, isInHost) !== undefined;
}

export function reachesSubject(hit: Element | undefined): boolean {
  return hit !== undefined && subject.surfaces.some((surface) => /direct|shared/.test(reach(hit, surface)));
}
