import browser from "webextension-polyfill";
import { Failure } from "../../src/protocol/failure";
import { Bundler } from "../shared/bundler";
import type { LogBatch } from "../shared/main-world";
import {
  type DialogRecord,
  type FromPage,
  type PageApi,
  type PageMethod,
  PORT_NAME,
  type ToPage,
} from "../shared/page-api";

export type Answer<M extends PageMethod> = Promise<Awaited<ReturnType<PageApi[M]>>>;

/** The frame's document went away, usually because it navigated. */
export class PageGone extends Failure {
  constructor() {
    super("stale_ref", "the page navigated away meanwhile; take a new browser_snapshot");
  }
}

/** What the frames of a tab share. */
export interface Ledger {
  nextRef(): number;
  noteAnswer(nextRef: number, secrets: string[]): void;
  noteConnected(frame: PageFrame): void;
  noteLogs(batch: LogBatch, origin: string): void;
  noteDialog(dialog: DialogRecord, frame: PageFrame): void;
  noteBlockedPopup(url: string): void;
}

const START_MS = 120_000;

/** A line to the page engine in one document. */
export class PageFrame {
  isOpen = true;
  /** As the engine itself reports it, so it cannot be that of an earlier document. */
  origin = "null";
  /** Whether the engine found the main-world module there when it started. */
  hadMainWorld = true;
  readonly introduced = Promise.withResolvers<void>();
  /** How much input the page has confirmed. It counts even if the page then navigates. */
  arrivals = 0;
  /** The frame's element in its parent, once the two have been introduced. */
  host: Promise<{ parent: PageFrame; handle: number } | undefined> | undefined;
  private readonly port: browser.Runtime.Port;
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private lastId = 0;
  private readonly out = new Bundler<ToPage>((bundle) => {
    try {
      this.port.postMessage(bundle);
    } catch {
      this.close();
    }
  });

  constructor(
    tabId: number,
    readonly id: number,
    private readonly ledger: Ledger,
  ) {
    this.port = browser.tabs.connect(tabId, { frameId: id, name: PORT_NAME });
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the other end is this extension's own engine
    this.port.onMessage.addListener((bundle) => (bundle as FromPage[]).forEach((each) => this.receive(each)));
    this.port.onDisconnect.addListener(() => {
      // Reading it keeps the browser from logging a frame that went away as an unchecked error.
      void chrome.runtime.lastError;
      this.close();
    });
  }

  call<M extends PageMethod>(method: M, ...args: Parameters<PageApi[M]>): Answer<M> {
    return this.callWithin(START_MS, method, ...args);
  }

  /** The page drops the call if it is too busy to start on it within `ms`. */
  callWithin<M extends PageMethod>(ms: number, method: M, ...args: Parameters<PageApi[M]>): Answer<M> {
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      this.waiting.set(id, { resolve, reject });
      this.out.add({ type: "call", id, method, args, nextRef: this.ledger.nextRef(), expiresAt: Date.now() + ms });
    });
  }

  /** Calls at once, without waiting. A frame that has gone needs no telling. */
  tell<M extends PageMethod>(method: M, ...args: Parameters<PageApi[M]>): void {
    this.call(method, ...args).catch(() => {});
    this.out.flush();
  }

  abort(): void {
    this.out.send({ type: "abort" });
  }

  close(): void {
    this.isOpen = false;
    this.introduced.resolve();
    this.port.disconnect();
    for (const caller of this.waiting.values()) caller.reject(new PageGone());
    this.waiting.clear();
  }

  private receive(message: FromPage): void {
    if (message.type === "hello") {
      this.origin = message.origin;
      this.hadMainWorld = message.hasMainWorld;
      this.introduced.resolve();
    } else if (message.type === "arrived") this.arrivals++;
    else if (message.type === "logs") this.ledger.noteLogs(message.batch, this.origin);
    else if (message.type === "dialog") this.ledger.noteDialog(message.dialog, this);
    else if (message.type === "popup") this.ledger.noteBlockedPopup(message.url);
    else if (message.type === "pause") setTimeout(() => this.out.send({ type: "woken", id: message.id }), message.ms);
    else {
      this.ledger.noteAnswer(message.nextRef, message.secrets);
      const caller = this.waiting.get(message.id);
      this.waiting.delete(message.id);
      if (message.error) caller?.reject(Failure.revive(message.error));
      else caller?.resolve(message.value);
    }
  }
}
