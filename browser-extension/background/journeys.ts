import { Changes } from "../../src/protocol/timing";
import { isBlank } from "../../src/protocol/urls";
import { IS_FIREFOX } from "./environment";

export const TOP = 0;
/** A navigation is abandoned whenever another takes its place, and in Firefox when it changes process. */
const RESTART_MS = IS_FIREFOX ? 400 : 30;
/** Once a page has been sent, a change of process is the likely cause, and a busy machine is slow to start one. */
const SWITCH_MS = 5000;
/** The most that lies between Firefox's report of a failed load and its error page, which come in either order. */
export const ERROR_PAGE_MS = 1000;

export interface Journey {
  /** Where the frame is going, while it is. */
  pending: string | undefined;
  startedAt: number;
  /** The server has answered the pending navigation with something to show. */
  isAnswered: boolean;
  /** Counts new documents, error pages among them. */
  arrivals: number;
  /** Counts moves within one document. */
  shifts: number;
  /** The latest navigation that ended without a page, as a download does, and until when it may start again. */
  abandoned: { url: string; at: number; restartsBy: number } | undefined;
  /** The network error whose page is showing. */
  error: string | undefined;
  url: string | undefined;
  /** The latest arrival that has been given the main-world module. */
  injected: number;
}

/** Where each frame of a tab is, and where it is going, as pieced together from the browser's reports. */
export class Journeys {
  readonly changes = new Changes();
  /** The tab was just made, and the events of its blank page must not be taken for those of its first real one. */
  isNew = false;
  private readonly journeys = new Map<number, Journey>();
  /** The browser reports the end of a refused or replaced navigation only later, when another may be under way. */
  private givenUpUrl: string | undefined;
  /** A load of the top frame that has failed, while the old page is still there. */
  private failure: { url: string; error: string } | undefined;

  constructor(private readonly onArrival: (frameId: number) => void) {}

  get top(): Journey {
    return this.of(TOP);
  }

  of(frameId: number): Journey {
    const journey = this.journeys.get(frameId) ?? {
      pending: undefined,
      startedAt: 0,
      isAnswered: false,
      arrivals: 0,
      shifts: 0,
      abandoned: undefined,
      error: undefined,
      url: undefined,
      injected: 0,
    };
    this.journeys.set(frameId, journey);
    return journey;
  }

  noteStart(frameId: number, url: string): void {
    if (this.isNew && isBlank(url)) return;
    if (frameId === TOP) {
      this.concludeFailure();
      if (this.top.pending !== url) this.givenUpUrl = this.top.pending ?? this.givenUpUrl;
    }
    Object.assign(this.of(frameId), { pending: url, startedAt: Date.now(), isAnswered: false });
    this.changes.notify();
  }

  noteShift(frameId: number, url: string): void {
    const journey = this.of(frameId);
    Object.assign(journey, {
      url,
      shifts: journey.shifts + 1,
      pending: journey.pending === url ? undefined : journey.pending,
    });
    this.changes.notify();
  }

  noteGivenUp(url: string): void {
    this.givenUpUrl = url;
    this.top.pending = undefined;
  }

  noteAbandoned(frameId: number, url: string): void {
    if (url === this.givenUpUrl) return void (this.givenUpUrl = undefined);
    const journey = this.of(frameId);
    // Stopping a page that has already arrived is reported in the same way.
    if (!isBlank(url) && (url === journey.pending || url !== journey.url))
      this.abandon(journey, journey.isAnswered ? SWITCH_MS : RESTART_MS);
  }

  abandonWhere(isMeant: (url: string) => boolean): void {
    for (const journey of this.journeys.values())
      if (journey.pending !== undefined && isMeant(journey.pending)) this.abandon(journey, RESTART_MS);
  }

  /** Firefox reports the error page as an arrival of its own, and until then a question or a capture gets the old page. */
  noteFailure(frameId: number, url: string, error: string): void {
    const isOldPageThere = IS_FIREFOX && frameId === TOP && this.top.pending !== undefined;
    if (!isOldPageThere || this.isOvertaken(url)) return this.noteArrival(frameId, url, { error });
    const failure = (this.failure = { url, error });
    setTimeout(() => this.failure === failure && this.concludeFailure(), ERROR_PAGE_MS);
  }

  noteArrival(frameId: number, url: string, { error, isRedirected }: { error?: string; isRedirected?: boolean }): void {
    if (this.isNew && isBlank(url)) return;
    if (frameId === TOP && this.failure) return this.concludeFailure();
    if (this.isRepeat(frameId, url)) return;
    const last = this.of(frameId);
    this.isNew = false;
    const pending = frameId === TOP && !isRedirected && this.isOvertaken(url) ? last.pending : undefined;
    // It came after all, so no end will be reported for it.
    if (url === this.givenUpUrl) this.givenUpUrl = undefined;
    this.onArrival(frameId);
    if (frameId === TOP) for (const id of this.journeys.keys()) if (id !== TOP) this.journeys.delete(id);
    Object.assign(last, { url, error, pending, arrivals: last.arrivals + 1 });
    this.changes.notify();
  }

  /** Firefox reports a failed load twice, as an error and as an arrival, and the second can come after the next start. */
  isRepeat(frameId: number, url: string): boolean {
    const last = this.of(frameId);
    return last.error !== undefined && url === last.url && last.pending !== url;
  }

  get isShowingPage(): boolean {
    return this.top.error === undefined;
  }

  /** The child frames that are waiting for their first page. Chromium lists them only once it has come. */
  get coming(): number[] {
    return [...this.journeys.keys()].filter((frameId) => frameId !== TOP && this.isUnloaded(frameId));
  }

  childrenStartedSince(since: number): Map<number, Journey> {
    return new Map([...this.journeys].filter(([frameId, { startedAt }]) => frameId !== TOP && startedAt >= since));
  }

  /** The frame is still waiting for its first page, and an injection would wait with it. */
  isUnloaded(frameId: number): boolean {
    const { pending, arrivals, abandoned } = this.of(frameId);
    return arrivals === 0 && (pending !== undefined || Date.now() < (abandoned?.restartsBy ?? 0));
  }

  private abandon(journey: Journey, restartMs: number): void {
    if (journey.pending === undefined) return;
    const at = Date.now();
    Object.assign(journey, { abandoned: { url: journey.pending, at, restartsBy: at + restartMs }, pending: undefined });
    this.changes.notify();
  }

  /** A page that was already on its way in comes even after the next start, and the frame then goes on. */
  private isOvertaken(url: string): boolean {
    return url === this.givenUpUrl && url !== this.top.pending;
  }

  private concludeFailure(): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure) this.noteArrival(TOP, failure.url, failure);
  }
}
