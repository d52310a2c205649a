import type { Source } from "../protocol/records";
import type { WorkspaceFiles } from "./files";

/** A place in a problem, a console message or a stack. */
const PLACE = /\(([^():\n]+\.\w+|\/[A-Za-z]:[^():\n]+):(\d+)\)/g;
const TELLING_LINE = /^(?:! |(?:error|warn|log|info|debug): | {2}at ).*$/gm;
const MOST_PATHS = 30;

/** A source map's paths start at the app's root. This makes them start at the workspace's, where the file is there. */
export async function withWorkspacePaths(text: string, files: WorkspaceFiles): Promise<string> {
  const lines = text.match(TELLING_LINE)?.join("\n") ?? "";
  const paths = [...new Set(Array.from(lines.matchAll(PLACE), ([, path = ""]) => path))].slice(0, MOST_PATHS);
  if (paths.length === 0) return text;
  const found = await files.findSources(paths).catch(() => undefined);
  return text.replace(TELLING_LINE, (line) =>
    line.replace(PLACE, (_, path: string, number: string) => `(${found?.get(path)?.shown ?? path}:${number})`),
  );
}

/** The workspace file and line that wrote an element. A path from a page counts only inside the workspace. */
export async function locateSource(
  { path, line, template }: Source,
  files: WorkspaceFiles,
): Promise<{ uri: URL; shown: string; line: number | undefined } | undefined> {
  const found = (await files.findSources([path]).catch(() => undefined))?.get(path);
  if (!found || !template) return found && { ...found, line };
  const { lineInTemplate } = await import("./template-line");
  return { ...found, line: lineInTemplate(await files.readText(found.uri).catch(() => ""), template) };
}
