import * as vscode from "vscode";
import { rotate, unpair } from "../broker/revocation";
import { hasDisplay, launchBrowser } from "../launcher/launch";
import { httpConfig } from "../mcp/config";
import { messageOf } from "../protocol/failure";
import { PairedBrowsers } from "../store/browsers";
import type { CommandId } from "./contributions";
import type { Service } from "./service";
import { settings } from "./settings";

const CONFIRM_MS = 3000;

async function setStopped({ user }: Service, stopped: boolean): Promise<string> {
  if (user.browsers.length === 0) return "No browser is connected.";
  user.send({ type: "event", event: { name: "stop", stopped } });
  if (!(await user.changes.until(() => user.browsers.every((browser) => browser.stopped === stopped), CONFIRM_MS))) {
    throw new Error("a browser did not answer. Use its Tabwire popup instead.");
  }
  return stopped
    ? "All agents are stopped until you run Tabwire: Resume Agents."
    : "Agents may use your browsers again.";
}

const handlers: Record<CommandId, (service: Service) => Promise<string | undefined>> = {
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

  "tabwire.stop": (service) => setStopped(service, true),
  "tabwire.resume": (service) => setStopped(service, false),
  "tabwire.rotateKeys": ({ seat }) => rotate(seat.venue),

  async "tabwire.pairedBrowsers"({ seat: { venue }, user }) {
    const items = (await new PairedBrowsers(venue.state).list()).map(({ id, label, pairedAt }) => {
      const state = user.browsers.some((browser) => browser.id === id) ? "connected" : "not connected";
      return { id, label, description: `${state}, paired ${new Date(pairedAt).toLocaleDateString()}` };
    });
    if (items.length === 0) return "No browser is paired.";
    const chosen = await vscode.window.showQuickPick(items, {
      title: "Paired browsers",
      placeHolder: "Choose one to unpair it",
    });
    return chosen && unpair(venue, chosen.id);
  },
};

export function registerCommands(service: () => Service): vscode.Disposable[] {
  return Object.entries(handlers).map(([id, handler]) =>
    vscode.commands.registerCommand(id, async () => {
      try {
        const message = await handler(service());
        if (message) void vscode.window.showInformationMessage(message);
      } catch (error) {
        void vscode.window.showErrorMessage(`Tabwire: ${messageOf(error)}`);
      }
    }),
  );
}
