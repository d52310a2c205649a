import * as z from "zod";
import { budget, element, group, lowerCase, phrase, tab, text } from "./arguments";
import { limits } from "./limits";

/** The commands that can read secrets or change how a site behaves. A lasting profile must itself allow them. */
export const debugParams = {
  /** Each piece of code is the body of an async function of `element`. */
  eval: z.strictObject({ code: text.optional(), until: text.optional(), ...element, ...budget, ...tab }),
  request: z.strictObject({ id: z.int(), ...budget, ...tab }),
  route: z.strictObject({
    pattern: phrase.optional(),
    action: lowerCase(["mock", "delay", "fail", "block", "clear"]).optional(),
    method: phrase.optional(),
    status: z.int().min(200).max(599).optional(),
    body: z.preprocess((value) => (typeof value === "object" ? JSON.stringify(value) : value), text).optional(),
    contentType: z
      .string()
      .regex(/^[ -~]{1,200}$/, "a content type is one line of ASCII")
      .optional(),
    delayMs: z.int().min(0).max(limits.waitMs).optional(),
    ...tab,
  }),
  emulate: z.strictObject({
    colorScheme: lowerCase(["light", "dark"]).optional(),
    reducedMotion: z.boolean().optional(),
    offline: z.boolean().optional(),
    throttle: lowerCase(["none", "3g", "slow-4g", "4g"]).optional(),
    locale: phrase.optional(),
    latitude: z.number().min(-90).max(90).optional(),
    longitude: z.number().min(-180).max(180).optional(),
    ...tab,
  }),
  audit: z.strictObject({ ...element, ...budget, ...tab }),
  cookies: z.strictObject({
    op: lowerCase(["list", "get", "set", "delete"]).optional(),
    url: phrase.optional(),
    name: phrase.optional(),
    value: z.string().max(4096).optional(),
    includeValues: z.boolean().optional(),
    ...tab,
  }),
  content_settings: z.strictObject({
    type: lowerCase(["javascript", "images", "cookies", "popups", "notifications", "location", "camera", "microphone"]),
    setting: lowerCase(["allow", "block", "default"]).optional(),
    url: phrase.optional(),
    ...group,
  }),
  cdp: z.strictObject({
    method: phrase,
    params: z.record(z.string(), z.unknown()).optional(),
    frame: phrase.optional(),
    ...budget,
    ...tab,
  }),
};
