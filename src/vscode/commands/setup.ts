import * as vscode from "vscode";
import { findBrowser } from "../../launcher/find";
import type { BrowserKind } from "../../launcher/kinds";
import { hasDisplay, launchBrowser } from "../../launcher/launch";
import { count } from "../../protocol/wording";
import { CLIENTS, isClientId, setupFor } from "../../setup/clients";
import { installExtension, LOADING_STEPS } from "../../setup/copies";
import { describeChecks, examine } from "../../setup/doctor";
import { PairedBrowsers } from "../../store/browsers";
import { withEnvironment } from "../../store/policy";
import type { Service } from "../service";
import { settings } from "../settings";
import { reach } from "../walkthrough";

export async function copyPairingToken({ seat: { venue } }: Service): Promise<string> {
  await vscode.env.clipboard.writeText(await new PairedBrowsers(venue.state).issueToken(venue.port));
  return "Pairing token copied. Paste it into the Tabwire popup in your browser within 10 minutes.";
}

/** The browser that the settings name, else any Chromium, else Firefox. */
async function usualKind(): Promise<BrowserKind> {
  const chosen = settings.browserPath();
  if (chosen) return /firefox[^/\\]*$/i.test(chosen) ? "firefox" : "chromium";
  const has = (kind: BrowserKind): Promise<boolean> => findBrowser(kind).then(Boolean, () => false);
  return !(await has("chromium")) && (await has("firefox")) ? "firefox" : "chromium";
}

export async function launch({ seat, user }: Service, wanted?: BrowserKind): Promise<string> {
  const usual = await usualKind();
  const kind = wanted ?? usual;
  if (user.browsers.some(({ id }) => id === `launched-${kind}`)) return "Tabwire's browser is already running.";
  const headless = !hasDisplay();
  const executable = kind === usual ? settings.browserPath() : undefined;
  await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Launching a browser" }, () =>
    launchBrowser(seat.venue, { kind, headless, outlive: true, executable }),
  );
  return `Launched a paired browser${headless ? ", headless because there is no display" : ""}.`;
}

export async function installBrowserExtension(service: Service): Promise<string | undefined> {
  const browsers: (vscode.QuickPickItem & { browser: BrowserKind })[] = [
    { browser: "chromium", label: "Chrome, Edge, Brave or Chromium" },
    { browser: "firefox", label: "Firefox" },
  ];
  const kind = (await vscode.window.showQuickPick(browsers, { title: "Which browser do you use?" }))?.browser;
  if (!kind) return undefined;
  const folder = await installExtension(service.seat.venue, kind);
  reach("browser");
  await vscode.env.clipboard.writeText(folder);
  // An editor in a web page has no file manager to open.
  if (vscode.env.uiKind === vscode.UIKind.Desktop)
    await vscode.commands.executeCommand("revealFileInOS", vscode.Uri.file(folder));
  const steps = LOADING_STEPS[kind].map((step, index) => `${index + 1}. ${step}`);
  const detail = [`The extension is in ${folder}. That path is on your clipboard.`, ...steps].join("\n\n");
  const buttons = kind === "firefox" ? ["Launch Firefox Instead"] : [];
  const chosen = await vscode.window.showInformationMessage(
    "Load Tabwire into your browser",
    { modal: true, detail },
    ...buttons,
  );
  return chosen && launch(service, "firefox");
}

export async function connectAgent({ seat }: Service): Promise<undefined> {
  const clients = Object.entries(CLIENTS).map(([id, { title }]) => ({ id, label: title }));
  const client = await vscode.window.showQuickPick(clients, { title: "Connect an agent" });
  if (!client || !isClientId(client.id)) return;
  const ways = [
    {
      transport: "stdio",
      label: "Standard input and output",
      description: "recommended",
      detail: "Holds no secret, survives updates, and works while VS Code is closed.",
    },
    { transport: "http", label: "HTTP", detail: "This editor's endpoint, with a secret token." },
  ] as const;
  const way = await vscode.window.showQuickPick(ways, { title: `Connect ${client.label}` });
  if (!way) return;
  const { text, isCommand, advice } = await setupFor(seat.venue, client.id, way.transport);
  await vscode.env.clipboard.writeText(text);
  reach("agent");
  const message = `The ${isCommand ? "command" : "configuration"} for ${client.label} is copied. ${advice}`;
  const button = isCommand ? "Paste in a Terminal" : "Show";
  void vscode.window.showInformationMessage(message, button).then(async (chosen) => {
    if (chosen === "Show")
      await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: text }));
    else if (chosen) {
      const terminal = vscode.window.createTerminal("Tabwire");
      terminal.sendText(text, false);
      terminal.show();
    }
  });
}

export async function copyMcpConfiguration({ seat }: Service): Promise<string> {
  await vscode.env.clipboard.writeText((await setupFor(seat.venue, "other", "http")).text);
  return "MCP configuration copied. It holds a secret token, so keep it out of version control.";
}

let report: vscode.OutputChannel | undefined;

export async function doctor({ seat, user }: Service): Promise<string> {
  const policy = () => withEnvironment(settings.policy());
  const checks = await examine({ seat, user, policy, executable: settings.browserPath() });
  report ??= vscode.window.createOutputChannel("Tabwire Doctor");
  report.replace(describeChecks(checks));
  report.show(true);
  const problems = checks.filter(({ fix }) => fix);
  return problems[0]
    ? `The doctor found ${count(problems.length, "problem")}. ${problems[0].detail} ${problems[0].fix}`
    : "The doctor found nothing wrong.";
}
