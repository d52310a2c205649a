import { Failure, messageOf } from "../../src/protocol/failure";
import type { Gesture } from "../../src/protocol/records";
import { sleep, unlessAborted, within } from "../../src/protocol/timing";
import { isBlank } from "../../src/protocol/urls";
import type { PageApi, PageMethod } from "../shared/page-api";
import type { Call } from "./call";
import { consent } from "./consent";
import { CdpDriver } from "./drivers/cdp";
import { CAUSE } from "./drivers/content";
import { type Driver, DriverLost } from "./drivers/driver";
import { FRAME_MS } from "./frames";
import { ERROR_PAGE_MS, TOP } from "./journeys";
import { loadFailure } from "./load-failure";
import { type Answer, type PageFrame, PageGone } from "./page-frame";
import type { Tab } from "./tab";

const RETRY_MS = 25;

/** One command's work on one tab. Once it is stopped, nothing more reaches the page through it. */
export class Task {
  /** What was done, in the terms of a test. It is kept if the group is being recorded. */
  readonly gestures: Gesture[] = [];

  constructor(
    private readonly call: Pick<Call, "deadline" | "checkSite">,
    readonly tab: Tab,
    readonly signal: AbortSignal,
  ) {}

  get remainingMs(): number {
    return this.call.deadline - Date.now();
  }

  guard<T>(work: Promise<T>): Promise<T> {
    return unlessAborted(this.signal, work);
  }

  sleep(ms: number): Promise<unknown> {
    return this.guard(sleep(ms));
  }

  /** Waits for the tab's navigation state. */
  until<T>(check: () => T | false | undefined, ms: number): Promise<T | undefined> {
    return this.tab.journeys.changes.until(check, ms, this.signal);
  }

  async drive<T>(use: (driver: Driver) => Promise<T>): Promise<T> {
    this.signal.throwIfAborted();
    const { driver } = this.tab;
    try {
      return await this.guard(use(driver));
    } catch (error) {
      if (error instanceof DriverLost && this.tab.driver !== driver) return this.drive(use);
      throw error;
    }
  }

  /** Waits for the driver's reports so far. While the tab waits for its next page, the debugger answers nothing. */
  async catchUp(): Promise<void> {
    const leaving = this.until(() => this.tab.journeys.top.pending, this.remainingMs);
    await Promise.race([this.drive((driver) => driver.catchUp()), leaving]);
  }

  /** The driver, for what only the debugger can do. */
  debugger(ability: string): CdpDriver {
    const { driver } = this.tab;
    if (driver instanceof CdpDriver) return driver;
    throw new Failure("unsupported", `${CAUSE} cannot ${ability}; use a Chromium tab with the cdp driver`);
  }

  mayUse(frame: { origin: string }): boolean {
    return consent.allows(this.tab.group, frame.origin) || (frame.origin === "null" && !consent.applies);
  }

  /** Every call into a page comes through here or `peek`, so no tool can get round the site rules. */
  async ask<M extends PageMethod>(frame: PageFrame, method: M, ...args: Parameters<PageApi[M]>): Answer<M> {
    if (!this.mayUse(frame)) await this.checkSite(frame.origin);
    this.signal.throwIfAborted();
    return this.guard(frame.callWithin(this.remainingMs, method, ...args));
  }

  /** For looking around: a child frame that is gone, stuck or not allowed gives nothing. */
  async peek<M extends PageMethod>(
    frame: PageFrame,
    method: M,
    ...args: Parameters<PageApi[M]>
  ): Promise<Awaited<ReturnType<PageApi[M]>> | undefined> {
    if (frame.id === TOP) return this.ask(frame, method, ...args);
    if (!this.mayUse(frame)) return undefined;
    try {
      return await this.guard(within(2 * FRAME_MS, frame.callWithin(FRAME_MS, method, ...args)));
    } catch (error) {
      if (error instanceof PageGone) return undefined;
      throw error;
    }
  }

  checkSite(address = this.tab.url ?? ""): Promise<void> {
    return this.call.checkSite(this.tab.group, address, this.signal);
  }

  get isBlank(): boolean {
    return isBlank(this.tab.url);
  }

  async top(patienceMs = ERROR_PAGE_MS): Promise<PageFrame> {
    const { error, url } = this.tab.journeys.top;
    if (error) throw loadFailure(this.tab.network, url, error);
    await this.checkSite();
    try {
      return await this.guard(this.tab.frames.get(TOP));
    } catch (cause) {
      if (cause instanceof Failure) throw cause;
      if (this.isBlank) throw new Failure("unreadable", "the tab is blank; browser_navigate to a page");
      if (/removed|unloaded/i.test(messageOf(cause))) throw new PageGone();
      if (patienceMs > 0) return this.sleep(RETRY_MS).then(() => this.top(patienceMs - RETRY_MS));
      throw new Failure(
        "unreadable",
        `the browser does not let extensions into this page, which may be its PDF viewer (${messageOf(cause)}); browser_navigate elsewhere`,
      );
    }
  }

  async frames(): Promise<PageFrame[]> {
    await this.top();
    return this.guard(this.tab.frames.all());
  }
}
