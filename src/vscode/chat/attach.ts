import { join } from "node:path";
import * as vscode from "vscode";
import type { StateFolder } from "../../store/folder";

export async function attachToChat(paths: string[], query = ""): Promise<void> {
  const attachFiles = paths.map((path) => vscode.Uri.file(path));
  await vscode.commands.executeCommand("workbench.action.chat.open", { query, isPartialQuery: true, attachFiles });
}

/** Chat takes text only as a file. One of the same name is replaced, so that they do not pile up. */
export async function fileForChat(state: StateFolder, name: string, text: string): Promise<string> {
  const path = join("chat", `${name.replace(/[^\w.-]+/g, "-").slice(0, 60)}.md`);
  await state.writeFile(path, text);
  return join(state.root, path);
}
