import browser from "webextension-polyfill";
import { randomHex } from "../../src/protocol/keys";
import { within } from "../../src/protocol/timing";
import { ENGINE_FILE, MAIN_WORLD_FILE } from "./environment";
import { Journeys, TOP } from "./journeys";
import { type Ledger, PageFrame, PageGone } from "./page-frame";

/** A child frame that takes longer than this to answer is treated as unreadable, so that it cannot hold up its page. */
export const FRAME_MS = 1500;
const MOST_FRAMES = 60;

/** A tab's frames, and the engine in each. The engine is injected only when it is needed. */
export class Frames {
  readonly journeys = new Journeys((frameId) => this.forget(frameId));
  /** Off while the debugger installs the main-world module, which it can do before the page's own scripts run. */
  injectsMainWorld = true;
  private readonly engines = new Map<number, Promise<PageFrame>>();
  private readonly connected = new Map<number, PageFrame>();
  /** Unknown for a tab that was loaded before it was followed. */
  private hasChildren = true;
  private isRestored = false;
  /** The parent of each frame seen lately, including those of pages in the history cache. */
  private readonly parents = new Map<number, number>();

  constructor(
    private readonly tabId: number,
    private readonly ledger: Ledger,
  ) {}

  noteChild(frameId: number, parentFrameId: number): void {
    this.hasChildren = true;
    this.noteParent(frameId, parentFrameId);
  }

  /** A page that comes back from the history cache brings its frames along, without events. */
  noteRestored(): void {
    this.isRestored = true;
    this.hasChildren = true;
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
      // The debugger reaches no page that was waiting out of sight, prerendered or in the history cache.
      if (!frame.hadMainWorld && !this.injectsMainWorld) await this.injectMainWorld(frameId).catch(() => {});
      if (!frame.isOpen || this.engines.get(frameId) !== starting) {
        frame.close();
        throw new PageGone();
      }
      this.connected.set(frameId, frame);
      this.ledger.noteConnected(frame);
      return frame;
    });
    starting.catch(() => this.engines.get(frameId) === starting && this.engines.delete(frameId));
    this.engines.set(frameId, starting);
    return starting;
  }

  /** Resolves once the frame's next document has the main-world module. */
  nextMainWorld(frameId: number): Promise<unknown> {
    const journey = this.journeys.of(frameId);
    const { arrivals } = journey;
    return this.journeys.changes.until(() => journey.injected > arrivals, FRAME_MS);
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
      await this.journeys.changes.until(
        () => !this.journeys.isUnloaded(frameId),
        this.journeys.of(frameId).startedAt + FRAME_MS - Date.now(),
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

  /** The frame has a new document. */
  private forget(frameId: number): void {
    this.hasChildren = frameId !== TOP;
    this.isRestored &&= frameId !== TOP;
    this.disconnect(frameId === TOP ? undefined : frameId);
  }

  private noteParent(frameId: number, parentFrameId: number): void {
    this.parents.set(frameId, parentFrameId);
    for (const oldest of this.parents.keys()) if (this.parents.size > 10 * MOST_FRAMES) this.parents.delete(oldest);
  }

  private async reach(frameId: number): Promise<PageFrame | undefined> {
    if (this.journeys.of(frameId).error || this.journeys.isUnloaded(frameId)) return undefined;
    return within(FRAME_MS, this.get(frameId)).catch(() => undefined);
  }

  private async tree(): Promise<{ frameId: number; parentFrameId: number }[]> {
    const frames = (await browser.webNavigation.getAllFrames({ tabId: this.tabId })) ?? [];
    const isCurrent = (frame: object): boolean =>
      !("documentLifecycle" in frame) || frame.documentLifecycle === "active";
    for (const { frameId, parentFrameId } of frames) this.noteParent(frameId, parentFrameId);
    const listed = frames.filter(isCurrent).map(({ frameId }) => frameId);
    const ids = new Set([...listed, ...(await this.restoredFrames()), ...this.journeys.coming]);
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
    await Promise.all([
      this.injectsMainWorld && this.injectMainWorld(frameId),
      browser.scripting.executeScript({ ...this.atOnceIn(frameId), files: [ENGINE_FILE] }),
    ]);
  }

  private async injectMainWorld(frameId: number): Promise<void> {
    const journey = this.journeys.of(frameId);
    const { arrivals } = journey;
    await browser.scripting.executeScript({ ...this.atOnceIn(frameId), files: [MAIN_WORLD_FILE], world: "MAIN" });
    journey.injected = arrivals;
    this.journeys.changes.notify();
  }

  private atOnceIn(frameId: number): browser.Scripting.ScriptInjection {
    return { target: { tabId: this.tabId, frameIds: [frameId] }, injectImmediately: true };
  }
}
