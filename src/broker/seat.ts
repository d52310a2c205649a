import { sleep } from "../protocol/timing";
import { Host, type McpEndpoint, type Venue } from "./host";

/** This process's place at the broker: host if it binds the port first, guest otherwise. */
export class Seat {
  private host: Promise<Host | undefined> = Promise.resolve(undefined);
  private left = false;
  hosting = false;

  constructor(
    readonly venue: Venue,
    private readonly makeEndpoint: (venue: Venue) => Promise<McpEndpoint>,
  ) {}

  /** Takes the port if it is free. Connections call this before each dial, which is how a guest succeeds a host. */
  async claim(): Promise<void> {
    this.host = this.host.catch(() => undefined).then((host) => host ?? this.bind());
    await this.host;
  }

  /** Resolves when this process has hosted no agent for so long, or does not host. */
  async untilIdle(ms: number): Promise<void> {
    const host = await this.host;
    if (!host) return;
    while (host.idleMs < ms) await sleep(ms - host.idleMs);
  }

  async leave(): Promise<void> {
    this.left = true;
    await (await this.host.catch(() => undefined))?.close();
    this.hosting = false;
  }

  private async bind(): Promise<Host | undefined> {
    const host = this.left ? undefined : await Host.bind(this.venue, () => this.makeEndpoint(this.venue));
    if (host) {
      this.hosting = true;
      this.venue.state.log(`Hosting the broker on 127.0.0.1:${this.venue.port}.`);
    }
    return host;
  }
}
