import { readFileSync, writeFileSync } from "node:fs";
import { declarations } from "../src/sandbox/api";
import { catalogue } from "../src/tools/catalogue";
import { argumentsOf } from "../src/tools/schema";
import type { Tool } from "../src/tools/tool";
import { contributions } from "../src/vscode/contributions";

function argumentList(tool: Tool): string {
  const names = argumentsOf(tool).map(
    ({ name, schema, isRequired }) =>
      (isRequired ? `**${name}**` : name) + (schema.enum ? ` (${schema.enum.join(", ")})` : ""),
  );
  return names.join(", ");
}

function toolsPage(): string {
  const sections = [...new Set(catalogue.map(({ toolset }) => toolset))].map((toolset) => {
    const rows = catalogue
      .filter((tool) => tool.toolset === toolset)
      .map((tool) => `| \`${tool.name}\` | ${tool.description.split("\n")[0]} | ${argumentList(tool)} |`);
    return [
      `## Toolset \`${toolset}\``,
      "",
      "| Tool | What it does | Arguments |",
      "| --- | --- | --- |",
      ...rows,
    ].join("\n");
  });
  const lead =
    "Written by `npm run generate` from the tool catalogue. Bold arguments are required. [Replies](replies.md) explains what comes back.";
  return `${["# Tools", lead, ...sections].join("\n\n")}\n`;
}

/** The files that derive from the tool catalogue, as they should be. */
export function generatedFiles(): Record<string, string> {
  const manifest = { ...JSON.parse(readFileSync("package.json", "utf8")), contributes: contributions() };
  return {
    "package.json": `${JSON.stringify(manifest, undefined, 2)}\n`,
    "docs/tools.md": toolsPage(),
    "docs/script-api.d.ts": declarations(catalogue),
  };
}

if (require.main === module) for (const [path, text] of Object.entries(generatedFiles())) writeFileSync(path, text);
