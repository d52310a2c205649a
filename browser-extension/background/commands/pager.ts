import { Failure } from "../../../src/protocol/failure";
import { randomHex } from "../../../src/protocol/keys";
import { estimateTokens } from "../../../src/protocol/tokens";
import type { Position, ViewRequest } from "../../shared/page-api";
import { offLimits } from "../consent";
import { FRAME_MS } from "../frames";
import { TOP } from "../journeys";
import type { PageFrame } from "../page-frame";
import type { Task } from "../task";

/** A reading in progress: a place in each frame, from the outermost in. */
export interface Cursor {
  request: ViewRequest;
  stack: { frame: PageFrame; position: Position }[];
}

const KEPT_CURSORS = 50;
const UNREADABLE = " (cannot be read)";
const LOADING = " (cannot be read; it may still be loading)";
const FRAME_END = "[/iframe]";

export function saveCursor(task: Task, cursor: Cursor): string {
  const { cursors } = task.tab;
  const name = `c${randomHex(3)}`;
  cursors.set(name, cursor);
  for (const oldest of cursors.keys()) if (cursors.size > KEPT_CURSORS) cursors.delete(oldest);
  return name;
}

export function loadCursor(task: Task, name: string, kind: ViewRequest["kind"]): Cursor {
  const cursor = task.tab.cursors.get(name.replace(/^"|"$/g, ""));
  if (cursor?.request.kind === kind && cursor.stack.every(({ frame }) => frame.isOpen)) return cursor;
  throw new Failure(
    "bad_cursor",
    "that cursor has expired, or is from another page or tool; repeat the call without it",
  );
}

/** The place at which a frame's content starts, or why it is not shown. A frame that is the scope asks for consent. */
async function enterFrame(
  task: Task,
  parent: PageFrame,
  handle: number,
  request: ViewRequest,
  isScope: boolean,
): Promise<Cursor["stack"][number] | string> {
  const frame = await task.guard(task.tab.frames.childOf(parent, handle));
  if (!frame) return task.tab.journeys.coming.length > 0 ? LOADING : UNREADABLE;
  if (!task.mayUse(frame) && !isScope)
    return ` (shows ${offLimits(frame.origin)}; browser_snapshot with its ref asks the user)`;
  if (!task.mayUse(frame)) await task.checkSite(frame.origin);
  await task.peek(frame, "awaitParsed", FRAME_MS);
  const position = await task.peek(frame, "openView", {
    ...request,
    scope: undefined,
    main: false,
    startInView: false,
  });
  return position ? { frame, position } : UNREADABLE;
}

/** Reads on from a cursor, going into each frame where it stands. `rest` is absent at the end. */
export async function readOn(
  task: Task,
  start: Cursor,
  budget: number,
  reserve = 0,
): Promise<{ lines: string[]; rest?: Cursor }> {
  const { request } = start;
  const stack = [...start.stack];
  const lines: string[] = [];
  const openings: number[] = [];
  let left = budget;
  for (let place; (place = stack.pop());) {
    const chunk = await task.peek(place.frame, "readView", place.position, left, reserve, lines.length === 0);
    for (const line of chunk?.lines ?? [UNREADABLE.trim()]) lines.push(line);
    left -= chunk?.spent ?? 0;
    if (chunk?.next) stack.push({ frame: place.frame, position: chunk.next });
    if (chunk?.frame !== undefined) {
      left -= estimateTokens(FRAME_END) + 1;
      const { scope } = request;
      const isScope =
        scope !== undefined &&
        lines.length === 1 &&
        start.stack[0]?.position.line === 0 &&
        (await task.ask(place.frame, "frameAt", scope)) !== null;
      const inner = await enterFrame(task, place.frame, chunk.frame, request, isScope);
      if (typeof inner !== "string") {
        stack.push(inner);
        openings.push(lines.length);
      } else {
        lines.push(`${lines.pop()}${inner}`);
        left -= estimateTokens(inner);
      }
    } else if (chunk?.next) return { lines, rest: { request, stack } };
    else if (place.frame.id !== TOP && stack.length > 0) {
      // A search does not list the frames in which it found nothing.
      if (openings.pop() === lines.length && request.find !== undefined) lines.pop();
      else lines.push(FRAME_END);
    }
  }
  return { lines };
}

export async function openCursor(task: Task, frame: PageFrame, request: ViewRequest): Promise<Cursor> {
  return { request, stack: [{ frame, position: await task.ask(frame, "openView", request) }] };
}
