import { type Command, InvalidArgumentError, Option } from "commander";
import { Failure } from "../protocol/failure";
import { unnamed } from "../protocol/unnamed";
import { argumentsOf, primaryOf, type Schema } from "../tools/schema";
import type { Tool } from "../tools/tool";

/** How a tool's arguments are written on the command line. */

const HINTS: Record<string, string> = {
  ref: "an element, by its ref (e12)",
  selector: "an element, by a CSS selector",
  group: "a tab group other than your own default one",
  tabId: "a tab other than the current one",
  waitFor: "a text to await",
  maxTokens: "the most that the reply may hold",
  cursor: "where an earlier reply left off",
  fields: 'such as [{"ref":"e3","value":"Bo"}]',
  steps: 'such as [{"tool":"click","ref":"e3"}]',
};
/** The arguments that are long enough to come from a file. */
const FROM_FILE = ["steps", "fields", "code"];

function kindOf({ type, items }: Schema): "boolean" | "number" | "text" | "list" | "json" {
  if (type === "array") return Object(items).type === "string" ? "list" : "json";
  return type === "object" ? "json" : type === "boolean" ? "boolean" : type === "string" ? "text" : "number";
}

function converted(text: string, schema: Schema): string | number | boolean {
  const kind = kindOf(schema);
  if (kind === "boolean" && !/^(?:true|false)$/i.test(text)) throw new InvalidArgumentError("Give true or false.");
  if (kind === "number" && !Number.isFinite(Number(text.trim() || NaN)))
    throw new InvalidArgumentError("Give a number.");
  return kind === "boolean" ? /true/i.test(text) : kind === "number" ? Number(text) : text;
}

export function declareArguments(command: Command, tool: Tool): void {
  const primary = primaryOf(tool);
  for (const { name, schema, isRequired } of argumentsOf(tool)) {
    const kind = kindOf(schema);
    const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    const hint = [HINTS[name], schema.enum?.join(", "), isRequired && "(required)"].filter(Boolean).join(" ");
    const value = { boolean: "", number: " <number>", text: " <text>", list: " <text...>", json: " <json>" }[kind];
    // The tool's own spelling of a name works too.
    for (const spelling of new Set([flag, name])) {
      const option = new Option(`--${spelling}${value}`, hint).hideHelp(spelling !== flag);
      command.addOption(kind === "number" ? option.argParser((text) => converted(text, schema)) : option);
    }
    if (kind === "boolean")
      command.addOption(new Option(`--no-${flag}`).hideHelp(!/^(?:accept|focus|outer)$/.test(name)));
    if (FROM_FILE.includes(name))
      command.option("--file <path>", `read ${name} from a file, or with - from standard input`);
    if (name !== primary) continue;
    if (kind === "list") command.argument(`[${name}...]`, `the same as --${flag}`);
    else command.argument(`[${name}]`, `the same as --${flag}`, (text) => converted(text, schema));
  }
  const flags = command.options.filter(({ hidden }) => !hidden).map(({ long }) => long);
  if (primary) {
    command.showHelpAfterError(
      `Only <${primary}> goes without a flag, in quotes if it has spaces. The flags are ${flags.join(", ")}; see --help.`,
    );
  }
}

export async function inputOf(
  tool: Tool,
  positional: unknown,
  { file, ...flags }: Record<string, unknown>,
): Promise<object> {
  const input = { ...flags };
  const primary = primaryOf(tool) ?? "";
  const sources = [input[primary], [positional].flat()[0], file].filter((source) => source !== undefined);
  if (sources.length > 1) throw new Failure("invalid_input", `${primary} is given twice; give it once`);
  if ([positional].flat()[0] !== undefined) Object.assign(input, unnamed(primary, positional));
  const isPiped = sources.length === 0 && FROM_FILE.includes(primary) && !("until" in input) && !process.stdin.isTTY;
  const path = typeof file === "string" ? file : isPiped || positional === "-" ? "-" : undefined;
  if (path && FROM_FILE.includes(primary)) input[primary] = await (await import("./input")).readInput(path);
  for (const { name, schema } of argumentsOf(tool)) {
    const text = input[name];
    if (kindOf(schema) !== "json" || typeof text !== "string") continue;
    const value = (await import("./input")).parseJson(text, path === "-" ? "standard input" : (path ?? name));
    // A file may hold all of a call's arguments, as an MCP client would send them.
    Object.assign(
      input,
      schema.type === "array" && name in Object(value) ? Object.assign({}, value, flags) : { [name]: value },
    );
  }
  return input;
}
