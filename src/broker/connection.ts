import { WebSocket } from "ws";
import { Channel } from "../protocol/channel";
import { messageOf } from "../protocol/failure";
import type { Agent, BrowserEntry, Frame, Rejection } from "../protocol/frames";
import { authenticate, refusalText } from "../protocol/handshake";
import { limits } from "../protocol/limits";
import { Changes, within } from "../protocol/timing";
import { loadKeys } from "../store/keys";
import type { Venue } from "./host";

export interface Access {
  venue: Venue;
  /** Present if this process is willing to host. */
  claim?(): Promise<void>;
  /** Gets another process to host, when nothing listens. */
  summon?(): Promise<unknown>;
}

const QUICK_RETRIES = 10;
const QUICK_RETRY_MS = 25;
const SLOW_RETRY_MS = 1000;

/** An authenticated socket to the broker that comes back by itself. With no agent, it has the user's role. */
export class Connection {
  readonly changes = new Changes();
  browsers: BrowserEntry[] = [];
  hostStartedAt = 0;
  hostVersion = "";
  refused: { reason: Rejection; at: number } | undefined;
  isStopped = false;
  /** True once the broker has proved itself and listed its browsers. */
  online = false;
  /** Why dialling keeps failing. */
  problem: string | undefined;
  onFrame: (frame: Frame) => void = () => {};
  onChange: () => void = () => {};
  private socket: WebSocket | undefined;
  private channel: Channel | undefined;
  private closed = false;

  constructor(
    private readonly access: Access,
    private readonly agent?: Agent,
  ) {
    void this.maintain();
  }

  send(frame: Frame): void {
    this.channel?.send(frame);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.changes.notify();
    this.channel?.close();
    if (this.channel) await within(250, this.channel.closed);
    this.socket?.terminate();
  }

  private async maintain(): Promise<void> {
    for (let failures = 0; !this.closed;) {
      const problem = await this.dial().catch(messageOf);
      this.socket?.terminate();
      failures = problem ? failures + 1 : 0;
      // A host that is just going or coming refuses a few dials, which is not worth reporting.
      if (problem && failures >= QUICK_RETRIES && problem !== this.problem) {
        this.problem = problem;
        this.access.venue.state.log(problem);
        this.changed();
      }
      if (problem)
        await this.changes.until(() => this.closed, failures < QUICK_RETRIES ? QUICK_RETRY_MS : SLOW_RETRY_MS);
    }
  }

  /** Resolves when the connection has ended, with the reason if it never came about. */
  private async dial(): Promise<string | undefined> {
    const { port, state } = this.access.venue;
    const role = this.agent ? "agent" : "user";
    const key = (await loadKeys(state))[role];
    await this.access.claim?.();
    if (this.closed) return undefined;
    const advice = "Stop that program, or choose another port with TABWIRE_PORT or the tabwire.port setting.";
    this.socket = new WebSocket(`ws://127.0.0.1:${port}/`, { maxPayload: limits.frameBytes });
    const channel = await within(limits.handshakeMs, Channel.open(this.socket));
    if (!channel) await this.access.summon?.();
    if (!channel) return `Port ${port} is held by a program that does not answer as Tabwire. ${advice}`;

    const handshake = authenticate(channel, { port, role, keyId: role, key }, () => ({ agent: this.agent }));
    const verdict = (await within(limits.handshakeMs, handshake)) ?? "dropped";
    if (typeof verdict === "string") {
      return `Port ${port}: ${refusalText[verdict]}${verdict.startsWith("update") ? "" : ` ${advice}`}`;
    }
    this.channel = channel;
    channel.listen((frame) => this.receive(frame));
    await channel.closed;
    this.channel = undefined;
    this.online = false;
    this.browsers = [];
    this.changed();
    return undefined;
  }

  private receive(frame: Frame): void {
    if (frame.type !== "event" || frame.event.name !== "directory") return this.onFrame(frame);
    this.browsers = frame.event.browsers;
    this.hostStartedAt = frame.event.hostStartedAt;
    this.hostVersion = frame.event.hostVersion;
    this.refused = frame.event.refused;
    this.isStopped = frame.event.stopped;
    this.online = true;
    this.problem = undefined;
    this.changed();
  }

  private changed(): void {
    this.onChange();
    this.changes.notify();
  }
}
