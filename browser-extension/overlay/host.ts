import css from "./asking.css";

const CHECK_MS = 250;
const MOST_REMOUNTS = 4;
const HOST_STYLE = ":host { all: initial !important; display: contents !important }";
const KEPT_FROM_PAGE =
  "keydown keyup keypress beforeinput input paste pointerdown pointerup mousedown mouseup click".split(" ");

/** The stage covers the page, so a wheel on it is passed to whichever box is under the pointer. */
function scrollUnder(event: WheelEvent, host: Element): void {
  const box = document.elementsFromPoint(event.clientX, event.clientY).find((element) => {
    const isScroller =
      element !== host &&
      element !== document.documentElement &&
      /auto|scroll/.test(getComputedStyle(element).overflow);
    return isScroller && element.scrollHeight > element.clientHeight;
  });
  if (!box) return;
  event.preventDefault();
  box.scrollBy(event.deltaX, event.deltaY);
}

/** A layer above everything in the page, in a closed shadow root. It lasts until the signal aborts. */
export function mountLayer(signal: AbortSignal, events: { onRaised: () => void; onLost: () => void }): HTMLElement {
  // The page could define a custom element of ours, and so get at its root.
  const host = document.createElement("div");
  const root = host.attachShadow({ mode: "closed" });
  const layer = Object.assign(document.createElement("div"), { className: "asking", popover: "manual" });
  root.append(Object.assign(document.createElement("style"), { textContent: HOST_STYLE + css }), layer);
  const raise = (): void => {
    // Outside an open modal, everything is inert.
    ([...document.querySelectorAll("dialog:modal")].at(-1) ?? document.documentElement).append(host);
    layer.showPopover();
  };
  raise();
  globalThis.tabwireOverlay = host;

  for (const type of KEPT_FROM_PAGE) root.addEventListener(type, (event) => event.stopPropagation());
  layer.addEventListener("wheel", (event) => scrollUnder(event, host), { passive: false });
  // A page's focus trap would take the focus back.
  for (const type of ["focus", "blur", "focusin", "focusout"] as const) {
    const hide = (event: FocusEvent): void =>
      [event.target, event.relatedTarget].includes(host) ? event.stopImmediatePropagation() : undefined;
    addEventListener(type, hide, { capture: true, signal });
  }

  // What the page puts in the top layer later lies over the question, even if the pointer passes through it.
  let isOverlaid = false;
  addEventListener(
    "toggle",
    ({ target }) => (isOverlaid ||= target instanceof Element && target.matches(":popover-open,:modal")),
    { capture: true, signal },
  );
  let remounts = 0;
  const watch = setInterval(() => {
    const card = layer.querySelector(".card")?.getBoundingClientRect();
    const isClear =
      host.isConnected &&
      !isOverlaid &&
      (!card || document.elementFromPoint(card.x + card.width / 2, card.y + card.height / 2) === host);
    isOverlaid = false;
    if (isClear) return;
    if (++remounts > MOST_REMOUNTS) return events.onLost();
    raise();
    events.onRaised();
  }, CHECK_MS);
  signal.addEventListener("abort", () => {
    clearInterval(watch);
    host.remove();
  });
  return layer;
}
