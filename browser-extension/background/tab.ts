import browser from "webextension-polyfill";
import { Failure, messageOf } from "../../src/protocol/failure";
import { unlessAborted, within } from "../../src/protocol/timing";
import { quote } from "../../src/protocol/wording";
import type { Point } from "../shared/input";
import { Answering, dialogOpen, UNSHOWN_MESSAGE } from "./answering";
import type { Cursor } from "./commands/pager";
import { ASK_MS, consent, shownUrl } from "./consent";
import { CdpDriver } from "./drivers/cdp";
import type { Emulation } from "./drivers/cdp-emulation";
import { ContentDriver } from "./drivers/content";
import { hasDebugger } from "./drivers/debugger-session";
import type { Dialog, Driver, DriverEvents, Viewport } from "./drivers/driver";
import { followWebRequests } from "./drivers/web-requests";
import { HEADLESS_VIEWPORT, IS_FIREFOX } from "./environment";
import { Frames } from "./frames";
import type { Journeys } from "./journeys";
import { inquiries } from "./human/inquiries";
import { SIGN_IN } from "./load-failure";
import type { Group } from "./ownership";
import type { PageFrame } from "./page-frame";
import type { Popup } from "./popups";
import { ConsoleLog } from "./records/console";
import { NetworkLog } from "./records/network";
import { SourceMaps } from "./records/sources";
import type { Route } from "./routes";
import { settings } from "./settings";
import { minimiseIfUnseen } from "./windows";

/** What a page does this soon after a command is still put down to the agent. */
export const AFTERGLOW_MS = 3000;
const ATTACH_MS = 5000;
const MOST_SECRETS = 200;
const MOST_BLOCKED_POPUPS = 3;

export function crashed(): Failure {
  return new Failure("tab_crashed", "the tab has crashed, or the browser unloaded it; browser_reload brings it back");
}

/** A tab under an agent's control: its queue, its driver, and what is remembered between commands. */
export class Tab {
  readonly frames: Frames;
  driver: Driver;
  /** The one that the debugger holds open. */
  dialog: Dialog | undefined;
  readonly answering = new Answering(this);
  isCrashed = false;
  mayShowCursor = false;
  /** Its own agent is closing it, so the group may move on to another tab. */
  isBeingClosed = false;
  viewport: Viewport | undefined;
  emulation: Emulation | undefined;
  readonly routes: Route[] = [];
  readonly console = new ConsoleLog();
  readonly network = new NetworkLog(
    (url) => this.mapped?.maps.fetching.delete(url) === true,
    () => this.journeys.changes.notify(),
  );
  /** The frames that are watching for an action's effects. They go on doing so while a dialog is open. */
  watching: PageFrame[] = [];
  /** How the latest screenshot's pixels map onto the page. Without an origin it showed the viewport. */
  lastImage: { scale: number; origin?: Point; arrivals: number } | undefined;
  readonly cursors = new Map<string, Cursor>();
  readonly secrets = new Set<string>();
  /** Things that happened between commands, for the next reply to tell. */
  readonly news: string[] = [];
  /** The tabs that this one has opened and that no reply has mentioned yet. */
  readonly popups: Popup[] = [];
  /** The addresses of those that it asked for in this command, which the browser would have blocked. */
  readonly blockedPopups: string[] = [];
  drivenSince = 0;
  drivenUntil = 0;
  /** Stops the running command with a reason. */
  interrupt: (reason: Failure) => void = () => {};
  private queue: Promise<unknown> = Promise.resolve();
  private attaching: { stopper: AbortController; done: Promise<true> } | undefined;
  private isFallbackTold = false;
  private mapped: { arrivals: number; maps: SourceMaps } | undefined;
  private stopWebRequests: (() => void) | undefined;

  constructor(
    readonly id: number,
    public group: Group,
    private readonly onCancelledByUser: () => void,
  ) {
    this.driver = new ContentDriver(id);
    this.frames = new Frames(id, {
      nextRef: () => this.group.nextRef,
      noteLogs: (batch, origin) => this.console.add(batch, origin, this.maps),
      noteConnected: (frame) => void this.answering.updateIn(frame),
      noteDialog: (dialog, frame) => this.answering.note(dialog, frame),
      noteBlockedPopup: (url) => {
        if (this.isRunningCommand && this.blockedPopups.length < MOST_BLOCKED_POPUPS) this.blockedPopups.push(url);
      },
      noteAnswer: (nextRef, secrets) => {
        this.group.nextRef = Math.max(this.group.nextRef, nextRef);
        for (const secret of secrets) this.noteSecret(secret);
      },
    });
  }

  get journeys(): Journeys {
    return this.frames.journeys;
  }

  /** Decides on a page's request before it is sent. Where the user takes the tab is their own business. */
  async admits(url: string): Promise<boolean> {
    if (Date.now() >= this.drivenUntil) return true;
    try {
      await consent.require(this.group, url, ASK_MS);
      return true;
    } catch (error) {
      this.journeys.noteGivenUp(url);
      if (this.isRunningCommand) this.interrupt(Failure.from(error));
      else this.news.push(`A navigation was stopped: ${messageOf(error)}.`);
      return false;
    }
  }

  noteNewPage(): void {
    this.isCrashed = false;
    if (this.driver instanceof CdpDriver) this.driver.findTopFrame().catch(() => {});
  }

  noteCrash(): void {
    this.isCrashed = true;
    this.dialog = undefined;
    this.interrupt(crashed());
    this.frames.disconnect();
  }

  noteSecret(secret: string): void {
    this.secrets.delete(secret);
    this.secrets.add(secret);
    for (const oldest of this.secrets) if (this.secrets.size > MOST_SECRETS) this.secrets.delete(oldest);
  }

  /** Joins the queue. `turn` resolves when the commands ahead are done, and `leave` must be called in any case. */
  enqueue(): { turn: Promise<unknown>; leave: () => void } {
    const turn = this.queue;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.queue = turn.then(() => promise);
    return { turn, leave: resolve };
  }

  /**
   * Takes the best driver that is to be had now. What kept the debugger out may have gone since the last command.
   * Resolves to whether the page responded.
   */
  async attach(keepsDetails = this.network.keepsDetails): Promise<boolean> {
    const isNews = keepsDetails !== this.network.keepsDetails;
    this.network.keepsDetails = keepsDetails;
    if (isNews && this.driver instanceof CdpDriver) await this.driver.applyNetworkBuffers();
    if (IS_FIREFOX) this.stopWebRequests ??= followWebRequests(this.id, this.events);
    if (settings.driver === "content" || !hasDebugger()) return this.useContentDriver().then(() => true);
    // It goes on after this call has given up, since a dialog that opens meanwhile can be answered through it alone.
    if (this.driver.kind === "content" && !(await within(ATTACH_MS, this.startAttaching()))) return false;
    if (this.driver instanceof CdpDriver) await this.driver.emulateFocus();
    return true;
  }

  /**
   * For a popup, whose dialog the debugger can hold only if it is there first. Focus is not emulated yet: doing that
   * as the popup moves to another process can crash the one that it leaves, and its opener with it.
   */
  attachAhead(): void {
    if (this.driver.kind === "content") this.startAttaching().catch(() => {});
  }

  async applyViewport(): Promise<void> {
    await this.driver.setViewport(this.viewport ?? (settings.pairing?.headless ? HEADLESS_VIEWPORT : undefined));
  }

  /** Gives the tab back: no debugger, no banner, no ports. */
  async detach(): Promise<void> {
    const inquiry = inquiries.open.get(this.id);
    if (inquiry?.agentId) inquiry.end("cancelled");
    this.attaching?.stopper.abort(new Failure("cancelled", "the tab was let go"));
    await this.attaching?.done.catch(() => {});
    this.frames.disconnect();
    this.stopWebRequests?.();
    if (this.routes.splice(0).length > 0 || this.emulation)
      this.news.push("The tab was let go meanwhile, which ended its routes and emulation.");
    this.viewport = this.dialog = this.emulation = this.stopWebRequests = undefined;
    this.drivenUntil = 0;
    this.answering.arm({ accept: false });
    await this.useContentDriver();
  }

  /** Whether its pages get the engine as they arrive: from an agent's first command until the tab is given back. */
  get isFollowed(): boolean {
    return this.drivenUntil > 0;
  }

  /** The error for a dialog that is open in it, held or left to the user. */
  get openDialog(): Failure | undefined {
    return this.dialog ? dialogOpen(this.dialog) : this.answering.obstacle;
  }

  get isRunningCommand(): boolean {
    return this.drivenUntil === Infinity;
  }

  get url(): string | undefined {
    return this.journeys.top.url;
  }

  /** The source maps of the page that is showing. */
  get maps(): SourceMaps {
    const { arrivals } = this.journeys.top;
    if (this.mapped?.arrivals === arrivals) return this.mapped.maps;
    const maps = new SourceMaps((url) => {
      const frames = this.frames.live.filter(
        ({ origin }) => this.journeys.top.arrivals === arrivals && consent.allows(this.group, origin),
      );
      return frames.find(({ origin }) => url.startsWith(`${origin}/`)) ?? frames[0];
    });
    this.mapped?.maps.release();
    this.mapped = { arrivals, maps };
    return maps;
  }

  private get events(): DriverEvents {
    const allows = (url: string): boolean => consent.allows(this.group, url);
    return {
      network: this.network,
      routes: this.routes,
      allows,
      dialog: (dialog) => {
        this.dialog =
          !dialog || !consent.applies || allows(dialog.url) ? dialog : { ...dialog, message: UNSHOWN_MESSAGE };
        if (this.dialog) this.interrupt(dialogOpen(this.dialog));
      },
      admits: consent.applies ? (url) => this.admits(url) : undefined,
      asksToSignIn: (url) =>
        this.interrupt(
          new Failure("navigation_failed", `${quote(shownUrl(this.group, url), 300)} did not load; ${SIGN_IN}`),
        ),
      crashed: () => this.noteCrash(),
      lost: (byUser) => this.loseDebugger(byUser),
    };
  }

  private async useContentDriver(): Promise<void> {
    const { driver } = this;
    if (driver.kind === "content") return;
    this.driver = new ContentDriver(this.id);
    this.frames.injectsMainWorld = true;
    this.answering.update();
    await driver.detach();
  }

  private startAttaching(): Promise<true> {
    if (this.attaching) return this.attaching.done;
    const stopper = new AbortController();
    const done = this.attachDebugger(stopper.signal)
      .then(() => true as const)
      .finally(() => (this.attaching = undefined));
    this.attaching = { stopper, done };
    return done;
  }

  private async setUp(driver: CdpDriver): Promise<void> {
    minimiseIfUnseen(this.id).catch(() => {});
    if (this.emulation) await driver.emulate(this.emulation);
    if (this.viewport || settings.pairing?.headless) await this.applyViewport();
    // A tab that has not been shown since it was unloaded has no size.
    else if (!(await browser.tabs.get(this.id)).width) await driver.setViewport(HEADLESS_VIEWPORT);
  }

  private async attachDebugger(signal: AbortSignal): Promise<void> {
    const outcome = await CdpDriver.attach(this.id, this.events, signal).catch(messageOf);
    if (typeof outcome !== "string") {
      this.driver = outcome;
      this.frames.injectsMainWorld = this.isFallbackTold = false;
      return unlessAborted(signal, this.setUp(outcome));
    }
    signal.throwIfAborted();
    if (settings.driver === "cdp") {
      throw new Failure(
        "unsupported",
        `the debugger cannot attach (${outcome}); the user can set the driver to Automatic in the Tabwire dashboard`,
      );
    }
    if (!this.isFallbackTold) this.tellFallback();
  }

  private tellFallback(): void {
    // A new tab's first command tries the debugger again.
    if (this.drivenSince === 0) return;
    this.isFallbackTold = true;
    this.news.push(
      "The debugger is unavailable in this tab, as when another extension adds a frame; the content driver took over, with synthetic events.",
    );
  }

  private loseDebugger(byUser: boolean): void {
    this.dialog = undefined;
    void this.useContentDriver();
    if (byUser) this.onCancelledByUser();
    else if (settings.driver === "auto") this.tellFallback();
    else
      this.interrupt(
        new Failure("outcome_unknown", "the debugger was ended in mid-action; look at the page before repeating it"),
      );
  }
}
