import type { PageApi, Receipt } from "../../shared/page-api";
import { contains, elementAt, focusedElement, isTextBox } from "../dom";
import { brief, describe } from "../read/describe";
import { reachesSubject, subject } from "./subject";
import { watched } from "./watch";

/**
 * The page can change between aiming and the input's arrival. The guard sees each event first, counts those that reach
 * the subject, and stops the rest before the page hears of them.
 */
let kind: Parameters<PageApi["guard"]>[0] = "none";
let current: Receipt = { arrived: 0, released: false, clicked: false };
let mutationsBefore = 0;
let hasSeenEvent = false;
let pressed: { element: Element; place: string } | undefined;
let onArrival = (): void => {};

export const synthetic = { isDispatching: false };

function stop(event: Event, hit: Element | undefined): void {
  event.preventDefault();
  event.stopImmediatePropagation();
  current.stoppedAt ??= hit ? brief(describe(hit)) : "the page";
}

function arrive(): void {
  current.arrived++;
  onArrival();
}

function placeOf(element: Element): string {
  const { x, y } = element.getBoundingClientRect();
  return `${x} ${y}`;
}

/** The press has shifted the page, as when a field that lost the focus shows an error above the button. */
function hasSlipped(hit: Element | undefined): boolean {
  return (
    pressed !== undefined &&
    !reachesSubject(hit) &&
    pressed.element.checkVisibility() &&
    placeOf(pressed.element) !== pressed.place
  );
}

function onPointer(event: MouseEvent): void {
  const hit = elementAt(event.clientX, event.clientY);
  if (kind === "hover") {
    if (event.type === "pointermove" && hit && subject.surfaces.some((surface) => contains(surface, hit))) arrive();
  } else if (event.type === "pointermove") return;
  else if (current.stoppedAt !== undefined || current.slipped) stop(event, hit);
  else if (event.type === "pointerdown") {
    if (!hit || !reachesSubject(hit)) return stop(event, hit);
    pressed = { element: hit, place: placeOf(hit) };
    current.released = false;
    arrive();
  } else if (current.arrived === 0) stop(event, hit);
  else if (event.type === "pointerup") {
    current.slipped = hasSlipped(hit);
    current.released = !current.slipped;
    if (current.slipped) stop(event, hit);
  } else if (/click|contextmenu/.test(event.type)) {
    current.clicked ||= (pressed?.element.isConnected ?? false) && reachesSubject(hit);
  }
  // On Linux this would paste whatever the user last selected, in any program.
  if (event.type === "mouseup" && event.button === 1) event.preventDefault();
  // The page has had this press already. It is repeated only so that the release makes a click.
  if (kind === "release" && event.type.endsWith("down")) event.stopImmediatePropagation();
}

function onKey(event: Event): void {
  const focused = focusedElement();
  const isMeant =
    kind === "any-keys" ||
    (focused !== undefined && subject.element !== undefined && contains(subject.element, focused));
  // The rest of a keystroke belongs to it even if its keydown moved the focus.
  if (event.type === "keydown" || (event.type === "beforeinput" && current.arrived === 0)) {
    if (!isMeant || current.stoppedAt !== undefined) stop(event, focused);
    else if (!(event instanceof KeyboardEvent && /^(?:Shift|Control|Alt|Meta)$/.test(event.key)) || kind === "any-keys")
      arrive();
  } else if (current.stoppedAt !== undefined || (event.type === "beforeinput" && !isMeant)) stop(event, focused);
}

function intercept(event: Event): void {
  if (kind === "none" || !(event.isTrusted || synthetic.isDispatching)) return;
  hasSeenEvent ||= event.type !== "pointermove";
  const isKeys = kind === "keys" || kind === "any-keys";
  if (event instanceof MouseEvent) {
    // A label passes its click on to its control, with no position.
    if (!isKeys && !(event.type === "click" && current.clicked)) onPointer(event);
  } else if (isKeys) onKey(event);
}

/** Called as early as possible, to come before the page's own listeners, and again since `document.open` drops them. */
export function installGuard(arrived = onArrival): void {
  onArrival = arrived;
  const types =
    "pointermove pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu keydown keypress beforeinput keyup";
  for (const type of types.split(" ")) addEventListener(type, intercept, true);
}

export function guard(next: typeof kind, holdsSubject = false): void {
  if (!holdsSubject) subject.surfaces = [];
  mutationsBefore = watched.current?.mutations ?? 0;
  hasSeenEvent = false;
  installGuard();
  kind = next;
  current = { arrived: 0, released: false, clicked: false };
}

export function receipt(): Receipt {
  const value = kind === "keys" && isTextBox(subject.element) ? subject.element.value.slice(0, 200) : undefined;
  kind = "none";
  const hasPainted = performance.getEntriesByName("first-contentful-paint").length > 0;
  return {
    ...current,
    value,
    mayHaveArrived:
      !hasSeenEvent && hasPainted && window === top && (watched.current?.mutations ?? 0) > mutationsBefore,
  };
}
