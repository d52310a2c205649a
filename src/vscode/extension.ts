import * as vscode from "vscode";
import { journalWritten } from "../store/journal";
import { App } from "./app";
import { registerParticipant } from "./chat/participant";
import { registerCommands } from "./commands/index";
import { Sidebar } from "./sidebar/sidebar";
import { showStatus } from "./status";
import { registerTools } from "./tools";
import { tickWalkthrough } from "./walkthrough";

let app: App | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const own = (app = new App(context));
  const sidebar = new Sidebar(own);
  context.subscriptions.push(
    own.log,
    showStatus(own),
    tickWalkthrough(own),
    registerParticipant(own),
    vscode.window.registerWebviewViewProvider("tabwire.sidebar", sidebar),
    ...registerTools(own),
    ...registerCommands(own, sidebar),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("tabwire") && own.applySettings(),
    ),
  );
  own.applySettings();
}

export async function deactivate(): Promise<void> {
  await Promise.all([app?.stop(), journalWritten()]);
}
