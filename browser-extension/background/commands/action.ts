import { Failure } from "../../../src/protocol/failure";
import { within } from "../../../src/protocol/timing";
import { count, joinLines, pageContent } from "../../../src/protocol/wording";
import type { Report, Settled } from "../../shared/page-api";
import { noteCopy } from "../clipboard";
import { describeDownload } from "../downloads";
import { CAUSE } from "../drivers/content";
import { FRAME_MS } from "../frames";
import { TOP } from "../journeys";
import { inquiries } from "../human/inquiries";
import { type PageFrame, PageGone } from "../page-frame";
import type { Task } from "../task";
import { lastPopups, pendingNote, problemLines, sideEffects } from "./aftermath";
import {
  awaitUsable,
  describeArrival,
  followNavigation,
  type Mark,
  markOf,
  nowAt,
  SETTLE_MS,
  settleWithLoads,
  textNotSeen,
} from "./arrival";
import { openCursor, readOn } from "./pager";
import { read } from "./read";
import { waitForText } from "./waiting";

const DIFF_TOKENS = 1500;
const FRAME_TOKENS = 800;
const WATCHED_FRAMES = 12;
const NOTHING = "nothing changed";
const SYNTHETIC = `${CAUSE} has only synthetic input, which a page can ignore or refuse. Should this need real input, use a Chromium tab with the cdp driver, or ask the user`;
/** How browsers refuse the clipboard, full screen, sound and pickers to a page that had no real input. */
const NEEDS_GESTURE = /NotAllowedError|user (?:activation|gesture)|Fullscreen request denied|Permissions check failed/;

function orGone<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: unknown) => (error instanceof PageGone ? undefined : Promise.reject(error)));
}

/** Something done to a page: it watches from just before the first input, then waits for what followed and tells it. */
export class Action {
  /** What has been done so far, in words. */
  readonly done: string[] = [];
  /** What is being sent now. A dialog that opens meanwhile proves that it arrived. */
  sending: string | undefined;
  /** Asked once the page has settled and before the watch ends, to put the last word on what was done. */
  conclude: (() => Promise<void>) | undefined;
  /** The error to give if nothing followed, for input that only a change could vouch for. */
  unlessChanged: Failure | undefined;
  /** It was not meant to change the page, so there is no need to say that it did not. */
  isTerse = false;
  /** Whether it has pressed a button or a key, which a page can tell from the user's. */
  hasPressed = false;
  /** The next step to suggest if nothing followed. */
  hint: string | undefined;
  private readonly since = Date.now();
  private readonly marks = new Map<number, Mark>();
  private readonly acted = new Set<PageFrame>();
  private readonly urlBefore: string | undefined;

  constructor(readonly task: Task) {
    this.urlBefore = task.tab.url;
    this.marks.set(TOP, markOf(task, TOP));
  }

  /** Starts watching, if that has not begun. Calls to a frame keep their order, so there is no need to wait. */
  watch(frame: PageFrame): void {
    const { tab } = this.task;
    this.acted.add(frame);
    const others = tab.frames.live.filter((other) => this.task.mayUse(other)).slice(0, WATCHED_FRAMES);
    for (const each of new Set([frame, ...others])) {
      if (tab.watching.includes(each)) continue;
      tab.watching.push(each);
      this.marks.set(each.id, markOf(this.task, each.id));
      each.tell("begin");
    }
  }

  /** Goes on with the watch of the action that a dialog interrupted. */
  resume(): void {
    for (const frame of this.task.tab.watching) {
      this.acted.add(frame);
      this.marks.set(frame.id, markOf(this.task, frame.id));
    }
  }

  async settle(frame: PageFrame, capMs = SETTLE_MS): Promise<Settled | undefined> {
    const { task } = this;
    if (!this.acted.has(frame)) return orGone(task.peek(frame, "settle", Math.min(capMs, 1000)));
    return orGone(settleWithLoads(task, frame, this.since, task.ask(frame, "settle", capMs)));
  }

  async finish(waitFor: string | undefined): Promise<string> {
    const { task } = this;
    const { pending, arrived, downloads } = await this.awaitEffects();
    const isSeen = arrived.includes(TOP) || waitFor === undefined || (await waitForText(task, waitFor));
    if (task.tab.journeys.top.arrivals > (this.marks.get(TOP)?.arrivals ?? 0)) {
      task.tab.watching = [];
      const reply = joinLines(
        ...this.done,
        await describeArrival(task, "now at ", this.since, isSeen ? waitFor : undefined),
      );
      if (!isSeen) throw textNotSeen(waitFor, reply);
      return reply;
    }
    if (this.conclude) await orGone(this.conclude());
    const reply = await this.describeChanges(arrived, downloads, waitFor === undefined ? pending : []);
    if (!isSeen) throw textNotSeen(waitFor, reply);
    return reply;
  }

  private async awaitEffects(): Promise<{ pending: string[]; arrived: number[]; downloads: string[] }> {
    const { task } = this;
    const { journeys, watching } = task.tab;
    const outcomes = await Promise.all(watching.map((frame) => this.settle(frame)));
    const effects = {
      pending: outcomes.flatMap((settled) => settled?.pending ?? []),
      arrived: [] as number[],
      downloads: [] as string[],
    };
    for (const mark of this.marks.values()) {
      const index = watching.findIndex(({ id }) => id === mark.frameId);
      const journey = journeys.of(mark.frameId);
      const isMoving = journey.startedAt >= mark.at || journey.arrivals > mark.arrivals;
      const isTopGone = mark.frameId === TOP && watching[index]?.isOpen === false;
      if (!isMoving && !isTopGone && outcomes[index]?.leavingFor === undefined) continue;
      const following = followNavigation(
        task,
        mark,
        journey.pending === undefined && outcomes[index]?.leavingFor === undefined,
      );
      // A slow frame must not hold up the reply about its page.
      const outcome = await (mark.frameId === TOP
        ? following
        : within(
            SETTLE_MS,
            following.catch(() => undefined),
          ));
      if (outcome === undefined) effects.pending.push("a frame's next page");
      else if (outcome === "arrived") effects.arrived.push(mark.frameId);
      else if (outcome === "abandoned" && journey.abandoned) effects.downloads.push(journey.abandoned.url);
      if (effects.arrived.includes(TOP)) break;
    }
    return effects;
  }

  /** A page can start a download by pointing a hidden frame at the file, and nothing is watching in that frame. */
  private async downloadsInOtherFrames(): Promise<string[]> {
    const { task, since } = this;
    const others = [...task.tab.journeys.childrenStartedSince(since)].filter(([frameId]) => !this.marks.has(frameId));
    const notes = others.slice(0, WATCHED_FRAMES).map(async ([, journey]) => {
      await task.until(() => journey.pending === undefined, journey.startedAt + FRAME_MS - Date.now());
      const { abandoned, startedAt } = journey;
      return abandoned && abandoned.at >= startedAt ? describeDownload(task, abandoned.url, since) : undefined;
    });
    return (await Promise.all(notes)).filter((note) => note !== undefined);
  }

  private async frameContent(frame: PageFrame | undefined): Promise<string[]> {
    if (!frame || !this.task.mayUse(frame)) return [];
    const cursor = await openCursor(this.task, frame, { kind: "snapshot", budget: FRAME_TOKENS });
    const { lines, rest } = await readOn(this.task, cursor, FRAME_TOKENS);
    return [...lines, ...(rest ? ["(and more)"] : [])].map((line) => `+ ${line}`);
  }

  /** Ends the watch in each frame. One that has come into view is told whole, and only so. */
  private async readChanges(): Promise<{ reports: Report[]; lines: string[]; isNewPage: boolean }> {
    const { task } = this;
    const reports: Report[] = [];
    const told = new Map<PageFrame, string[]>();
    const whole = new Set<PageFrame>();
    let isNewPage = false;
    for (const frame of task.tab.watching.splice(0)) {
      const budget = [...told.values()].flat().length > 40 ? DIFF_TOKENS / 10 : DIFF_TOKENS;
      const report = await orGone(task.peek(frame, "report", budget));
      if (!report) continue;
      reports.push(report);
      if (frame.id === TOP) isNewPage = report.isNewPage;
      const content = frame.id !== TOP && report.isNewPage ? await this.frameContent(frame) : [];
      if (!whole.has(frame)) told.set(frame, [...report.lines, ...content]);
      for (const handle of report.newFrames.slice(0, 2)) {
        const child = await task.guard(task.tab.frames.childOf(frame, handle));
        if (!child) continue;
        await task.peek(child, "awaitParsed", 1000);
        told.set(child, await this.frameContent(child));
        whole.add(child);
      }
    }
    return { reports, lines: [...told.values()].flat(), isNewPage };
  }

  private async describeChanges(arrived: number[], downloads: string[], pending: string[]): Promise<string> {
    const { task } = this;
    const { reports, lines, isNewPage } = await this.readChanges();
    for (const frameId of arrived.slice(0, 2)) {
      const loaded = await awaitUsable(task, frameId, this.since).catch((error: unknown) => Failure.from(error));
      task.signal.throwIfAborted();
      if (loaded instanceof Failure) lines.push(`! a frame: ${loaded.message}`);
      else lines.push("~ a frame loaded a new page:", ...(await this.frameContent(loaded.frame)));
    }
    lines.push(...(await problemLines(task, reports, this.since)));
    const notes = await sideEffects(
      task,
      reports,
      [...downloads, ...reports.flatMap((report) => report.downloads)],
      this.since,
    );
    notes.push(...(await this.downloadsInOtherFrames()), ...reports.flatMap(({ limits }) => limits));
    notes.push(...reports.flatMap(({ copied }) => (copied ? noteCopy(task, copied) : [])));
    const omitted = reports.reduce((sum, report) => sum + report.omitted, 0);
    if (omitted > 0) notes.unshift(`${count(omitted, "more change")} not shown; see browser_snapshot`);
    const { url = "" } = task.tab;
    const body = isNewPage
      ? await read(task, "snapshot", {}, url === this.urlBefore ? "the page now shows " : "now at ")
      : url !== this.urlBefore && nowAt(url);
    const isQuiet = !body && lines.length === 0 && notes.length === 0;
    if (isQuiet && this.unlessChanged) throw this.unlessChanged;
    if (isQuiet) lines.push(...reports.flatMap(({ selection }) => selection ?? []));
    const isRefused = reports.some(({ problems }) => problems.some(({ text }) => NEEDS_GESTURE.test(text)));
    return joinLines(
      ...this.done,
      body,
      lines.length > 0 && pageContent(lines),
      isQuiet && lines.length === 0 ? this.describeQuiet(reports, pending) : isRefused && this.syntheticNote,
      ...notes,
      pendingNote(pending),
    );
  }

  private describeQuiet(reports: Report[], pending: string[]): string | false {
    if (this.isTerse) return false;
    if (pending.length > 0) return `${NOTHING} yet`;
    return joinLines(NOTHING, reports.find(({ doubt }) => doubt)?.doubt, this.hint ?? this.syntheticNote);
  }

  private get syntheticNote(): string | false {
    return this.hasPressed && this.task.tab.driver.kind === "content" && SYNTHETIC;
  }
}

/** Runs an action to its reply. If it fails half-way, the error says what had been done and what that changed. */
export async function act(
  task: Task,
  waitFor: string | undefined,
  perform: (action: Action) => Promise<void>,
): Promise<string> {
  const { tab } = task;
  inquiries.refuseInput(tab.id);
  tab.answering.startDriving();
  const action = new Action(task);
  try {
    const failure = await perform(action).then(
      () => undefined,
      (error: unknown) => Failure.from(error),
    );
    // Input that makes the page leave ends the calls that were to follow it.
    const hasLeft = failure instanceof PageGone && action.sending !== undefined;
    if (hasLeft) action.done.push(`${action.sending}, and the page navigated meanwhile`);
    if (!task.signal.aborted) action.sending = undefined;
    if (!failure || hasLeft) return await action.finish(waitFor);
    if (action.done.length === 0 || task.signal.aborted) throw failure;
    action.conclude = action.unlessChanged = undefined;
    throw new Failure(failure.code, `${failure.message}\nDone before that:\n${await action.finish(undefined)}`);
  } catch (error) {
    const { code, message } = Failure.from(error);
    const isHeld = code === "dialog_open" && tab.dialog !== undefined;
    const isProven = isHeld || (code === "tab_closed" && message.includes("was closed"));
    const unconfirmed = task.signal.aborted && action.sending && `perhaps ${action.sending}; look before repeating it`;
    const done = joinLines(...action.done, isProven ? action.sending : unconfirmed);
    if (isHeld && done) return `${done}\n${message}`;
    if (code === "tab_closed" && done && message.includes("was closed"))
      return joinLines(done, `then ${message}`, ...(await lastPopups(tab)));
    const isTold = !done || error === action.unlessChanged || message.includes(action.done[0] ?? done);
    throw isTold ? error : new Failure(code, `${message}\nDone before that:\n${done}`);
  } finally {
    if (!tab.dialog) for (const frame of tab.watching.splice(0)) frame.tell("endLoad");
  }
}

/** Changes what a page runs in, such as its viewport, and tells what that did to it. */
export function changeSurroundings(task: Task, apply: () => Promise<string>): Promise<string> {
  if (task.isBlank || !task.tab.journeys.isShowingPage) return apply();
  return act(task, undefined, async (action) => {
    const top = await task.top();
    action.watch(top);
    await task.ask(top, "frames", 0);
    action.done.push(await apply());
    await task.ask(top, "frames", 1);
  });
}
