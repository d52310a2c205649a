import { Failure } from "../../../src/protocol/failure";
import { clip, joinLines, pageContent, quote } from "../../../src/protocol/wording";
import type { Aftermath } from "../../shared/main-world";
import type { Settled } from "../../shared/page-api";
import { findDownload } from "../downloads";
import { type Journey, TOP } from "../journeys";
import { loadFailure } from "../load-failure";
import { type PageFrame, PageGone } from "../page-frame";
import type { Task } from "../task";
import { pendingNote, problemLines, sideEffects } from "./aftermath";
import { read } from "./read";
import { WAIT_MS, waitForText } from "./waiting";

/** How long the work that an action or a load started is awaited. */
export const SETTLE_MS = 3000;
/** How long the browser may take to confirm a navigation that has been asked for. */
const START_MS = 1000;
/** Left of the deadline for explaining a time-out. */
const MARGIN_MS = 500;
/** How often a navigation that is taking long is looked for among the downloads. */
const LOOK_MS = 1000;

/** A frame's journey as it stood `at` some time, for an action that has run `since` then or earlier. */
export type Mark = Pick<Journey, "arrivals" | "shifts"> & { frameId: number; at: number; since: number };

export function markOf(task: Task, frameId: number, since = Date.now()): Mark {
  const { arrivals, shifts } = task.tab.journeys.of(frameId);
  return { frameId, arrivals, shifts, at: Date.now(), since };
}

export type Outcome = "arrived" | "shifted" | "abandoned" | "stayed";

/** Waits for a navigation that is under way or about to start, and says how it ended. */
export async function followNavigation(
  task: Task,
  mark: Mark,
  acceptsShift: boolean,
  startMs = START_MS,
): Promise<Outcome> {
  const journey = task.tab.journeys.of(mark.frameId);
  const outcome = (): Outcome | undefined => {
    if (journey.arrivals > mark.arrivals) return "arrived";
    if (journey.pending !== undefined) return undefined;
    if (journey.abandoned && journey.abandoned.at >= mark.at) return "abandoned";
    return acceptsShift && journey.shifts > mark.shifts ? "shifted" : undefined;
  };
  if (!(await task.until(() => outcome() ?? journey.pending, startMs))) return "stayed";
  while (!outcome() && task.remainingMs > MARGIN_MS) {
    if (await task.until(outcome, Math.min(LOOK_MS, task.remainingMs - MARGIN_MS))) break;
    // One missed report must not turn a saved file into a time-out.
    const { pending } = journey;
    if (pending !== undefined && (await findDownload(pending, mark.since)))
      task.tab.journeys.abandonWhere((url) => url === pending);
  }
  const ended = outcome();
  const restartMs = Math.min((journey.abandoned?.restartsBy ?? 0) - Date.now(), task.remainingMs - MARGIN_MS);
  if (
    ended === "abandoned" &&
    (await task.until(() => journey.pending ?? journey.arrivals > mark.arrivals, restartMs))
  ) {
    return followNavigation(task, { ...mark, at: Date.now() }, acceptsShift);
  }
  if (ended) return ended;
  const seconds = Math.round((Date.now() - mark.at) / 1000);
  throw new Failure(
    "timeout",
    `${quote(journey.pending ?? "the server", 300)} has not answered in ${seconds} s, and is still being awaited; check the server, or browser_wait for the URL`,
  );
}

/** The same for a navigation that a command asks for. Whatever arrives before that has started is the page's own. */
export async function followOwnNavigation(task: Task, mark: Mark, destination: string | undefined): Promise<Outcome> {
  const journey = task.tab.journeys.top;
  const hasStarted = (): boolean =>
    journey.pending !== undefined &&
    journey.startedAt >= mark.at &&
    journey.pending === (destination ?? journey.pending);
  const start = await task.until(
    () => (hasStarted() ? markOf(task, TOP, mark.since) : journey.shifts > mark.shifts && mark),
    START_MS,
  );
  return followNavigation(task, start ?? mark, true, 0);
}

/** Settles a frame, and again after each script that its work has set loading, such as a lazy route. */
export async function settleWithLoads(
  task: Task,
  frame: PageFrame,
  since: number,
  first: Promise<Settled>,
  host?: string,
): Promise<Settled> {
  let settled = await first;
  if (settled.leavingFor === undefined) await task.catchUp();
  const end = Date.now() + SETTLE_MS;
  const loading = (): string[] =>
    task.tab.network.loadingSince(since).filter((url) => host === undefined || new URL(url).host === host);
  while (settled.leavingFor === undefined && loading().length > 0) {
    if (!(await task.until(() => loading().length === 0, end - Date.now())))
      return { pending: [...settled.pending, ...loading().map((url) => quote(url, 120))] };
    settled = await task.ask(frame, "settle", Math.max(0, end - Date.now()));
  }
  return settled;
}

export interface Loaded {
  frame: PageFrame | undefined;
  pending: string[];
  aftermath: Aftermath[];
}

/** Waits until a new document is usable, following any redirects that it makes by itself. */
export async function awaitUsable(task: Task, frameId: number, since: number): Promise<Loaded> {
  const { frames, journeys } = task.tab;
  for (let redirects = 0; ; redirects++) {
    const mark = markOf(task, frameId);
    const { error, url = "", pending: next } = journeys.of(frameId);
    if (error && next !== undefined && redirects < 10 && (await followNavigation(task, mark, false)) === "arrived")
      continue;
    if (error) throw loadFailure(task.tab.network, url, error);
    if (frameId === TOP && task.isBlank) return { frame: undefined, pending: [], aftermath: [] };
    try {
      const frame = frameId === TOP ? await task.top() : await task.guard(frames.get(frameId));
      if (frameId !== TOP && !task.mayUse(frame)) return { frame, pending: [], aftermath: [] };
      const loading = task.ask(frame, "awaitLoad", SETTLE_MS);
      const { pending, leavingFor } = await settleWithLoads(task, frame, since, loading, new URL(url).host);
      const isLeaving = leavingFor !== undefined || journeys.of(frameId).pending !== undefined;
      if (!isLeaving || redirects >= 10 || (await followNavigation(task, mark, false)) !== "arrived") {
        return { frame, pending, aftermath: [await task.ask(frame, "endLoad")] };
      }
    } catch (cause) {
      if (!(cause instanceof PageGone) || redirects >= 10) throw cause;
      await followNavigation(task, mark, false);
    }
  }
}

export function textNotSeen(text: string, reply: string): Failure {
  return new Failure(
    "timeout",
    `the text ${quote(text)} did not appear in ${WAIT_MS / 1000} s. This much was done:\n${reply}`,
  );
}

/** The reply for a tab that has come to a new page: its snapshot, and whatever went wrong on the way. */
export async function describeArrival(
  task: Task,
  lead: string,
  since: number,
  waitFor: string | undefined,
): Promise<string> {
  // A tab that had crashed or been unloaded can be attached to only now.
  await task.guard(task.tab.attach());
  const { pending, aftermath } = await awaitUsable(task, TOP, since);
  const isSeen = waitFor === undefined || (await waitForText(task, waitFor));
  const problems = await problemLines(task, aftermath, since);
  const notes = joinLines(
    problems.length > 0 && pageContent(problems),
    ...(await sideEffects(task, aftermath, [], since)),
    waitFor === undefined && pendingNote(pending),
  );
  const snapshot = await read(
    task,
    "snapshot",
    { maxTokens: 4000 - Math.min(1000, Math.ceil(notes.length / 2)) },
    lead,
  );
  const reply = joinLines(snapshot, notes).replace("</page>\n<page>\n", "");
  if (!isSeen) throw textNotSeen(waitFor, reply);
  return reply;
}

export function nowAt(url: string): string {
  return `now at ${clip(url, 200)}`;
}
