import * as vscode from "vscode";
import { Failure, messageOf } from "../protocol/failure";
import { randomHex } from "../protocol/keys";
import { refreshCopies } from "../setup/copies";
import { reserveEditorOrigin } from "../store/editors";
import { statePath } from "../store/environment";
import { StateFolder } from "../store/folder";
import { DEBUG_WARNING, storePolicy, TOOLSETS, withEnvironment } from "../store/policy";
import { Service } from "./service";
import { settings } from "./settings";
import { plain } from "./text";

/** Where the editor is a web page, a link back to it shows its origin. */
async function reserveOwnOrigin(state: StateFolder, extensionId: string): Promise<void> {
  if (vscode.env.uiKind !== vscode.UIKind.Web) return;
  const callback = await vscode.env.asExternalUri(vscode.Uri.parse(`${vscode.env.uriScheme}://${extensionId}/`));
  await reserveEditorOrigin(state, `${callback.scheme}://${callback.authority}`);
}

/** Tabwire in one window. It outlives the service, which comes and goes with the settings. */
export class App {
  readonly log = vscode.window.createOutputChannel("Tabwire", { log: true });
  readonly state = new StateFolder(statePath(), (message) => this.log.info(message));
  readonly agentId = `vscode-${randomHex(8)}`;
  service: Service | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onChange = this.changed.event;
  private applied = Promise.resolve();
  private hadDebug: boolean | undefined;

  constructor(readonly context: vscode.ExtensionContext) {}

  /** The service, once the settings have been applied. */
  async running(): Promise<Service> {
    await this.applied;
    if (this.service) return this.service;
    throw new Failure("no_broker", "Tabwire is off in this window; turn on tabwire.enabled, or see the Tabwire log");
  }

  applySettings(): void {
    this.applied = this.applied.then(() => this.apply()).catch((error: unknown) => this.complain(error));
  }

  complain(error: unknown): void {
    this.log.error(messageOf(error));
    void vscode.window.showErrorMessage(plain(`Tabwire: ${messageOf(error)}`));
  }

  async stop(): Promise<void> {
    const stopping = this.service;
    this.service = undefined;
    await stopping?.stop();
  }

  private async apply(): Promise<void> {
    const { state } = this;
    if (!this.service) await reserveOwnOrigin(state, this.context.extension.id);
    if (!settings.enabled() || this.service?.seat.venue.port !== settings.port()) {
      await this.stop();
      this.service = settings.enabled() ? new Service(state, this.agentId, () => this.changed.fire()) : undefined;
      this.changed.fire();
      if (this.service) refreshCopies(this.service.seat.venue).catch((error: unknown) => this.complain(error));
    }
    const { toolsets } = withEnvironment(settings.policy());
    if (this.hadDebug === false && toolsets.includes("debug")) void vscode.window.showWarningMessage(DEBUG_WARNING);
    this.hadDebug = toolsets.includes("debug");
    for (const name of TOOLSETS) {
      const isOffered = this.service !== undefined && toolsets.includes(name);
      void vscode.commands.executeCommand("setContext", `tabwire.toolset.${name}`, isOffered);
    }
    await storePolicy(state, settings.policy());
  }
}
