import * as vscode from "vscode";
import { rotate, unpair } from "../../broker/revocation";
import { PairedBrowsers } from "../../store/browsers";
import { variable } from "../../store/environment";
import { DEBUG_WARNING, type Toolset, TOOLSETS } from "../../store/policy";
import type { Service } from "../service";
import { settings } from "../settings";
import { plain } from "../text";

const CONFIRM_MS = 3000;

export async function setStopped({ user }: Service, stopped: boolean): Promise<string> {
  const isDone = (): boolean =>
    user.online && user.isStopped === stopped && user.browsers.every((browser) => browser.stopped === stopped);
  await user.changes.until(() => user.online, CONFIRM_MS);
  user.send({ type: "event", event: { name: "stop", stopped } });
  if (!(await user.changes.until(isDone, CONFIRM_MS)))
    throw new Error("the broker or a browser did not answer. Use the browser's Tabwire popup instead.");
  return stopped
    ? "All agents are stopped until you run Tabwire: Resume Agents."
    : "Agents may use your browsers again.";
}

export async function pairedBrowsers({ seat: { venue }, user }: Service): Promise<string | undefined> {
  const items = (await new PairedBrowsers(venue.state).list()).map(({ id, label, pairedAt }) => {
    const state = user.browsers.some((browser) => browser.id.startsWith(id)) ? "connected" : "not connected";
    return { id, label: plain(label), description: `${state}, paired ${new Date(pairedAt).toLocaleDateString()}` };
  });
  if (items.length === 0) return "No browser is paired.";
  const chosen = await vscode.window.showQuickPick(items, {
    title: "Paired browsers",
    placeHolder: "Choose one to unpair it",
  });
  return chosen && unpair(venue, chosen.id);
}

export function rotateKeys({ seat }: Service): Promise<string> {
  return rotate(seat.venue);
}

const PURPOSES: Record<Toolset, string> = {
  page: "Read pages, their console and their requests, and take screenshots.",
  control: "Open tabs, click, type and upload.",
  interactive: "Ask you on the page, and read your annotations.",
  debug: DEBUG_WARNING,
  execute: "Do a whole task as one sandboxed script.",
};

export async function chooseToolsets(): Promise<string | undefined> {
  const { toolsets } = settings.policy();
  const items = TOOLSETS.map((label) => ({ label, detail: PURPOSES[label], picked: toolsets.includes(label) }));
  const chosen = await vscode.window.showQuickPick(items, { title: "Toolsets that agents may use", canPickMany: true });
  if (!chosen) return undefined;
  const names = chosen.map(({ label }) => label);
  await vscode.workspace.getConfiguration("tabwire").update("toolsets", names, vscode.ConfigurationTarget.Global);
  return variable("TABWIRE_TOOLSETS") && "Saved, but TABWIRE_TOOLSETS overrides the setting in this window.";
}
