import { Failure } from "../../../src/protocol/failure";
import { closest, contains, lineage } from "../dom";
import { hasPointerHandler, isControlRole, roleOf } from "../read/roles";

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
  // The text in a slot is hit-tested as the host that it was written in.
  if (!contains(surface, hit))
    return surface.querySelector("slot") && hit !== surface.parentElement && isHostOf(hit, surface)
      ? "direct"
      : "missed";
  const between = [...lineage(hit)];
  between.length = between.indexOf(surface);
  const controls = between.filter(
    (node) => isOwnControl(node) && !(surface instanceof HTMLLabelElement && surface.control === node),
  );
  // A control that fills its wrapper is what the wrapper stands for.
  const fills = (node: Element): boolean =>
    node.getBoundingClientRect().width * node.getBoundingClientRect().height >
    0.6 * surface.getBoundingClientRect().width * surface.getBoundingClientRect().height;
  if (controls.some((node) => !fills(node))) return "taken";
  return between.some((node) => hasPointerHandler(node) && !fills(node)) ? "shared" : "direct";
}

function isHostOf(host: Element, inner: Element): boolean {
  return closest(inner, (node) => node.parentNode instanceof ShadowRoot && node.parentNode.host === host) !== undefined;
}

export function reachesSubject(hit: Element | undefined): boolean {
  return hit !== undefined && subject.surfaces.some((surface) => /direct|shared/.test(reach(hit, surface)));
}
