import { version } from "../../package.json";
import type { Channel } from "../protocol/channel";
import type { Agent, BrowserEntry, EventOf, Frame, Rejection } from "../protocol/frames";
import { randomHex } from "../protocol/keys";
import type { Peer } from "./admission";

type Browser = Extract<Peer, { role: "browser" }> & { channel: Channel; link: string };

/** Passes frames between authenticated peers. It stores nothing, so a new host needs no hand-over. */
export class Router {
  editorOrigins: string[] = [];
  isStopped = false;
  /** Hears what the host has to store. */
  onDelivery: (event: EventOf, sender: Channel) => void = () => {};
  onKeysChanged: () => Promise<void> = async () => {};
  private usedAt = Date.now();
  private refused: { reason: Rejection; at: number } | undefined;
  private readonly browsers = new Map<string, Browser>();
  /** Users have no agent. One agent may hold several sockets, as parallel CLI commands do. */
  private readonly clients = new Map<Channel, Agent | undefined>();
  private readonly startedAt = Date.now();

  join(channel: Channel, peer: Peer): void {
    if (peer.role === "browser") this.joinBrowser({ ...peer, channel, link: randomHex(8) });
    else this.joinClient(channel, peer.role === "agent" ? peer.agent : undefined);
  }

  /** How long no agent has been connected for. */
  get idleMs(): number {
    return [...this.clients.values()].some(Boolean) ? 0 : Date.now() - this.usedAt;
  }

  noteRefusal(reason: Rejection): void {
    this.refused = { reason, at: Date.now() };
    this.publishDirectory();
  }

  private joinBrowser(browser: Browser): void {
    this.browsers.get(browser.id)?.channel.close();
    this.browsers.set(browser.id, browser);
    if (this.isStopped) browser.channel.send({ type: "event", event: { name: "stop", stopped: true } });
    browser.channel.listen((frame) => {
      if (frame.type === "result") {
        for (const [channel, agent] of this.clients) if (agent?.id === frame.agentId) channel.send(frame);
      } else if (frame.type === "event" && frame.event.name === "state") {
        browser.state = frame.event.state;
        this.publishDirectory();
      } else if (frame.type === "event" && frame.event.name === "picked") {
        for (const [channel, agent] of this.clients) if (!agent) channel.send(frame);
      } else if (frame.type === "event" && frame.event.name === "stop") this.spreadStop(frame.event, browser.channel);
      else if (frame.type === "event") this.onDelivery(frame.event, browser.channel);
    });
    void browser.channel.closed.then(() => {
      if (this.browsers.get(browser.id) === browser) this.browsers.delete(browser.id);
      this.publishDirectory();
    });
    this.publishPresence();
    this.publishDirectory();
  }

  private joinClient(channel: Channel, agent: Agent | undefined): void {
    this.clients.set(channel, agent);
    this.publishPresence();
    this.publishDirectory([channel]);
    channel.listen((frame) => {
      if (agent) this.fromAgent(agent, frame);
      else this.fromUser(channel, frame);
    });
    void channel.closed.then(() => {
      this.clients.delete(channel);
      if (agent) this.usedAt = Date.now();
      this.publishPresence();
    });
  }

  private fromAgent(agent: Agent, frame: Frame): void {
    for (const { id, channel } of this.visibleTo(agent)) {
      if (frame.type === "release") channel.send({ type: "release", agentId: agent.id });
      else if (frame.type === "command" && frame.browserId === id) channel.send({ ...frame, agent });
      else if (frame.type === "cancel" && frame.browserId === id) channel.send({ ...frame, agentId: agent.id });
    }
  }

  private fromUser(channel: Channel, frame: Frame): void {
    if (frame.type !== "event") return;
    const { name } = frame.event;
    if ("browserId" in frame.event) this.browsers.get(frame.event.browserId)?.channel.send(frame);
    else if (name === "keys") void this.onKeysChanged().then(() => channel.send(frame));
    else if (name === "stop") this.spreadStop(frame.event, channel);
    else if (name === "answer") for (const browser of this.browsers.values()) browser.channel.send(frame);
  }

  private spreadStop(event: EventOf<"stop">, sender: Channel): void {
    this.isStopped = event.stopped;
    for (const { channel } of this.browsers.values()) channel.send({ type: "event", event });
    this.onDelivery(event, sender);
    this.publishDirectory();
  }

  private visibleTo(agent: Agent | undefined): Browser[] {
    return [...this.browsers.values()].filter(
      ({ privateTo }) => !agent || privateTo === undefined || privateTo === agent.id,
    );
  }

  private publishDirectory(channels: Iterable<Channel> = this.clients.keys()): void {
    for (const channel of channels) {
      const agent = this.clients.get(channel);
      const browsers = this.visibleTo(agent).map(({ id, link, state, privateTo }): BrowserEntry => ({
        ...state,
        ...(agent && { questions: [], polls: [], groups: state.groups.map((group) => ({ ...group, pages: [] })) }),
        id,
        link,
        private: privateTo !== undefined,
      }));
      channel.send({
        type: "event",
        event: {
          name: "directory",
          browsers,
          hostStartedAt: this.startedAt,
          hostVersion: version,
          refused: this.refused,
          stopped: this.isStopped || browsers.some(({ stopped }) => stopped),
        },
      });
    }
  }

  private publishPresence(): void {
    const agentIds = [...this.clients.values()].flatMap((agent) => agent?.id ?? []);
    for (const { channel } of this.browsers.values()) {
      channel.send({ type: "event", event: { name: "presence", agentIds, editorOrigins: this.editorOrigins } });
    }
  }
}
