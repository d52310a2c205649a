import * as z from "zod";
import { action, budget, element, group, lowerCase, paged, phrase, point, ref, tab, text } from "./arguments";
import { debugParams } from "./debug-commands";
import { limits } from "./limits";

const fieldValue = z.union([text, z.number(), z.boolean(), z.array(text)]);
const file = z.object({ path: z.string(), name: z.string(), mimeType: z.string(), base64: z.string() });

/** What the browser can be asked to do. A tool's input is its command's parameters unless the tool says otherwise. */
export const commandParams = {
  snapshot: z.strictObject({
    profile: lowerCase(["default", "interactive", "forms", "outline"]).optional(),
    find: phrase.optional(),
    ...element,
    ...paged,
    ...tab,
  }),
  get_text: z.strictObject({ main: z.boolean().optional(), ...element, ...paged, ...tab }),
  get_html: z.strictObject({ outer: z.boolean().optional(), ...element, ...paged, ...tab }),
  get_attribute: z.strictObject({ name: phrase.optional(), ...element, ...budget, ...tab }),
  query: z.strictObject({
    selector: phrase.optional(),
    role: phrase.optional(),
    name: phrase.optional(),
    limit: z.int().min(1).max(10_000).optional(),
    ...budget,
    ...tab,
  }),
  screenshot: z.strictObject({
    fullPage: z.boolean().optional(),
    annotate: z.boolean().optional(),
    format: z.enum(["png", "jpeg"]).optional(),
    ...element,
    ...tab,
  }),
  tabs: z.strictObject(group),
  console: z.strictObject({
    level: z
      .preprocess((value) => String(value).replace(/ing$/i, ""), lowerCase(["error", "warn", "log", "info", "debug"]))
      .optional(),
    text: phrase.optional(),
    all: z.boolean().optional(),
    ...budget,
    ...tab,
  }),
  network: z.strictObject({
    url: phrase.optional(),
    method: phrase.optional(),
    type: z
      .preprocess(
        (value) => String(value).replace(/^xhr$/i, "fetch"),
        lowerCase(["fetch", "document", "script", "stylesheet", "image", "websocket"]),
      )
      .optional(),
    status: z.int().optional(),
    failed: z.boolean().optional(),
    all: z.boolean().optional(),
    ...budget,
    ...tab,
  }),

  open: z.strictObject({
    url: phrase,
    focus: z.boolean().optional(),
    target: phrase.optional(),
    waitFor: phrase.optional(),
    ...group,
  }),
  navigate: z.strictObject({ url: phrase, ...action }),
  back: z.strictObject(action),
  forward: z.strictObject(action),
  reload: z.strictObject(action),
  click: z.strictObject({
    ...point,
    button: lowerCase(["left", "right", "middle"]).optional(),
    modifiers: z.array(phrase).max(4).optional(),
    ...action,
  }),
  double_click: z.strictObject({ ...point, ...action }),
  hover: z.strictObject({ ...point, ...action }),
  drag: z.strictObject({
    fromRef: ref.optional(),
    fromSelector: phrase.optional(),
    fromX: z.number().optional(),
    fromY: z.number().optional(),
    ...point,
    ...action,
  }),
  type: z.strictObject({
    text,
    ...element,
    submit: z.boolean().optional(),
    append: z.boolean().optional(),
    ...action,
  }),
  fill: z.strictObject({
    fields: z
      .array(z.strictObject({ ...element, value: fieldValue }))
      .min(1)
      .max(limits.fields),
    submit: z.boolean().optional(),
    ...action,
  }),
  select: z.strictObject({ ...element, value: text.optional(), values: z.array(text).optional(), ...action }),
  scroll: z.strictObject({
    deltaX: z.number().optional(),
    deltaY: z.number().optional(),
    to: lowerCase(["top", "bottom", "left", "right"]).optional(),
    ...point,
    ...action,
  }),
  press_key: z.strictObject({ key: z.string().min(1).max(100), ...element, ...action }),
  upload: z.strictObject({ files: z.array(file), ...element, ...action }),
  wait: z.strictObject({
    ms: z.int().min(0).max(limits.waitMs).optional(),
    text: phrase.optional(),
    url: phrase.optional(),
    ...element,
    state: lowerCase(["visible", "hidden", "attached", "detached", "enabled", "disabled"]).optional(),
    ...tab,
  }),
  activate: z.strictObject({ focus: z.boolean().optional(), ...tab }),
  close: z.strictObject({ all: z.boolean().optional(), ...tab }),
  release: z.strictObject(group),
  handle_dialog: z.strictObject({ accept: z.boolean(), promptText: text.optional(), ...action }),
  set_viewport: z.strictObject({
    width: z.int().min(100).max(8000).optional(),
    height: z.int().min(100).max(8000).optional(),
    mobile: z.boolean().optional(),
    deviceScaleFactor: z.number().min(0.5).max(4).optional(),
    ...tab,
  }),
  batch: z.strictObject({
    steps: z
      .array(z.object({ method: z.string(), params: z.record(z.string(), z.unknown()) }))
      .min(1)
      .max(limits.batchSteps),
    ...tab,
  }),
  request_feedback: z.strictObject({
    mode: lowerCase(["confirm", "choose", "point", "element", "region", "comment"]).optional(),
    prompt: z.string().trim().min(1).max(2000).optional(),
    options: z.array(z.string().trim().min(1).max(200)).min(1).max(20).optional(),
    timeoutMs: z.int().min(1).max(limits.waitMs).optional(),
    ...tab,
  }),
  ...debugParams,
};

export type Method = keyof typeof commandParams;
export type Params<M extends Method> = z.infer<(typeof commandParams)[M]>;
export type FieldValue = z.infer<typeof fieldValue>;
export type UploadFile = z.infer<typeof file>;

/** The parameters that say where a command runs. */
export interface Address {
  group?: string | undefined;
  tabId?: number | undefined;
  target?: string | undefined;
}

export interface Command {
  method: Method;
  params: Address & Record<string, unknown>;
  /** The addresses that the steps of a batch give for themselves. */
  steps?: Address[];
  /** The agent has the debug toolset, so the headers and bodies of requests are worth keeping. */
  debug?: boolean;
}

export function isMethod(name: string): name is Method {
  return Object.hasOwn(commandParams, name);
}
