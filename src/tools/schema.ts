import * as z from "zod";
import type { Tool } from "./tool";

export type Schema = z.core.JSONSchema.JSONSchema;

/** Agents pay for the tool list on every turn. Bounds are left out of it: a call past one is told the limit. */
const OMITTED = new Set(
  "$schema additionalProperties propertyNames pattern minimum maximum minLength maxLength minItems maxItems".split(" "),
);

export function inputSchemaOf({ input }: Tool): Schema & { type: "object" } {
  const lean = z.toJSONSchema(input, {
    io: "output",
    override: ({ jsonSchema }) => OMITTED.forEach((key) => delete jsonSchema[key]),
  });
  const { $schema: _, ...rest } = lean;
  return { ...rest, type: "object" };
}

export function argumentsOf(tool: Tool): { name: string; schema: Schema; isRequired: boolean }[] {
  const { properties = {}, required = [] } = inputSchemaOf(tool);
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    schema: Object(schema),
    isRequired: required.includes(name),
  }));
}

/** The argument that may be given without its name, on the command line and in scripts. */
export function primaryOf({ primary, input: { shape } }: Tool): string | undefined {
  // Every start asks this of every tool, and JSON schemas are slow to build.
  const required = Object.keys(shape).find((name) => !(shape[name] instanceof z.ZodOptional));
  return primary ?? required ?? ("ref" in shape ? "ref" : undefined);
}

export function shortNameOf({ name }: Tool): string {
  return name.replace("browser_", "");
}
