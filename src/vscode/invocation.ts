import { controlsIn } from "../protocol/notation";
import { maskUrls } from "../protocol/secrets";
import { clip, count, quote } from "../protocol/wording";
import type { Tool } from "../tools/tool";

const MOST_NAMES = 2000;

/** What each ref was called in this window's replies. A ref alone would mean nothing to the user. */
const names = new Map<string, string>();

export function learnNames(reply: string): void {
  for (const { ref, role, name } of controlsIn(reply)) names.set(ref, name ? `${role} ${quote(name, 60)}` : role);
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
