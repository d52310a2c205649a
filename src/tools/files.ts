import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { win32 } from "node:path";
import { pathToFileURL } from "node:url";
import mime from "mime/lite";
import type { UploadFile } from "../protocol/commands";
import { Failure, messageOf } from "../protocol/failure";
import { limits } from "../protocol/limits";
import { quote } from "../protocol/wording";
import { searchSource } from "./source-search";
import { below, displayPath, inside, locate, segmentsOf, withSegments } from "./uris";
import type { Workspace } from "./workspace";

const SENSITIVE =
  /^(?:\.env(?:\..*|rc)?|\.git|\.ssh|\.gnupg|\.aws|\.npmrc|\.netrc|\.git-credentials|id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|.*\.(?:pem|key|p12|pfx|ppk|jks|keystore|kdbx))$/i;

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
      files.push({ path, name, mimeType: mime.getType(name) ?? "", base64: Buffer.from(bytes).toString("base64") });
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

  /** The scripts in a folder of each of the workspace's, if the user trusts it. */
  async readCode(folder: string): Promise<{ path: string; text: string }[]> {
    const folders = this.workspace.isTrusted() ? await this.usableFolders() : [];
    const scripts = [];
    for (const root of folders) {
      const names = (await this.workspace.list(locate(folder, root)))
        .map(({ name }) => name)
        .filter((name) => /^[^.].*\.js$/i.test(name));
      for (const path of names.toSorted().map((name) => `${folder}/${name}`)) {
        const uri = await this.permitted(path, [root]);
        scripts.push({ path, text: await this.readText(uri) });
      }
    }
    return scripts;
  }

  /** Takes only a URI that this class has given out. */
  async readText(uri: URL): Promise<string> {
    const path = displayPath(uri);
    if (((await this.workspace.stat(uri))?.size ?? 0) > limits.textLength)
      throw new Failure("too_large", `${quote(path)} is over ${limits.textLength / 1000} kB; make it smaller`);
    return new TextDecoder().decode(await this.workspace.read(uri).catch(fileError(path)));
  }

  /** The files that a page's source paths mean. One that lies outside the workspace, or could be several, is left out. */
  async findSources(paths: string[]): Promise<Map<string, { uri: URL; shown: string }>> {
    const folders = await this.usableFolders();
    const found = new Map<string, { uri: URL; shown: string }>();
    for (const path of paths) {
      const candidate = await searchSource(this.workspace, folders, path);
      const uri =
        candidate &&
        (await this.permitted(
          displayPath(candidate),
          folders.filter((folder) => below(folder, candidate)),
        ).catch(() => undefined));
      if (uri) found.set(path, { uri, shown: (folders[0] && below(folders[0], uri)?.join("/")) || displayPath(uri) });
    }
    return found;
  }

  private async permitted(path: string, known?: URL[]): Promise<URL> {
    const folders = known ?? (await this.usableFolders());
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
    return inside(parent, ...segments.slice(-1));
  }
}

function fileError(path: string): (error: unknown) => never {
  return (error) => {
    throw new Failure("file_error", `${quote(path)} cannot be used: ${messageOf(error)}`);
  };
}
