import * as vscode from "vscode";
import { BrokerClient } from "../broker/client";
import { Connection } from "../broker/connection";
import { Seat } from "../broker/seat";
import { HttpEndpoint } from "../mcp/http";
import type { StateFolder } from "../store/folder";
import { withEnvironment } from "../store/policy";
import { WorkspaceFiles } from "../tools/files";
import { Pipeline } from "../tools/pipeline";
import { questionRelay } from "./questions";
import { settings } from "./settings";
import { windowWorkspace } from "./workspace";

/** This window at the broker, twice over: as the agent that Copilot drives, and as the user who watches. */
export class Service {
  readonly seat: Seat;
  readonly user: Connection;
  readonly pipeline: Pipeline;
  onChange = (): void => {};
  private readonly client: BrokerClient;

  constructor(state: StateFolder, agentId: string) {
    this.seat = new Seat({ port: settings.port(), state }, (venue) => new HttpEndpoint(venue));
    this.user = new Connection(this.seat);
    const relayQuestions = questionRelay(this.user);
    this.user.onChange = () => {
      relayQuestions();
      this.onChange();
    };
    const label = vscode.workspace.name ? `VS Code: ${vscode.workspace.name}`.slice(0, 40) : "VS Code";
    this.client = new BrokerClient(this.seat, { id: agentId, label, lasting: false });
    const files = new WorkspaceFiles(windowWorkspace, state.root);
    this.pipeline = new Pipeline(this.client, files, () => withEnvironment(settings.policy()));
  }

  async stop(): Promise<void> {
    await Promise.all([this.client.leave(), this.user.close()]);
    await this.seat.leave();
  }
}
