import { Failure } from "../../src/protocol/failure";
import { Changes } from "../../src/protocol/timing";
import type { Point } from "../shared/input";
import { isFrame, lineage, queryAll } from "./dom";

/**
 * No API says which element shows which frame. So a frame posts its parent a nonce that only the background knows,
 * and the parent's engine sees which window it came from.
 */
const GREETING = "tabwire-frame:";

const greetings = new Map<string, MessageEventSource>();
const arrivals = new Changes();
const handles: WeakRef<Element>[] = [];

function receiveGreeting(event: MessageEvent): void {
  if (typeof event.data !== "string" || !event.data.startsWith(GREETING)) return;
  event.stopImmediatePropagation();
  if (event.source && greetings.size < 1000) greetings.set(event.data.slice(GREETING.length), event.source);
  arrivals.notify();
}

export function hearGreetings(): void {
  addEventListener("message", receiveGreeting, true);
}

export function greetParent(nonce: string): void {
  parent.postMessage(GREETING + nonce, "*");
}

/** A number by which the background can speak of a frame's element. */
export function frameHandle(element: Element): number {
  const known = handles.findIndex((handle) => handle.deref() === element);
  return known >= 0 ? known : handles.push(new WeakRef(element)) - 1;
}

export async function handleOfGreeter(nonce: string): Promise<number | null> {
  const source = await arrivals.until(() => greetings.get(nonce), 500);
  greetings.delete(nonce);
  const shows = (element: Element): boolean => isFrame(element) && element.contentWindow === source;
  const element = [...document.querySelectorAll("iframe,frame")].find(shows) ?? queryAll("iframe,frame").find(shows);
  return element ? frameHandle(element) : null;
}

export function frameElement(handle: number): Element {
  const element = handles[handle]?.deref();
  if (element?.isConnected) return element;
  throw new Failure("stale_ref", "the frame that held the element is gone; take a new browser_snapshot");
}

/** The rotation and scale that an element is drawn with. */
function linearTransformOf(element: Element): DOMMatrix {
  let total = new DOMMatrix();
  for (const node of lineage(element)) {
    const { transform, rotate, scale, zoom } = getComputedStyle(node);
    const own = [
      `scale(${Number(zoom) || 1})`,
      /^[-\d.e]+deg$/.test(rotate) ? `rotate(${rotate})` : "",
      scale === "none" ? "" : `scale(${scale.split(" ").slice(0, 2).join(",")})`,
      transform === "none" ? "" : transform,
    ];
    const { a, b, c, d } = new DOMMatrix(own.join(" "));
    total = new DOMMatrix([a, b, c, d, 0, 0]).multiply(total);
  }
  return total;
}

/** Maps a frame's viewport onto this one. Under any flat transform a box keeps its centre, which gives the offset. */
function frameMatrix(frame: Element): DOMMatrix {
  const { left, top, width, height } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const size = frame instanceof HTMLElement ? { x: frame.offsetWidth, y: frame.offsetHeight } : { x: width, y: height };
  return new DOMMatrix()
    .translate(left + width / 2, top + height / 2)
    .multiply(linearTransformOf(frame))
    .translate(
      frame.clientLeft + Number.parseFloat(paddingLeft) - size.x / 2,
      frame.clientTop + Number.parseFloat(paddingTop) - size.y / 2,
    );
}

export function outOfFrame(frame: Element, point: Point): Point {
  const { x, y } = frameMatrix(frame).transformPoint(point);
  return { x, y };
}

export function intoFrame(frame: Element, point: Point): Point {
  const { x, y } = frameMatrix(frame).inverse().transformPoint(point);
  return { x, y };
}
