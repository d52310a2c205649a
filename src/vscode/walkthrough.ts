import * as vscode from "vscode";
import type { App } from "./app";

export type Milestone = "browser" | "paired" | "task" | "agent";

const reached = new Set<Milestone>();

export function reach(milestone: Milestone): void {
  if (reached.has(milestone)) return;
  reached.add(milestone);
  void vscode.commands.executeCommand("setContext", `tabwire.done.${milestone}`, true);
}

/** The walkthrough's steps are ticked by what has happened, however the user got there. */
export function tickWalkthrough(app: App): vscode.Disposable {
  // VS Code starts to read extensions' walkthroughs only when the feature is first used, and meanwhile opens its own.
  void vscode.commands.executeCommand("welcome.markStepIncomplete", app.context.extension.id);
  return app.onChange(() => {
    for (const { groups } of app.service?.user.browsers ?? []) {
      reach("browser");
      reach("paired");
      for (const { owner, tabIds } of groups) {
        if (owner && tabIds.length > 0) reach("task");
        if (owner && !owner.id.startsWith("vscode-")) reach("agent");
      }
    }
  });
}

export async function openWalkthrough({ context }: App): Promise<undefined> {
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", `${context.extension.id}#start`);
}
