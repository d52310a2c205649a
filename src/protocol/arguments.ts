import * as z from "zod";
import { limits } from "./limits";

/** The arguments that many commands share. */

/** Models write `[E3]`, `@e3` or `ref=e3` for `e3`, and mean the same thing. */
export const ref = z
  .string()
  .overwrite((text) =>
    text
      .trim()
      .toLowerCase()
      .replace(/^[[(@]?(?:ref=)?(e\d+)[\])]?$/, "$1"),
  )
  .refine((text) => /^e\d+$/.test(text), "a ref looks like e12; take one from browser_snapshot, or pass selector");
export const text = z.string().max(limits.textLength);
export const phrase = z.string().trim().min(1).max(10_000);

export const group = { group: z.string().trim().min(1).max(60).optional() };
export const tab = { ...group, tabId: z.int().optional() };
export const element = { ref: ref.optional(), selector: phrase.optional() };
export const point = { ...element, x: z.number().optional(), y: z.number().optional() };
export const action = { waitFor: phrase.optional(), ...tab };
export const budget = { maxTokens: z.int().min(limits.minTokens).max(limits.maxTokens).optional() };
export const paged = { ...budget, cursor: phrase.optional() };

export const lowerCase = <const T extends readonly [string, ...string[]]>(values: T) =>
  z.preprocess((value) => (typeof value === "string" ? value.trim().toLowerCase() : value), z.enum(values));
