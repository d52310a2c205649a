import * as vscode from "vscode";
import { BrokerClient } from "../broker/client";
import { Connection } from "../broker/connection";
import type { Seat } from "../broker/seat";
import { takeSeat } from "../mcp/seat";
import type { EventOf, GroupControl } from "../protocol/frames";
import type { StateFolder } from "../store/folder";
import { withEnvironment } from "../store/policy";
import { Pipeline } from "../tools/pipeline";
import { questionRelay } from "./questions";
import { settings } from "./settings";
import { windowWorkspace } from "./workspace";

/** This window at the broker, twice over: as the agent that Copilot drives, and as the user who watches. */
export class Service {
  readonly seat: Seat;
  readonly user: Connection;
  readonly pipeline: Pipeline;
  readonly client: BrokerClient;
  private readonly events = new vscode.EventEmitter<EventOf>();
  readonly onEvent = this.events.event;

  constructor(state: StateFolder, agentId: string, onChange: () => void) {
    this.seat = takeSeat({ port: settings.port(), state });
    this.user = new Connection(this.seat);
    this.user.onFrame = (frame) => (frame.type === "event" ? this.events.fire(frame.event) : undefined);
    const relayQuestions = questionRelay(this.user);
    this.user.onChange = () => {
      relayQuestions();
      onChange();
    };
    const label = vscode.workspace.name ? `VS Code: ${vscode.workspace.name}`.slice(0, 40) : "VS Code";
    this.client = new BrokerClient(this.seat, { id: agentId, label, lasting: false });
    this.pipeline = new Pipeline(this.client, windowWorkspace, () => withEnvironment(settings.policy()));
  }

  control(browserId: string, { action, group, tabId }: GroupControl): void {
    const event = { name: "control", browserId, action, group, tabId, agent: this.client.agent } as const;
    this.user.send({ type: "event", event });
  }

  async stop(): Promise<void> {
    await Promise.all([this.client.leave(), this.user.close()]);
    await this.seat.leave();
  }
}
