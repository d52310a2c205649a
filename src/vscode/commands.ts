import * as vscode from "vscode";
import { hasDisplay, launchBrowser } from "../launcher/launch";
import { httpConfig } from "../mcp/config";
import { messageOf } from "../protocol/failure";
import { PairedBrowsers } from "../store/browsers";
import type { CommandId } from "./contributions";
import type { Service } from "./service";
import { settings } from "./settings";

const handlers: Record<CommandId, (service: Service) => Promise<string>> = {
  async "tabwire.copyPairingToken"({ seat: { venue } }) {
    await vscode.env.clipboard.writeText(await new PairedBrowsers(venue.state).issueToken(venue.port));
    return "Pairing token copied. Paste it into the Tabwire popup in your browser within 10 minutes.";
  },

  async "tabwire.launchBrowser"({ seat, user }) {
    if (user.browsers.some(({ id }) => id === "launched-chromium")) return "Tabwire's browser is already running.";
    const headless = !hasDisplay();
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Launching a browser" }, () =>
      launchBrowser(seat.venue, { kind: "chromium", headless, outlive: true, executable: settings.browserPath() }),
    );
    return `Launched a paired browser${headless ? ", headless because there is no display" : ""}.`;
  },

  async "tabwire.copyMcpConfiguration"({ seat }) {
    await vscode.env.clipboard.writeText(await httpConfig(seat.venue));
    return "MCP configuration copied. It holds a secret token, so keep it out of version control.";
  },
};

export function registerCommands(service: () => Service): vscode.Disposable[] {
  return Object.entries(handlers).map(([id, handler]) =>
    vscode.commands.registerCommand(id, async () => {
      try {
        void vscode.window.showInformationMessage(await handler(service()));
      } catch (error) {
        void vscode.window.showErrorMessage(`Tabwire: ${messageOf(error)}`);
      }
    }),
  );
}
