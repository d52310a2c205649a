import { quote } from "../../../src/protocol/wording";
import type { Point, PointerStep } from "../../shared/input";
import type { Modifier } from "../../shared/keys";
import { ask } from "../bridge";
import { closest, elementAt, lineage } from "../dom";
import { moveFocus } from "./focus";
import { synthetic } from "./guard";
import { noteBlockedTab } from "./prompts";
import { isHitAs, subject } from "./subject";
import { placeCaret } from "./synthetic-caret";
import { clickOption, grabSlider, heldSlider, releaseSlider, slideTo } from "./synthetic-controls";
import { pressOutsideLayers } from "./synthetic-layers";
import { focusableAt, notePlace } from "./synthetic-tabbing";
import { noteLimit } from "./watch";

const BUTTONS = { left: [0, 1], middle: [1, 4], right: [2, 2] } as const;

let hovered: Element | undefined;
let press: { target: Element; allowsMouse: boolean; allowsDrag: boolean; closeLayers: () => void } | undefined;
let drag: { source: Element; dataTransfer: DataTransfer; over?: Element; accepts?: boolean } | undefined;

export function modifierFlags(modifiers: Modifier[]): EventModifierInit {
  const has = (name: Modifier): boolean => modifiers.includes(name);
  return { altKey: has("Alt"), ctrlKey: has("Control"), metaKey: has("Meta"), shiftKey: has("Shift") };
}

/** Returns `false` if the page cancelled the event. */
export function send(target: EventTarget, event: Event): boolean {
  ask("claim");
  synthetic.isDispatching = true;
  try {
    return target.dispatchEvent(event);
  } finally {
    synthetic.isDispatching = false;
  }
}

function fire(target: Element, type: string, init: PointerEventInit & DragEventInit): boolean {
  const spreads = !/^(?:mouse|pointer)(?:enter|leave)$/.test(type);
  const full = { bubbles: spreads, cancelable: spreads, composed: spreads, view: window, ...init };
  if (/^dr[ao]/.test(type)) return send(target, new DragEvent(type, full));
  const isPointer = /^(?:pointer|click|auxclick|contextmenu)/.test(type);
  return send(
    target,
    isPointer
      ? new PointerEvent(type, {
          pointerId: 1,
          pointerType: "mouse",
          isPrimary: true,
          width: 1,
          height: 1,
          pressure: init.buttons ? 0.5 : 0,
          ...full,
        })
      : new MouseEvent(type, full),
  );
}

function moveTo(target: Element, init: MouseEventInit): void {
  const previous = hovered?.isConnected ? hovered : undefined;
  hovered = target;
  const [left, entered] = [[...lineage(previous)], [...lineage(target)]];
  for (const family of ["pointer", "mouse"]) {
    if (previous && previous !== target) fire(previous, `${family}out`, { ...init, relatedTarget: target });
    for (const node of left) if (!entered.includes(node)) fire(node, `${family}leave`, init);
    if (previous !== target) fire(target, `${family}over`, { ...init, relatedTarget: previous ?? null });
    for (const node of entered.toReversed()) if (!left.includes(node)) fire(node, `${family}enter`, init);
    fire(target, `${family}move`, init);
  }
}

function dragTo(target: Element, init: MouseEventInit): void {
  const source = press?.allowsDrag && !drag ? closest(press.target, "[draggable=true]") : undefined;
  if (source && press) {
    press.allowsDrag = false;
    const dataTransfer = new DataTransfer();
    if (fire(source, "dragstart", { ...init, dataTransfer })) drag = { source, dataTransfer };
  }
  if (!drag) return moveTo(target, init);
  const carrying = { ...init, dataTransfer: drag.dataTransfer };
  fire(drag.source, "drag", carrying);
  if (drag.over !== target) {
    fire(target, "dragenter", carrying);
    if (drag.over) fire(drag.over, "dragleave", carrying);
  }
  drag.over = target;
  drag.accepts = !fire(target, "dragover", carrying);
}

/** Clicks, and notes a link whose new tab the popup blocker would stop for want of a real click. */
export function activate(target: Element, init: MouseEventInit): void {
  const link = closest(target, "a[href]:not([download])");
  const name = link?.getAttribute("target") ?? document.querySelector("base[target]")?.getAttribute("target");
  const divert = (event: Event): void => {
    if (event.defaultPrevented || !(link instanceof HTMLAnchorElement)) return;
    if (link.protocol === "javascript:") {
      event.preventDefault();
      ask("runLink", link.href);
    }
    if (!/^https?:/.test(link.href)) return;
    if ((name && ask("namesNewTab", name)) || init.ctrlKey || init.metaKey) {
      event.preventDefault();
      noteBlockedTab(link.href);
    } else if (window !== top && (name === "_top" || (name === "_parent" && parent === top))) {
      // Where the browser does allow it, this frame goes with the page, and the note is never told.
      noteLimit(
        `a synthetic click cannot take the page out of this frame; browser_navigate to ${quote(link.href, 300)}`,
      );
    }
  };
  notePlace(target);
  addEventListener("click", divert);
  fire(target, "click", init);
  removeEventListener("click", divert);
}

function release(target: Element, init: MouseEventInit, { button, clickCount }: PointerStep): void {
  if (drag) {
    const carrying = { ...init, dataTransfer: drag.dataTransfer };
    fire(target, drag.accepts ? "drop" : "dragleave", carrying);
    fire(drag.source, "dragend", carrying);
    return;
  }
  press?.closeLayers();
  fire(target, "pointerup", init);
  if (press?.allowsMouse !== false) fire(target, "mouseup", init);
  const pressed = [...lineage(press?.target ?? target)];
  const common = closest(target, (node) => pressed.includes(node));
  if (!common) return;
  if (button === "left") activate(common, init);
  else fire(common, "auxclick", init);
  if (button === "left" && clickCount === 2) fire(common, "dblclick", init);
}

/** What the browser does for a press that the page has not cancelled. */
function pressDefault(target: Element, point: Point, { button, clickCount, modifiers }: PointerStep): void {
  // Placed first, a caret leaves the last word to a field that selects itself when it is focused.
  if (button === "left") placeCaret(target, point, clickCount === 2);
  moveFocus(focusableAt(target));
  notePlace(target);
  if (button !== "left") return;
  grabSlider(target);
  if (target instanceof HTMLOptionElement) clickOption(target, modifiers);
}

/** The events that a browser would fire for these steps, as far as a script can make them. */
export function syntheticPointer(point: Point, steps: PointerStep[]): void {
  for (const step of steps) {
    const hit = elementAt(point.x, point.y) ?? document.documentElement;
    const target = heldSlider() ?? subject.surfaces.find((surface) => isHitAs(surface, hit)) ?? hit;
    const [button, bit] = BUTTONS[step.button];
    const buttons = step.type === "down" || step.held ? bit : 0;
    const init = {
      clientX: point.x,
      clientY: point.y,
      screenX: point.x,
      screenY: point.y,
      button,
      buttons,
      detail: step.clickCount,
      ...modifierFlags(step.modifiers),
    };
    if (step.type === "move") (step.held ? dragTo : moveTo)(target, init);
    else if (step.type === "down") {
      const closeLayers = pressOutsideLayers(target, point);
      const allowsMouse = fire(target, "pointerdown", init);
      const allowsDrag = allowsMouse && fire(target, "mousedown", init);
      press = { target, allowsMouse, allowsDrag, closeLayers };
      if (allowsDrag) pressDefault(target, point, step);
      if (step.button === "right") fire(target, "contextmenu", init);
    } else {
      releaseSlider(() => release(target, init, step));
      press = drag = undefined;
    }
    slideTo(point);
  }
}
