import { lstat, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { hasCode } from "../protocol/failure";

export interface Entry {
  kind: "file" | "folder" | "link" | "other";
  size: number;
}

/** The calling agent's folders, which may be remote. It applies no rules: `WorkspaceFiles` does. */
export interface Workspace {
  folders(): Promise<URL[]>;
  /** Describes a link itself, not what it points to. Resolves to nothing if there is no such entry. */
  stat(uri: URL): Promise<Entry | undefined>;
  /** Resolves to nothing if there is no such folder. */
  list(uri: URL): Promise<{ name: string; isFolder: boolean }[]>;
  /** Whether code that the workspace holds may be run. */
  isTrusted(): boolean;
  read(uri: URL): Promise<Uint8Array>;
  write(uri: URL, bytes: Uint8Array): Promise<void>;
}

export function diskWorkspace(folders: () => Promise<URL[]>): Workspace {
  return {
    folders,
    async stat(uri) {
      try {
        const stats = await lstat(uri);
        const kind = stats.isFile()
          ? "file"
          : stats.isDirectory()
            ? "folder"
            : stats.isSymbolicLink()
              ? "link"
              : "other";
        return { kind, size: stats.size };
      } catch (error) {
        if (hasCode(error, "ENOENT") || hasCode(error, "ENOTDIR")) return undefined;
        throw error;
      }
    },
    list: async (uri) =>
      (await readdir(uri, { withFileTypes: true }).catch(() => [])).map((entry) => ({
        name: entry.name,
        isFolder: entry.isDirectory(),
      })),
    isTrusted: () => true,
    read: (uri) => readFile(uri),
    async write(uri, bytes) {
      await mkdir(new URL(".", uri), { recursive: true });
      await writeFile(uri, bytes);
    },
  };
}
