import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { posix, win32 } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import mime from "mime/lite";
import type { UploadFile } from "../protocol/commands";
import { Failure, messageOf } from "../protocol/failure";
import { limits } from "../protocol/limits";
import { quote } from "../protocol/wording";
import type { Workspace } from "./workspace";

const SENSITIVE =
  /^(?:\.env(?:\..*|rc)?|\.git|\.ssh|\.gnupg|\.aws|\.npmrc|\.netrc|\.git-credentials|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|.*\.(?:pem|key|p12|pfx|ppk|jks|keystore|kdbx))$/i;

function segmentsOf(uri: URL): string[] {
  return uri.pathname.split("/").filter(Boolean).map(decodeURIComponent);
}

function withSegments(base: URL, segments: string[]): URL {
  const uri = new URL(base);
  uri.pathname = `/${segments.map(encodeURIComponent).join("/")}`.replace(/^\/([a-z])%3A/i, "/$1:");
  return uri;
}

/** The names that lead from `folder` down to `uri`, or nothing if it is not inside. */
function below(folder: URL, uri: URL): string[] | undefined {
  if (folder.protocol !== uri.protocol || folder.host !== uri.host) return undefined;
  const outer = segmentsOf(folder);
  const inner = segmentsOf(uri);
  return outer.every((name, index) => name === inner[index]) ? inner.slice(outer.length) : undefined;
}

function locate(path: string, base: URL): URL {
  if (/^file:\/\//i.test(path)) return new URL(path);
  const slashed = process.platform === "win32" ? path.replaceAll("\\", "/") : path;
  const rooted = win32.isAbsolute(slashed) ? `/${slashed}` : `/${segmentsOf(base).join("/")}/${slashed}`;
  return withSegments(base, posix.normalize(rooted).split("/").filter(Boolean));
}

/** The file rules: only inside the agent's workspace once links are resolved, and no secrets even there. */
export class WorkspaceFiles {
  constructor(
    private readonly workspace: Workspace,
    private readonly statePath: string,
  ) {}

  /** `budget` is shared by all the uploads of one call. */
  async readAll(paths: string[], budget: { uploadBytes: number }): Promise<UploadFile[]> {
    const files = [];
    for (const path of paths) {
      const uri = await this.permitted(path);
      const entry = await this.workspace.stat(uri);
      if (entry?.kind !== "file") {
        throw new Failure("file_error", `${quote(path)} ${entry ? "is not a file" : "does not exist"}; check the path`);
      }
      if ((budget.uploadBytes -= entry.size) < 0) {
        throw new Failure("too_large", `one call may upload ${limits.uploadBytes / 2 ** 20} MiB; send less at a time`);
      }
      const name = win32.basename(path);
      const bytes = await this.workspace.read(uri).catch(fileError(path));
      files.push({ name, mimeType: mime.getType(name) ?? "", base64: Buffer.from(bytes).toString("base64") });
    }
    return files;
  }

  /** Checks a destination before the work is done. The returned function writes it and gives its full path. */
  async reserve(path: string, overwrite: boolean): Promise<(bytes: Uint8Array) => Promise<string>> {
    const check = async (): Promise<URL> => {
      const uri = await this.permitted(path);
      if (overwrite || !(await this.workspace.stat(uri))) return uri;
      throw new Failure("file_error", `${quote(path)} exists; choose another path, or pass overwrite: true`);
    };
    await check();
    return async (bytes) => {
      const uri = await check();
      await this.workspace.write(uri, bytes).catch(fileError(path));
      return displayPath(uri);
    };
  }

  private async permitted(path: string): Promise<URL> {
    const folders = await this.usableFolders();
    const [first] = folders;
    if (!first) {
      throw new Failure(
        "no_workspace",
        "there is no workspace, or only / or the home folder. Open a project folder in the editor, " +
          "start tabwire in one, or have the MCP client offer one as a root",
      );
    }
    const typed = locate(path, first);
    // An encoded separator would pass for part of a name here, and be decoded by whatever opens the file.
    if (segmentsOf(typed).some((name) => /[/\\\0]|^\.\.$/.test(name))) {
      throw new Failure("forbidden_path", `${quote(path)} has a separator inside a name; write it as a plain path`);
    }
    const uri = await this.resolveLinks(typed).catch(fileError(path));
    const [names] = folders.flatMap((folder) => [below(folder, uri)].filter((found) => found !== undefined));
    if (!names) {
      throw new Failure(
        "forbidden_path",
        `${quote(path)} is outside the workspace; use a path in ${displayPath(first)}`,
      );
    }
    const state = await this.resolveLinks(pathToFileURL(this.statePath));
    if (below(state, uri) || [...names, win32.basename(path)].some((name) => SENSITIVE.test(name))) {
      throw new Failure(
        "forbidden_path",
        `${quote(path)} may hold secrets, so Tabwire does not touch it; use another file`,
      );
    }
    // A link that is still there could not be resolved: it dangles, or the folder is remote.
    for (let depth = 0; depth < names.length; depth++) {
      const step = withSegments(uri, segmentsOf(uri).slice(0, -depth || undefined));
      if ((await this.workspace.stat(step))?.kind === "link") {
        throw new Failure(
          "forbidden_path",
          `${quote(path)} goes through a link that cannot be followed; use the real path`,
        );
      }
    }
    return uri;
  }

  private async usableFolders(): Promise<URL[]> {
    const home = await this.resolveLinks(pathToFileURL(homedir()));
    const folders = await Promise.all((await this.workspace.folders()).map((folder) => this.resolveLinks(folder)));
    return folders.filter((folder) => segmentsOf(folder).length > 0 && !below(folder, home));
  }

  /** Resolves as much of a local path as exists. */
  private async resolveLinks(uri: URL): Promise<URL> {
    const segments = segmentsOf(uri);
    if (uri.protocol !== "file:" || segments.length === 0) return uri;
    const real = await realpath(uri).catch(() => undefined);
    if (real !== undefined) return pathToFileURL(real);
    const parent = await this.resolveLinks(withSegments(uri, segments.slice(0, -1)));
    return withSegments(parent, [...segmentsOf(parent), ...segments.slice(-1)]);
  }
}

function displayPath(uri: URL): string {
  return uri.protocol === "file:" ? fileURLToPath(uri) : decodeURIComponent(uri.pathname);
}

function fileError(path: string): (error: unknown) => never {
  return (error) => {
    throw new Failure("file_error", `${quote(path)} cannot be used: ${messageOf(error)}`);
  };
}
