import { type Comment, type ModuleDeclaration, parse, type Statement } from "acorn";
import { Failure, messageOf } from "../protocol/failure";
import { clip } from "../protocol/wording";
import type { WorkspaceFiles } from "../tools/files";
import type { Helper } from "./messages";

const FOLDER = ".tabwire/helpers";
const MOST_LISTED = 30;

function functionsIn(
  node: Statement | ModuleDeclaration,
): { name: string; params: { start: number; end: number }[] }[] {
  if (node.type === "ExportNamedDeclaration") return node.declaration ? functionsIn(node.declaration) : [];
  if (node.type === "FunctionDeclaration") return [{ name: node.id.name, params: node.params }];
  if (node.type !== "VariableDeclaration") return [];
  return node.declarations.flatMap(({ id, init }) =>
    id.type === "Identifier" && init && "params" in init ? { name: id.name, params: init.params } : [],
  );
}

function compile(path: string, text: string): Helper {
  const comments: Comment[] = [];
  const { body } = parse(text, { ecmaVersion: "latest", sourceType: "module", onComment: comments });
  let source = text;
  const exported = body.filter(({ type }) => type === "ExportNamedDeclaration");
  for (const node of body) {
    if (/^(?:Import|ExportDefault|ExportAll)/.test(node.type))
      throw new Error("use named exports only, and no import; helpers see each other");
    if (node.type !== "ExportNamedDeclaration") continue;
    // Blanks keep every line and column in its place.
    const end = node.declaration?.start ?? node.end;
    source = source.slice(0, node.start) + source.slice(node.start, end).replace(/\S/g, " ") + source.slice(end);
  }
  const listing = (exported.some((node) => functionsIn(node).length > 0) ? exported : body).flatMap((node) => {
    const comment = comments.findLast(({ end }) => end <= node.start && text.slice(end, node.start).trim() === "");
    const purpose = comment?.value
      .replace(/^[\s*]+/gm, " ")
      .replace(/\s+/g, " ")
      .trim();
    return functionsIn(node).map(({ name, params }) =>
      clip(
        `${name}(${params.map(({ start, end }) => text.slice(start, end)).join(", ")})${purpose ? `: ${purpose}` : ""}`.replace(
          /\s+/g,
          " ",
        ),
        200,
      ),
    );
  });
  return { path, source, listing };
}

export async function loadHelpers(files: WorkspaceFiles): Promise<Helper[]> {
  return (await files.readCode(FOLDER)).map(({ path, text }) => {
    try {
      return compile(path, text);
    } catch (error) {
      throw new Failure(
        "script_error",
        `the helper ${path} cannot be loaded: ${messageOf(error)}. Correct it; nothing was run`,
      );
    }
  });
}

export function describeHelpers(helpers: Helper[]): string {
  return helpers
    .flatMap(({ listing }) => listing)
    .slice(0, MOST_LISTED)
    .join("\n");
}
