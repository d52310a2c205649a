import * as z from "zod";

/** What Tabwire keeps for the user to look at. The state folder holds these, and the sidebar shows them. */

/** The page that a call ended on. */
export const place = z.object({ group: z.string(), tabId: z.int(), url: z.string(), title: z.string().optional() });

/** The name of the image beside a record. */
const image = z.string().regex(/^[\w-]+\.(?:png|jpeg)$/);

export const activity = z.object({
  at: z.number(),
  ms: z.number(),
  agent: z.string(),
  tool: z.string(),
  failed: z.boolean(),
  reply: z.string(),
  place: place.optional(),
});
export const screenshot = z.object({ at: z.number(), agent: z.string(), image, place: place.optional() });

export type Stored<T> = T & { id: string };
export type Activity = z.infer<typeof activity>;
export type Screenshot = z.infer<typeof screenshot>;

/** One element of a Vue template, as the running app knows it. */
export const renderedTag = z.object({
  tag: z.string(),
  parent: z.string().optional(),
  attributes: z.record(z.string(), z.string()),
  events: z.array(z.string()),
  isKeyed: z.boolean(),
  text: z.string(),
});

/** Where an element was written, by the page's own account. Vue gives no line, but enough to find it in the file. */
export const source = z.object({
  path: z.string().max(1000),
  line: z.int().positive().optional(),
  template: z.object({ rendered: z.array(renderedTag).max(200), index: z.int() }).optional(),
});

export const picked = z.object({
  url: z.string(),
  /** Its role and name, or "region". */
  label: z.string(),
  selector: z.string(),
  text: z.string(),
  styles: z.record(z.string(), z.string()),
  source: source.optional(),
});

export const annotation = picked.extend({
  at: z.number(),
  note: z.string(),
  image: image.optional(),
  /** A resolved one is kept for a while, so that a second delivery cannot bring it back. */
  resolvedAt: z.number().optional(),
});

/** How a test can find an element again. */
const trace = z.object({
  frames: z.array(z.string()),
  css: z.string(),
  role: z.string().optional(),
  name: z.string().optional(),
  exact: z.boolean().optional(),
  nth: z.int().optional(),
});

const gesture = z.discriminatedUnion("do", [
  z.object({ do: z.literal("goto"), url: z.string() }),
  z.object({ do: z.enum(["goBack", "goForward", "reload"]) }),
  z.object({
    do: z.enum(["click", "dblclick", "hover"]),
    on: trace,
    button: z.string().optional(),
    modifiers: z.array(z.string()).optional(),
  }),
  z.object({ do: z.literal("drag"), on: trace, to: trace }),
  /** A secret has no text. */
  z.object({ do: z.enum(["fill", "pressSequentially"]), on: trace, text: z.string().optional() }),
  z.object({ do: z.enum(["selectOption", "setInputFiles", "chooseFiles"]), on: trace, values: z.array(z.string()) }),
  z.object({ do: z.literal("press"), on: trace.optional(), key: z.string() }),
  z.object({ do: z.literal("dialog"), accept: z.boolean(), text: z.string().optional() }),
  z.object({ do: z.literal("viewport"), width: z.number(), height: z.number() }),
  z.object({ do: z.literal("popup"), tabId: z.int() }),
  z.object({ do: z.literal("see"), text: z.string() }),
]);

export const step = z.object({
  recording: z.string(),
  at: z.number(),
  agent: z.string(),
  place,
  urlBefore: z.string(),
  /** The start of the reply. */
  caption: z.string(),
  gestures: z.array(gesture),
  image: image.optional(),
});

export type RenderedTag = z.infer<typeof renderedTag>;
export type Source = z.infer<typeof source>;
export type Picked = z.infer<typeof picked>;
export type Annotation = z.infer<typeof annotation>;
export type Trace = z.infer<typeof trace>;
export type Gesture = z.infer<typeof gesture>;
export type Step = z.infer<typeof step>;
