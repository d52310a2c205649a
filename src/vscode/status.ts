import * as vscode from "vscode";
import { count } from "../protocol/wording";
import type { Service } from "./service";

function describe({ user, seat }: Service): [text: string, tooltip: string] {
  if (user.problem) return ["$(warning) Tabwire", user.problem];
  if (!user.online) return ["$(loading~spin) Tabwire", "Connecting to the broker"];
  const place = `${seat.hosting ? "Hosting" : "Joined"} the broker on port ${seat.venue.port}.`;
  if (user.browsers.length === 0) {
    return ["$(debug-disconnect) Tabwire: no browser", `${place} Click to launch or pair a browser.`];
  }
  if (user.browsers.some(({ stopped }) => stopped))
    return ["$(debug-pause) Tabwire: stopped", `${place} Agents are stopped.`];
  const labels = user.browsers.map(({ label }) => label).join(", ");
  return [`$(globe) Tabwire: ${count(user.browsers.length, "browser")}`, `${place} Connected: ${labels}.`];
}

export class StatusItem {
  private readonly item = vscode.window.createStatusBarItem("tabwire.status", vscode.StatusBarAlignment.Right);

  constructor() {
    this.item.name = "Tabwire";
    this.item.command = { title: "Tabwire", command: "workbench.action.quickOpen", arguments: [">Tabwire: "] };
  }

  follow(service: Service | undefined): void {
    if (!service) return this.item.hide();
    const render = (): void => void ([this.item.text, this.item.tooltip] = describe(service));
    service.onChange = render;
    render();
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
