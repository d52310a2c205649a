import { homedir } from "node:os";
import * as vscode from "vscode";
import { hasCode } from "../protocol/failure";
import type { Entry, Workspace } from "../tools/workspace";

const { fs } = vscode.workspace;

function uriOf(url: URL): vscode.Uri {
  return vscode.Uri.parse(url.href);
}

function kindOf(type: vscode.FileType): Entry["kind"] {
  if (type & vscode.FileType.SymbolicLink) return "link";
  if (type & vscode.FileType.Directory) return "folder";
  return type & vscode.FileType.File ? "file" : "other";
}

/** The window's folders. They go through `workspace.fs` because they may be on another machine than the extension. */
export const windowWorkspace: Workspace = {
  folders: async () => (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => new URL(uri.toString())),
  async stat(url) {
    try {
      const { type, size } = await fs.stat(uriOf(url));
      return { kind: kindOf(type), size };
    } catch (error) {
      if (hasCode(error, "FileNotFound")) return undefined;
      throw error;
    }
  },
  list: async (url) =>
    (await fs.readDirectory(uriOf(url)).then(undefined, () => [])).map(([name, type]) => ({
      name,
      isFolder: kindOf(type) === "folder",
    })),
  isTrusted: () => vscode.workspace.isTrusted,
  read: async (url) => fs.readFile(uriOf(url)),
  write: async (url, bytes) => fs.writeFile(uriOf(url), bytes),
};

/** Lets the user choose where a file goes. Resolves to that place, unless they thought better of it. */
export async function saveAs(name: string, bytes: Uint8Array): Promise<vscode.Uri | undefined> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const chosen = await vscode.window.showSaveDialog({ defaultUri: vscode.Uri.joinPath(folder, name) });
  if (chosen) await fs.writeFile(chosen, bytes);
  return chosen;
}
