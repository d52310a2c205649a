import type { Protocol } from "devtools-protocol";
import type { ProtocolMapping } from "devtools-protocol/types/protocol-mapping";
import { messageOf } from "../../../src/protocol/failure";
import { DriverLost } from "./driver";

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
export type EventHandlers = { [E in keyof Events]?: (params: Events[E][0], sessionId: string | undefined) => void };

const sessions = new Map<number, DebuggerSession>();

/** Typed access to `chrome.debugger` for one tab and its child frames. */
export class DebuggerSession {
  /** The sessions of the tab's cross-site frames. */
  readonly children = new Set<string>();

  constructor(
    private readonly tabId: number,
    readonly handlers: EventHandlers,
    readonly onDetach: (reason: string) => void,
  ) {}

  async attach(): Promise<void> {
    const target = { tabId: this.tabId };
    await chrome.debugger.attach(target, "1.3").catch(async (error: unknown) => {
      // A session whose commands were refused could not be detached either, and is still there.
      await chrome.debugger.detach(target).catch(() => Promise.reject(error));
      await chrome.debugger.attach(target, "1.3");
    });
    sessions.set(this.tabId, this);
  }

  get isAttached(): boolean {
    return sessions.get(this.tabId) === this;
  }

  async send<M extends keyof Commands>(
    method: M,
    params?: Commands[M]["paramsType"][0],
    sessionId?: string,
  ): Promise<Commands[M]["returnType"]> {
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- the protocol's own map says what comes back
    return (await this.sendRaw(method, { ...params }, sessionId)) as Commands[M]["returnType"];
  }

  /** Does something in the tab's own session and in each child's. Frames come and go at any moment. */
  async everywhere<T>(work: (sessionId: string | undefined) => Promise<T>): Promise<T[]> {
    const inChildren = Promise.allSettled([...this.children].map(work));
    const own = await work(undefined);
    return [own, ...(await inChildren).flatMap((result) => (result.status === "fulfilled" ? [result.value] : []))];
  }

  frameTrees(): Promise<{ sessionId: string | undefined; tree: Protocol.Page.FrameTree }[]> {
    return this.everywhere(async (sessionId) => ({
      sessionId,
      tree: (await this.send("Page.getFrameTree", undefined, sessionId)).frameTree,
    }));
  }

  async sendRaw(method: string, params: Record<string, unknown>, sessionId?: string): Promise<unknown> {
    const target = sessionId === undefined ? { tabId: this.tabId } : { tabId: this.tabId, sessionId };
    try {
      return await chrome.debugger.sendCommand(target, method, params);
    } catch (error) {
      if (!/Cannot access|is not attached/.test(messageOf(error))) throw error;
      // With another extension's frame in the page, the browser may refuse commands and never say that it detached.
      this.giveUp();
      throw new DriverLost();
    }
  }

  /** Ends a session that is of no more use, as if the browser had. */
  giveUp(): void {
    if (!this.isAttached) return;
    void this.detach();
    this.onDetach("target_closed");
  }

  async detach(): Promise<void> {
    if (!this.isAttached) return;
    sessions.delete(this.tabId);
    // The tab may have closed meanwhile.
    await chrome.debugger.detach({ tabId: this.tabId }).catch(() => {});
  }
}

export function hasDebugger(): boolean {
  return "debugger" in chrome;
}

/** A worker that was stopped leaves its debuggers attached, with their events going nowhere. */
export async function detachLeftovers(tabIds: number[]): Promise<void> {
  if (hasDebugger()) await Promise.allSettled(tabIds.map((tabId) => chrome.debugger.detach({ tabId })));
}

export function listenToDebugger(): void {
  if (!hasDebugger()) return;
  chrome.debugger.onEvent.addListener(({ tabId = -1, sessionId }, method, params) => {
    const handler: unknown = Reflect.get(sessions.get(tabId)?.handlers ?? {}, method);
    if (typeof handler === "function") handler(params, sessionId);
  });
  chrome.debugger.onDetach.addListener(({ tabId = -1 }, reason) => {
    const session = sessions.get(tabId);
    sessions.delete(tabId);
    session?.onDetach(reason);
  });
}
