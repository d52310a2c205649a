import { below, inside, locate, segmentsOf } from "./uris";
import type { Workspace } from "./workspace";

const SKIPPED = /^(?:\.|node_modules$|vendor$|target$|coverage$)/;
const DEEPEST = 3;
const MOST_FOLDERS = 400;

/**
 * The file that a page's source path means. A path is absolute, or starts at its app's root, which in a larger
 * repository is a few folders down. The shallowest match wins, and a tie gives nothing.
 */
export async function searchSource(workspace: Workspace, folders: URL[], path: string): Promise<URL | undefined> {
  const isFile = async (uri: URL): Promise<boolean> =>
    (await workspace.stat(uri).catch(() => undefined))?.kind === "file";
  const [first] = folders;
  const rooted = path.replaceAll("\\", "/").replace(/^\/*/, "/");
  if (!first || rooted.split("/").includes("..")) return undefined;
  const absolute = locate(rooted, first);
  if (folders.some((folder) => below(folder, absolute)) && (await isFile(absolute))) return absolute;

  const names = segmentsOf(absolute);
  for (let level = folders, depth = 0; depth <= DEEPEST && level.length <= MOST_FOLDERS; depth++) {
    const candidates = level.map((folder) => inside(folder, ...names));
    const present = await Promise.all(candidates.map(isFile));
    const [only, another] = candidates.filter((_, index) => present[index]);
    if (only) return another ? undefined : only;
    const children = level.map(async (folder) =>
      (await workspace.list(folder)).flatMap(({ name, isFolder }) =>
        isFolder && !SKIPPED.test(name) ? inside(folder, name) : [],
      ),
    );
    level = (await Promise.all(children)).flat();
  }
  return undefined;
}
