import browser from "webextension-polyfill";
import { Failure } from "../../../src/protocol/failure";
import { randomHex } from "../../../src/protocol/keys";
import { sleep } from "../../../src/protocol/timing";
import { type Ask, type Backdrop, type FromSurface, OVERLAY_FILE, OVERLAY_PORT, type Shown } from "../../shared/asking";
import { TOP } from "../journeys";
import { GRACE_MS } from "../ownership";

/** A browser allows two captures a second. */
const REFRESH_MS = 550;

/** Why a question ended with no answer. */
export type Unanswered = "skipped" | "timeout" | "navigated" | "cancelled";

/** Something that waits for the user in one tab. It shows on the page, or failing that in the side panel. */
export class Inquiry {
  readonly id = randomHex(8);
  readonly ended = Promise.withResolvers<Unanswered | "answered">();
  shown: Shown;
  /** Present once it has gone to the side panel. */
  panel: { backdrop: Backdrop | undefined } | undefined;
  /** A call is waiting for the answer now. */
  isAwaited = false;
  hear: (message: FromSurface) => void = () => {};
  private port: browser.Runtime.Port | undefined;

  constructor(
    readonly tabId: number,
    ask: Ask,
    private readonly photograph: () => Promise<Backdrop | undefined>,
    /** The agent that asks, unless the user started it. */
    readonly agentId?: string,
  ) {
    this.shown = { ask };
  }

  get isOpen(): boolean {
    return inquiries.open.get(this.tabId) === this;
  }

  async start(): Promise<void> {
    inquiries.open.get(this.tabId)?.end("cancelled");
    inquiries.open.set(this.tabId, this);
    const target = { tabId: this.tabId, frameIds: [TOP] };
    const isIn = await browser.scripting
      .executeScript({ target, files: [OVERLAY_FILE], injectImmediately: true })
      .then(Boolean, () => false);
    if (!isIn) return this.moveToPanel();
    if (!this.isOpen) return;
    const port = (this.port = browser.tabs.connect(this.tabId, { frameId: TOP, name: OVERLAY_PORT }));
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the other end is this extension's own overlay
    port.onMessage.addListener((message) => this.receive(message as FromSurface));
    port.onDisconnect.addListener(() => {
      void chrome.runtime.lastError;
      this.end("navigated");
    });
    this.show({});
    inquiries.onChange();
  }

  receive(message: FromSurface): void {
    if (message.type === "lost") void this.moveToPanel();
    else if (this.isOpen) this.hear(message);
  }

  show(change: Partial<Shown>): void {
    this.shown = { ...this.shown, ...change };
    this.port?.postMessage(this.shown);
    if (this.panel) inquiries.onPanelChange();
  }

  end(how: Unanswered | "answered"): void {
    if (!this.isOpen) return;
    inquiries.open.delete(this.tabId);
    this.closeOverlay();
    this.ended.resolve(how);
    inquiries.onChange();
  }

  private closeOverlay(): void {
    this.port?.disconnect();
    this.port = undefined;
  }

  private async moveToPanel(): Promise<void> {
    this.closeOverlay();
    this.panel = { backdrop: await this.photograph().catch(() => undefined) };
    inquiries.onChange();
    void this.keepBackdropFresh();
  }

  /** A point is looked up in the live page, which opening the panel has already made narrower. */
  private async keepBackdropFresh(): Promise<void> {
    while (await sleep(REFRESH_MS).then(() => this.isOpen)) {
      const backdrop = inquiries.isPanelOpen() ? await this.photograph().catch(() => undefined) : undefined;
      if (!backdrop || backdrop.dataUrl === this.panel?.backdrop?.dataUrl) continue;
      this.panel = { backdrop };
      inquiries.onPanelChange();
    }
  }
}

class Inquiries {
  readonly open = new Map<number, Inquiry>();
  onChange = (): void => {};
  isPanelOpen = (): boolean => false;
  onPanelChange = (): void => {};

  private present: string[] = [];

  withId(id: string): Inquiry | undefined {
    return [...this.open.values()].find((inquiry) => inquiry.id === id);
  }

  get ofAgents(): Inquiry[] {
    return [...this.open.values()].filter(({ agentId }) => agentId !== undefined);
  }

  get inPanel(): Inquiry | undefined {
    return [...this.open.values()].find(({ panel }) => panel);
  }

  /** A CLI or HTTP agent keeps its groups without a socket, but one that lost it in mid-call will hear no answer. */
  attend(agentIds: string[]): void {
    this.present = agentIds;
    const isOrphan = ({ isAwaited, agentId = "" }: Inquiry): boolean => isAwaited && !this.present.includes(agentId);
    for (const inquiry of this.ofAgents.filter(isOrphan))
      setTimeout(() => isOrphan(inquiry) && inquiry.end("cancelled"), GRACE_MS);
  }

  /** The user may be in the middle of a note. */
  refuseLeaving(tabId: number): void {
    if (this.open.get(tabId)?.agentId === undefined) this.refuseInput(tabId);
  }

  /** An agent's input is trusted, and so could pass for the user's answer. */
  refuseInput(tabId: number): void {
    const inquiry = this.open.get(tabId);
    if (!inquiry) return;
    const advice = inquiry.agentId
      ? "await their answer with browser_request_feedback"
      : "try again when they are done";
    throw new Failure(
      "awaiting_user",
      `the user is ${inquiry.agentId ? "being asked" : "picking"} in this tab. Nothing was done; ${advice}`,
    );
  }
}

export const inquiries = new Inquiries();
