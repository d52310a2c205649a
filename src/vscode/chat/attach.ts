import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as vscode from "vscode";
import type { StateFolder } from "../../store/folder";

/**
 * Chat takes text only as a file. It takes an image only from the workbench's own disk, so the note links to its
 * images as well. A note of the same name is replaced, so that they do not pile up.
 */
export async function attachToChat(
  state: StateFolder,
  name: string,
  text: string,
  images: string[] = [],
): Promise<void> {
  const note = join("chat", `${name.replace(/[^\w.-]+/g, "-").slice(0, 60)}.md`);
  await state.writeFile(
    note,
    [text, ...images.map((path) => `![Screenshot](<${pathToFileURL(path).href}>)`)].join("\n\n"),
  );
  const attachFiles = [join(state.root, note), ...images].map((path) => vscode.Uri.file(path));
  await vscode.commands.executeCommand("workbench.action.chat.open", { attachFiles });
}
