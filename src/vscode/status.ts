import * as vscode from "vscode";
import { count } from "../protocol/wording";
import type { App } from "./app";
import type { Service } from "./service";

export function describeStatus({ user, seat }: Service): [text: string, tooltip: string] {
  if (user.problem) return ["$(warning) Tabwire", user.problem];
  if (!user.online) return ["$(loading~spin) Tabwire", "Connecting to the broker"];
  const place = `${seat.hosting ? "Hosting" : "Joined"} the broker on port ${seat.venue.port}.`;
  if (user.isStopped) return ["$(debug-pause) Tabwire: stopped", `${place} Agents are stopped.`];
  if (user.browsers.length === 0) {
    return ["$(debug-disconnect) Tabwire: no browser", `${place} No browser is connected.`];
  }
  const labels = user.browsers.map(({ label }) => label).join(", ");
  return [`$(globe) Tabwire: ${count(user.browsers.length, "browser")}`, `${place} Connected: ${labels}.`];
}

export function showStatus(app: App): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("tabwire.status", vscode.StatusBarAlignment.Right);
  item.name = "Tabwire";
  item.command = { title: "Show Tabwire", command: "workbench.view.extension.tabwire" };
  const following = app.onChange(() => {
    if (!app.service) return item.hide();
    [item.text, item.tooltip] = describeStatus(app.service);
    item.show();
  });
  return vscode.Disposable.from(item, following);
}
