import { Failure } from "../../../src/protocol/failure";
import { pageContent, quote } from "../../../src/protocol/wording";
import type { Point } from "../../shared/input";
import type { Locator, Search } from "../../shared/page-api";
import { missingRef } from "../../shared/refs";
import type { PageFrame } from "../page-frame";
import type { Task } from "../task";

/** How long a target gets to appear and become usable. */
export const PATIENCE_MS = 2000;
const LISTED_MATCHES = 8;

export interface Target {
  ref?: string | undefined;
  selector?: string | undefined;
  x?: number | undefined;
  y?: number | undefined;
}

export interface Found {
  frame: PageFrame;
  locator: Locator;
}

export function hasTarget({ ref, selector, x, y }: Target): boolean {
  return [ref, selector, x, y].some((part) => part !== undefined);
}

export async function queryFrames(
  task: Task,
  search: Search,
  limit: number,
  budget: number,
): Promise<{ lines: string[]; total: number }> {
  const lines: string[] = [];
  let total = 0;
  let left = budget;
  for (const frame of await task.frames()) {
    const part = await task.peek(frame, "query", search, limit - lines.length, left);
    lines.push(...(part?.lines ?? []));
    total += part?.total ?? 0;
    left -= part?.spent ?? 0;
  }
  return { lines, total };
}

async function frameWithRef(task: Task, ref: string): Promise<PageFrame> {
  const [top, ...children] = await task.frames();
  // With nowhere else to look, the next call finds out soon enough whether the ref is there.
  if (top && (children.length === 0 || (await task.ask(top, "hasRef", ref)))) return top;
  const asking = children.map(async (frame) =>
    (await task.peek(frame, "hasRef", ref)) ? frame : Promise.reject(new Error("not here")),
  );
  const frame = await Promise.any(asking).catch(() => undefined);
  if (frame) return frame;
  task.signal.throwIfAborted();
  throw missingRef(ref, task.tab.group.nextRef);
}

async function frameWithMatch(task: Task, selector: string, patienceMs: number): Promise<PageFrame> {
  for (const startedAt = Date.now(); ;) {
    const frames = await task.frames();
    const counts = await Promise.all(
      frames.map(async (frame) => (await task.peek(frame, "countMatches", selector)) ?? 0),
    );
    const total = counts.reduce((sum, each) => sum + each, 0);
    const frame = frames[counts.indexOf(1)];
    if (total === 1 && frame) return frame;
    if (total > 1) {
      const { lines } = await queryFrames(task, { selector }, LISTED_MATCHES, 600);
      throw new Failure(
        "ambiguous",
        `${quote(selector)} matches ${total} elements. Nothing was done; use the ref of the one you mean\n${pageContent(lines)}`,
      );
    }
    if (Date.now() - startedAt >= patienceMs)
      throw new Failure("not_found", `nothing matches ${quote(selector)}; take a browser_snapshot and use a ref`);
    await task.sleep(40);
  }
}

/** Turns a pixel of the latest screenshot into a point in the viewport, scrolling to it if need be. */
async function pointInViewport(task: Task, top: PageFrame, pixel: Point): Promise<Point> {
  const { lastImage, journeys } = task.tab;
  const { scale = 1, origin } = lastImage?.arrivals === journeys.top.arrivals ? lastImage : {};
  const point = { x: pixel.x / scale, y: pixel.y / scale };
  if (!origin) return point;
  const inView = async (): Promise<[Point, Point]> => {
    const { content, viewport } = await task.ask(top, "info");
    const [x, y] = [origin.x + point.x - content.x, origin.y + point.y - content.y];
    const off = (at: number, size: number): number => (at < 0 || at >= size ? at - size / 2 : 0);
    return [
      { x, y },
      { x: off(x, viewport.width), y: off(y, viewport.height) },
    ];
  };
  const [here, away] = await inView();
  if (away.x === 0 && away.y === 0) return here;
  await task.ask(top, "scroll", undefined, { deltaX: away.x, deltaY: away.y });
  return (await inView())[0];
}

/** Follows a point, or the focus, down through frames. */
export async function descend(task: Task, start: Found): Promise<Found> {
  const inner = await task.ask(start.frame, "frameAt", start.locator);
  if (!inner) return start;
  const frame = await task.guard(task.tab.frames.childOf(start.frame, inner.handle));
  if (!frame)
    throw new Failure(
      "unreadable",
      "that lies in a frame that cannot be read, so the result could not be checked. Nothing was done",
    );
  return descend(task, { frame, locator: start.locator.point ? { point: inner.point } : {} });
}

/** The frame that holds a target. With no target, it is the one that has the focus. */
export async function find(task: Task, { ref, selector, x, y }: Target, patienceMs = PATIENCE_MS): Promise<Found> {
  const ways = [ref, selector, x ?? y].filter((way) => way !== undefined).length;
  if (ways > 1 || (x === undefined) !== (y === undefined)) {
    throw new Failure("invalid_input", "give the target in one way: ref, or selector, or both x and y");
  }
  if (ref !== undefined) return { frame: await frameWithRef(task, ref), locator: { ref } };
  if (selector !== undefined && /^e\d+$/.test(selector)) return find(task, { ref: selector });
  if (selector !== undefined) return { frame: await frameWithMatch(task, selector, patienceMs), locator: { selector } };
  const frame = await task.top();
  const point = x === undefined || y === undefined ? undefined : await pointInViewport(task, frame, { x, y });
  return descend(task, { frame, locator: point ? { point } : {} });
}

export function requireTarget(target: Target, names = "ref or selector"): Target {
  if (hasTarget(target)) return target;
  throw new Failure("invalid_input", `say which element, with ${names}`);
}
