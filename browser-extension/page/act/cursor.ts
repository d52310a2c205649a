import type { Point } from "../../shared/input";

const SHOWN_MS = 700;
const STYLE = `
  :host { all: initial !important; position: fixed !important; left: 0 !important; top: 0 !important;
    pointer-events: none !important; z-index: 2147483647 !important; }
  div { position: absolute; pointer-events: none; }
  .arrow { width: 14px; height: 20px; background: #6d4aff; clip-path: polygon(0 0, 100% 62%, 46% 66%, 0 100%); }
  .ripple { width: 36px; height: 36px; margin: -20px; border: 2px solid #6d4aff; border-radius: 50%; opacity: 0; }`;

const hosts = new WeakSet<Node>();
let shown: HTMLElement | undefined;

export function isCursor(node: Node | undefined): boolean {
  return node !== undefined && hosts.has(node);
}

export function hideCursor(): void {
  shown?.remove();
}

/** Shows a watching user where the agent acts. It takes no pointer events, and nothing waits for it. */
export function showCursor({ x, y }: Point, isPress: boolean): void {
  hideCursor();
  const host = (shown = document.createElement("tabwire-cursor"));
  hosts.add(host);
  const root = host.attachShadow({ mode: "closed" });
  root.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
  document.documentElement.append(host);
  const zoom = host.currentCSSZoom;
  const draw = (className: string): HTMLElement => {
    const shape = root.appendChild(Object.assign(document.createElement("div"), { className }));
    shape.style.translate = `${x / zoom}px ${y / zoom}px`;
    return shape;
  };
  if (isPress) draw("ripple").animate({ scale: [0.2, 1], opacity: [1, 0] }, SHOWN_MS * 0.7);
  draw("arrow")
    .animate({ opacity: [1, 1, 0] }, SHOWN_MS)
    .addEventListener("finish", () => host.remove());
}
