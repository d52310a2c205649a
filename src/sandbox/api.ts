import { argumentsOf, primaryOf, type Schema, shortNameOf } from "../tools/schema";
import type { Tool } from "../tools/tool";

/** What a script is told of the tools. All of it derives from the catalogue. */

const UNLISTED = /^(?:group|tabId|waitFor|maxTokens|cursor|x|y|from[XY]|overwrite|target|deviceScaleFactor)$/;

export function isScriptable({ name }: Tool): boolean {
  return name !== "browser_execute" && name !== "browser_batch";
}

export function methodOf(tool: Tool): string {
  return shortNameOf(tool).replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

/** Each method with its main options, the one that may stand alone first. */
export function signatures(tools: Tool[]): string {
  const signature = (tool: Tool): string => {
    const { shape } = tool.input;
    const names = [primaryOf(tool) ?? [], Object.keys(shape)].flat().filter((name) => !UNLISTED.test(name));
    const shown = names.map((name) =>
      "ref" in shape && /^(?:ref|selector)$/.test(name) ? "T" : name === "fields" ? "fields: [{T, value}]" : name,
    );
    return `${methodOf(tool)}(${[...new Set(shown)].join(", ")})`;
  };
  return tools.filter(isScriptable).map(signature).join(" ");
}

function typeOf(schema: Schema): string {
  const { type, items, properties, required = [], anyOf } = schema;
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (anyOf) return anyOf.map(typeOf).join(" | ");
  if (type === "array") return `Array<${typeOf(Object(items))}>`;
  if (type !== "object") return [type ?? "unknown"].flat().join(" | ").replace("integer", "number");
  const fields = Object.entries(properties ?? {}).map(
    ([name, inner]) => `${name}${required.includes(name) ? "" : "?"}: ${typeOf(Object(inner))}`,
  );
  return fields.length > 0 ? `{ ${fields.join("; ")} }` : "Record<string, unknown>";
}

export function declarationOf(tool: Tool): string {
  const all = argumentsOf(tool);
  const fields = (list: typeof all): string =>
    `{ ${list.map(({ name, schema, isRequired }) => `${name}${isRequired ? "" : "?"}: ${typeOf(schema)}`).join("; ")} }`;
  const primary = all.find(({ name }) => name === primaryOf(tool));
  const lines = [
    `/** ${tool.description} */`,
    `${methodOf(tool)}(options${all.some(({ isRequired }) => isRequired) ? "" : "?"}: ${fields(all)}): Promise<Reply>;`,
    ...(primary
      ? [`${methodOf(tool)}(${primary.name}: ${typeOf(primary.schema)}, options?: object): Promise<Reply>;`]
      : []),
  ];
  return lines.map((line) => `  ${line}`).join("\n");
}

export function declarations(tools: Tool[]): string {
  return `interface Control { ref: string; role: string; name: string; value?: string }
/** \`content\` is the page's part of \`text\`. \`data\` comes from tabs, console, network and the debug tools. */
interface Reply { text: string; content: string; refs: Control[]; data?: unknown; url?: string; tabId?: number; group?: string }
/** The ref of the one visible element with this role and name. It throws if there are none or several. */
declare function find(role: string, name?: string, options?: { group?: string; tabId?: number }): Promise<string>;
declare function findAll(role: string, name?: string, options?: { group?: string; tabId?: number }): Promise<Control[]>;
declare function print(...values: unknown[]): void;
/** Prints these types, or one method's, and the workspace's helpers. */
declare function help(method?: string): void;
declare const browser: {
${tools.filter(isScriptable).map(declarationOf).join("\n")}
};
`;
}
