import * as z from "zod";
import { errorCode } from "./errors";
import { annotation, picked, place, step } from "./records";

// Extension pages forbid `eval`, which zod would otherwise try.
z.config({ jitless: true });

export const PROTOCOL_VERSION = 1;

const id = z.string().regex(/^[\w-]{1,80}$/);
const label = z.string().min(1).max(200);
const hex = z.string().regex(/^[\da-f]{32,64}$/);

const agent = z.object({
  id,
  label,
  /** A lasting agent (CLI, HTTP) has not left just because its socket closed. */
  lasting: z.boolean(),
});
const groupSummary = z.object({
  name: label,
  owner: z.object({ id, label }).nullable(),
  defaultOf: id.nullable(),
  tabIds: z.array(z.int()),
  currentTab: z.int().optional(),
  paused: z.boolean(),
  isRecording: z.boolean(),
  /** Only the user's role is shown these. */
  pages: z.array(z.object({ tabId: z.int(), title: z.string(), url: z.string() })),
});
export const siteChoice = z.enum(["once", "always", "never"]);
const question = z.object({ id, site: z.string(), agent: label });
/** An agent's question that has a fixed set of answers, and so can be answered away from the page. */
const poll = z.object({ id, agent: label, prompt: z.string(), options: z.array(z.string()) });
const browserState = z.object({
  label,
  product: label,
  version: label,
  /** Tells apart the profiles that have loaded one written-out copy of the extension, and so share its key. */
  instance: id.optional(),
  focusedAt: z.number(),
  groups: z.array(groupSummary),
  stopped: z.boolean(),
  /** Only the user's role is shown these. */
  questions: z.array(question),
  polls: z.array(poll),
});
const browserEntry = browserState.extend({
  id,
  /** Changes with each connection, so a client knows when to send again. */
  link: id,
  private: z.boolean(),
});

const image = z.object({ mimeType: z.enum(["image/png", "image/jpeg"]), base64: z.string() });
const reply = z.object({
  text: z.string(),
  images: z.array(image).optional(),
  place: place.optional(),
  /** What the text says, for scripts. */
  data: z.unknown().optional(),
});

/** What the user can do to a group, or to one of its tabs. */
export const groupControl = z.object({
  action: z.enum(["show", "take", "release", "pause", "resume", "close", "record", "stopRecording"]),
  group: label,
  tabId: z.int().optional(),
});
const outcome = z.union([z.object({ reply }), z.object({ error: z.object({ code: errorCode, message: z.string() }) })]);

export const parcel = z.object({ id, record: annotation, image: image.optional() });

const rejection = z.enum([
  "update_client",
  "update_broker",
  "unknown_key",
  "token_unknown",
  "token_used",
  "token_expired",
  "token_revoked",
  "rate_limited",
  "bad_proof",
]);

const event = z.discriminatedUnion("name", [
  z.object({ name: z.literal("state"), state: browserState }),
  z.object({
    name: z.literal("directory"),
    browsers: z.array(browserEntry),
    hostStartedAt: z.number(),
    hostVersion: label,
    /** Why the broker has just turned a browser away. */
    refused: z.object({ reason: rejection, at: z.number() }).optional(),
    /** The user has stopped agents, everywhere or in one of these browsers. */
    stopped: z.boolean(),
  }),
  z.object({ name: z.literal("presence"), agentIds: z.array(id), editorOrigins: z.array(z.string()) }),
  parcel.extend({ name: z.literal("annotation") }),
  z.object({ name: z.literal("delivered"), id }),
  z.object({ name: z.literal("step"), id, record: step, image: image.optional() }),
  z.object({ name: z.literal("picked"), requestId: id, picked: picked.optional(), problem: z.string().optional() }),
  /** From the user's role or a browser's popup, and passed on to every browser. */
  z.object({ name: z.literal("stop"), stopped: z.boolean() }),
  // The rest come only from the user's role.
  z.object({ name: z.literal("answer"), questionId: id, choice: siteChoice }),
  z.object({ name: z.literal("keys") }),
  /** With no index, the question is skipped. */
  z.object({ name: z.literal("vote"), browserId: id, pollId: id, index: z.int().optional() }),
  z.object({ name: z.literal("pick"), browserId: id, requestId: id, purpose: z.enum(["annotate", "source", "none"]) }),
  groupControl.extend({ name: z.literal("control"), browserId: id, agent }),
]);

const frame = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("hello"),
    version: z.int(),
    role: z.enum(["agent", "user", "browser", "pairing"]),
    keyId: id,
    nonce: hex,
  }),
  z.object({ type: z.literal("challenge"), nonce: hex, proof: hex }),
  z.object({
    type: z.literal("ready"),
    proof: hex.optional(),
    agent: agent.optional(),
    browser: browserState.optional(),
  }),
  z.object({ type: z.literal("rejected"), reason: rejection }),
  z.object({
    type: z.literal("command"),
    id,
    browserId: id,
    /** Set by the broker from the authenticated socket. */
    agent: agent.optional(),
    method: z.string(),
    params: z.record(z.string(), z.unknown()),
    deadline: z.number(),
    debug: z.boolean().optional(),
    /** On a resend: when an earlier copy left, which may have run. */
    firstSentAt: z.number().optional(),
  }),
  z.object({ type: z.literal("result"), id, agentId: id, outcome }),
  z.object({ type: z.literal("event"), event }),
  z.object({ type: z.literal("cancel"), id, browserId: id, agentId: id.optional() }),
  z.object({ type: z.literal("release"), agentId: id.optional() }),
  z.object({ type: z.literal("ping") }),
  z.object({ type: z.literal("pong") }),
]);

export type Frame = z.infer<typeof frame>;
export type FrameOf<T extends Frame["type"]> = Extract<Frame, { type: T }>;
export type Role = FrameOf<"hello">["role"];
export type Agent = z.infer<typeof agent>;
export type GroupSummary = z.infer<typeof groupSummary>;
export type BrowserState = z.infer<typeof browserState>;
export type BrowserEntry = z.infer<typeof browserEntry>;
export type Question = z.infer<typeof question>;
export type SiteChoice = z.infer<typeof siteChoice>;
export type GroupControl = z.infer<typeof groupControl>;
export type Place = z.infer<typeof place>;
export type EventOf<N extends string = string> = Extract<z.infer<typeof event>, { name: N }>;
export type Poll = z.infer<typeof poll>;
export type Image = z.infer<typeof image>;
export type Reply = z.infer<typeof reply>;
export type Outcome = z.infer<typeof outcome>;
export type Rejection = z.infer<typeof rejection>;

export function parseFrame(text: string): Frame | undefined {
  try {
    return frame.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
