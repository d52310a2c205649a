import browser from "webextension-polyfill";
import { randomHex } from "../../src/protocol/keys";
import { Changes, within } from "../../src/protocol/timing";
import { isBlank } from "../../src/protocol/urls";
import { ENGINE_FILE, IS_FIREFOX, MAIN_WORLD_FILE } from "./environment";
import { type Ledger, PageFrame, PageGone } from "./page-frame";

export const TOP = 0;
/** A child frame that takes longer than this to answer is treated as unreadable, so that it cannot hold up its page. */
export const FRAME_MS = 1500;
/** A navigation is abandoned whenever another takes its place, and in Firefox when it changes process. */
export const RESTART_MS = IS_FIREFOX ? 400 : 30;
/** The most that lies between Firefox's report of a failed load and its error page, which come in either order. */
export const ERROR_PAGE_MS = 1000;
const MOST_FRAMES = 60;

export interface Journey {
  /** Where the frame is going, while it is. */
  pending: string | undefined;
  startedAt: number;
  /** Counts new documents, error pages among them. */
  arrivals: number;
  /** Counts moves within one document. */
  shifts: number;
  /** The latest navigation that ended without a page, as a download does. */
  abandoned: { url: string; at: number } | undefined;
  /** The network error whose page is showing. */
  error: string | undefined;
  url: string | undefined;
  /** The latest arrival that has been given the main-world module. */
  injected: number;
}

/** A tab's frames: where each is going, and the engine in each. The engine is injected only when it is needed. */
export class Frames {
  readonly changes = new Changes();
  /** Off while the debugger installs the main-world module, which it can do before the page's own scripts run. */
  injectsMainWorld = true;
  /** The tab was just made, and the events of its blank page must not be taken for those of its first real one. */
  isNew = false;
  private readonly engines = new Map<number, Promise<PageFrame>>();
  private readonly connected = new Map<number, PageFrame>();
  private readonly journeys = new Map<number, Journey>();
  /** Unknown for a tab that was loaded before it was followed. */
  private hasChildren = true;
  private givenUpUrl: string | undefined;
  /** A load of the top frame that has failed, while the old page is still there. */
  private failure: { url: string; error: string } | undefined;
  private isRestored = false;
  /** The parent of each frame seen lately, including those of pages in the history cache. */
  private readonly parents = new Map<number, number>();

  constructor(
    private readonly tabId: number,
    private readonly ledger: Ledger,
  ) {}

  journey(frameId: number): Journey {
    const journey = this.journeys.get(frameId) ?? {
      pending: undefined,
      startedAt: 0,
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

  noteStart(frameId: number, url: string, parentFrameId: number): void {
    if (this.isNew && isBlank(url)) return;
    if (frameId === TOP) this.concludeFailure();
    else this.noteParent(frameId, parentFrameId);
    this.hasChildren ||= frameId !== TOP;
    Object.assign(this.journey(frameId), { pending: url, startedAt: Date.now() });
    this.changes.notify();
  }

  noteShift(frameId: number, url: string): void {
    const journey = this.journey(frameId);
    Object.assign(journey, {
      url,
      shifts: journey.shifts + 1,
      pending: journey.pending === url ? undefined : journey.pending,
    });
    this.changes.notify();
  }

  /** The browser reports the end of a refused or replaced navigation only later, when another may be under way. */
  noteGivenUp(url: string): void {
    this.givenUpUrl = url;
    this.journey(TOP).pending = undefined;
  }

  noteAbandoned(frameId: number, url: string): void {
    if (url === this.givenUpUrl) return void (this.givenUpUrl = undefined);
    const journey = this.journey(frameId);
    // Stopping a page that has already arrived is reported in the same way.
    if (journey.pending !== undefined && !isBlank(url) && (url === journey.pending || url !== journey.url)) {
      Object.assign(journey, { abandoned: { url: journey.pending, at: Date.now() }, pending: undefined });
    }
    this.changes.notify();
  }

  /** Firefox reports the error page as an arrival of its own, and until then a question or a capture gets the old page. */
  noteFailure(frameId: number, url: string, error: string): void {
    const isOldPageThere = IS_FIREFOX && frameId === TOP && this.journey(TOP).pending !== undefined;
    if (!isOldPageThere) return this.noteArrival(frameId, url, error);
    const failure = (this.failure = { url, error });
    setTimeout(() => this.failure === failure && this.concludeFailure(), ERROR_PAGE_MS);
  }

  noteArrival(frameId: number, url: string, error?: string): void {
    if (this.isNew && isBlank(url)) return;
    if (frameId === TOP && this.failure) return this.concludeFailure();
    // Firefox reports a failed load twice, as an error and as an arrival, and the second can come after the next start.
    const last = this.journey(frameId);
    if (last.error !== undefined && url === last.url && last.pending !== url) return;
    this.isNew = false;
    // It came after all, so no end will be reported for it.
    if (url === this.givenUpUrl) this.givenUpUrl = undefined;
    this.hasChildren = frameId !== TOP;
    this.isRestored &&= frameId !== TOP;
    this.disconnect(frameId === TOP ? undefined : frameId);
    if (frameId === TOP) for (const id of this.journeys.keys()) if (id !== TOP) this.journeys.delete(id);
    const journey = this.journey(frameId);
    Object.assign(journey, { url, error, pending: undefined, arrivals: journey.arrivals + 1 });
    this.changes.notify();
  }

  /** A page that comes back from the history cache brings its frames along, without events. */
  noteRestored(): void {
    this.isRestored = true;
    this.hasChildren = true;
  }

  get isShowingPage(): boolean {
    return this.journey(TOP).error === undefined;
  }

  /** The child frames that are waiting for their first page. Chromium lists them only once it has come. */
  get coming(): number[] {
    return [...this.journeys.keys()].filter((frameId) => frameId !== TOP && this.isUnloaded(frameId));
  }

  get live(): PageFrame[] {
    return [...this.connected.values()].filter(({ isOpen }) => isOpen).toSorted((a, b) => a.id - b.id);
  }

  get(frameId: number): Promise<PageFrame> {
    if (this.connected.get(frameId)?.isOpen === false) this.disconnect(frameId);
    const known = this.engines.get(frameId);
    if (known) return known;
    const starting: Promise<PageFrame> = this.inject(frameId).then(async () => {
      if (this.engines.get(frameId) !== starting) return this.get(frameId);
      const frame = new PageFrame(this.tabId, frameId, this.ledger);
      await frame.introduced.promise;
      if (!frame.isOpen || this.engines.get(frameId) !== starting) {
        frame.close();
        throw new PageGone();
      }
      this.connected.set(frameId, frame);
      return frame;
    });
    starting.catch(() => this.engines.get(frameId) === starting && this.engines.delete(frameId));
    this.engines.set(frameId, starting);
    return starting;
  }

  /** Resolves once the frame's next document has the main-world module. */
  nextMainWorld(frameId: number): Promise<unknown> {
    const journey = this.journey(frameId);
    const { arrivals } = journey;
    return this.changes.until(() => journey.injected > arrivals, FRAME_MS);
  }

  /** The top frame, then every child that can be reached. */
  async all(): Promise<PageFrame[]> {
    const top = await this.get(TOP);
    const children = this.hasChildren ? (await this.tree()).filter(({ frameId }) => frameId !== TOP) : [];
    const reached = await Promise.all(children.map(({ frameId }) => this.reach(frameId)));
    return [top, ...reached.filter((frame) => frame !== undefined)];
  }

  /** The frame that an iframe element shows, if it can be read. */
  async childOf(parent: PageFrame, handle: number): Promise<PageFrame | undefined> {
    this.hasChildren = true;
    const siblings = (await this.tree()).filter(({ parentFrameId }) => parentFrameId === parent.id);
    const matches = siblings.map(async ({ frameId }) => {
      await this.changes.until(
        () => !this.isUnloaded(frameId),
        this.journey(frameId).startedAt + FRAME_MS - Date.now(),
      );
      const child = await this.reach(frameId);
      if (child && (await this.hostOf(child))?.handle === handle) return child;
      throw new Error("not this frame");
    });
    return Promise.any(matches).catch(() => undefined);
  }

  async hostOf(child: PageFrame): Promise<{ parent: PageFrame; handle: number } | undefined> {
    const host = await (child.host ??= within(FRAME_MS, this.introduce(child)).catch(() => undefined));
    if (!host) child.host = undefined;
    return host;
  }

  disconnect(frameId?: number): void {
    for (const id of frameId === undefined ? [...this.engines.keys()] : [frameId]) {
      this.connected.get(id)?.close();
      this.connected.delete(id);
      this.engines.delete(id);
    }
  }

  private noteParent(frameId: number, parentFrameId: number): void {
    this.parents.set(frameId, parentFrameId);
    for (const oldest of this.parents.keys()) if (this.parents.size > 10 * MOST_FRAMES) this.parents.delete(oldest);
  }

  private concludeFailure(): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure) this.noteArrival(TOP, failure.url, failure.error);
  }

  /** The frame is still waiting for its first page, and an injection would wait with it. */
  private isUnloaded(frameId: number): boolean {
    const { pending, arrivals, abandoned } = this.journey(frameId);
    return arrivals === 0 && (pending !== undefined || Date.now() < (abandoned?.at ?? 0) + RESTART_MS);
  }

  private async reach(frameId: number): Promise<PageFrame | undefined> {
    if (this.journey(frameId).error || this.isUnloaded(frameId)) return undefined;
    return within(FRAME_MS, this.get(frameId)).catch(() => undefined);
  }

  private async tree(): Promise<{ frameId: number; parentFrameId: number }[]> {
    const frames = (await browser.webNavigation.getAllFrames({ tabId: this.tabId })) ?? [];
    const isCurrent = (frame: object): boolean =>
      !("documentLifecycle" in frame) || frame.documentLifecycle === "active";
    for (const { frameId, parentFrameId } of frames) this.noteParent(frameId, parentFrameId);
    const listed = frames.filter(isCurrent).map(({ frameId }) => frameId);
    const ids = new Set([...listed, ...(await this.restoredFrames()), ...this.coming]);
    return [...ids]
      .slice(0, MOST_FRAMES)
      .map((frameId) => ({ frameId, parentFrameId: this.parents.get(frameId) ?? TOP }));
  }

  /** Chromium does not list the frames of a restored page, though it still runs scripts in them. */
  private async restoredFrames(): Promise<number[]> {
    if (!this.isRestored) return [];
    const asking = browser.scripting.executeScript({
      target: { tabId: this.tabId, allFrames: true },
      injectImmediately: true,
      func: () => true,
    });
    return (await within(FRAME_MS, asking).catch(() => undefined))?.map(({ frameId }) => frameId) ?? [];
  }

  private async introduce(child: PageFrame): Promise<{ parent: PageFrame; handle: number } | undefined> {
    const parent = await this.get(this.parents.get(child.id) ?? TOP);
    const nonce = randomHex(16);
    const [handle] = await Promise.all([parent.call("handleOfGreeter", nonce), child.call("greetParent", nonce)]);
    return handle === null ? undefined : { parent, handle };
  }

  private async inject(frameId: number): Promise<void> {
    const common = { target: { tabId: this.tabId, frameIds: [frameId] }, injectImmediately: true };
    const journey = this.journey(frameId);
    const { arrivals } = journey;
    const injectMainWorld = async (): Promise<void> => {
      await browser.scripting.executeScript({ ...common, files: [MAIN_WORLD_FILE], world: "MAIN" });
      journey.injected = arrivals;
      this.changes.notify();
    };
    await Promise.all([
      this.injectsMainWorld && injectMainWorld(),
      browser.scripting.executeScript({ ...common, files: [ENGINE_FILE] }),
    ]);
  }
}
