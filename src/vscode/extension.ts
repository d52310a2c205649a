import * as vscode from "vscode";
import { Failure, messageOf } from "../protocol/failure";
import { randomHex } from "../protocol/keys";
import { reserveEditorOrigin } from "../store/editors";
import { statePath } from "../store/environment";
import { StateFolder } from "../store/folder";
import { DEBUG_WARNING, storePolicy, TOOLSETS, withEnvironment } from "../store/policy";
import { registerCommands } from "./commands";
import { Service } from "./service";
import { settings } from "./settings";
import { StatusItem } from "./status";
import { registerTools } from "./tools";

let service: Service | undefined;

function runningService(): Service {
  if (service) return service;
  throw new Failure("no_broker", "Tabwire is off in this window; turn on tabwire.enabled, or see the Tabwire log");
}

/** Where the editor is a web page, a link back to it shows its origin. */
async function reserveOwnOrigin(state: StateFolder, extensionId: string): Promise<void> {
  if (vscode.env.uiKind !== vscode.UIKind.Web) return;
  const callback = await vscode.env.asExternalUri(vscode.Uri.parse(`${vscode.env.uriScheme}://${extensionId}/`));
  await reserveEditorOrigin(state, `${callback.scheme}://${callback.authority}`);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("Tabwire", { log: true });
  const state = new StateFolder(statePath(), (message) => log.info(message));
  const status = new StatusItem();
  const agentId = `vscode-${randomHex(8)}`;

  let hadDebug: boolean | undefined;

  async function applySettings(): Promise<void> {
    if (!service) await reserveOwnOrigin(state, context.extension.id);
    if (!settings.enabled() || service?.seat.venue.port !== settings.port()) {
      await deactivate();
      service = settings.enabled() ? new Service(state, agentId) : undefined;
      status.follow(service);
    }
    const { toolsets } = withEnvironment(settings.policy());
    if (hadDebug === false && toolsets.includes("debug")) void vscode.window.showWarningMessage(DEBUG_WARNING);
    hadDebug = toolsets.includes("debug");
    for (const name of TOOLSETS) {
      const isOffered = service !== undefined && toolsets.includes(name);
      void vscode.commands.executeCommand("setContext", `tabwire.toolset.${name}`, isOffered);
    }
    await storePolicy(state, settings.policy());
  }

  let applied = Promise.resolve();
  const apply = (): Promise<void> =>
    (applied = applied.then(applySettings).catch((error: unknown) => {
      log.error(messageOf(error));
      void vscode.window.showErrorMessage(`Tabwire: ${messageOf(error)}`);
    }));

  context.subscriptions.push(
    log,
    status,
    ...registerTools(runningService),
    ...registerCommands(runningService),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("tabwire") && apply()),
  );
  await apply();
}

export async function deactivate(): Promise<void> {
  const stopping = service;
  service = undefined;
  await stopping?.stop();
}
