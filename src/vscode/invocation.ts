import { maskUrls } from "../protocol/secrets";
import { clip, count } from "../protocol/wording";
import type { Tool } from "../tools/tool";

const MOST_NAMES = 2000;
const MENTION = /^(?:[+~] )?(e\d+) (\w+(?: "(?:[^"\\\n]|\\.){1,60}")?)|\[([^[\]\n]{1,60})\]\((e\d+)\)/gm;

/** What each ref was called in this window's replies. A ref alone would mean nothing to the user. */
const names = new Map<string, string>();

export function learnNames(reply: string): void {
  for (const [, ref, name, inline, inlineRef] of reply.matchAll(MENTION))
    names.set(ref ?? inlineRef ?? "", name ?? (inline?.includes('"') ? inline : `"${inline}"`));
  for (const oldest of names.keys()) if (names.size > MOST_NAMES) names.delete(oldest);
}

/** What a call is about to do. It never repeats typed text, which may be a password. */
export function invocationMessage({ title }: Tool, input: Record<string, unknown>): string {
  const { url, key, ref, selector, find, fields, steps } = input;
  const named = typeof ref === "string" ? (names.get(ref) ?? ref) : undefined;
  const amount = Array.isArray(fields)
    ? count(fields.length, "field")
    : Array.isArray(steps) && count(steps.length, "step");
  const subject = [url, key, named, selector, find, amount].find((value) => typeof value === "string");
  return subject ? `${title}: ${clip(maskUrls(subject), 80)}` : title;
}
