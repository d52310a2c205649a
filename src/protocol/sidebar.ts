import * as z from "zod";
import { type BrowserEntry, groupControl } from "./frames";
import type { Activity, Annotation, Screenshot, Step, Stored } from "./records";

/** The contract between the VS Code extension and its webview. */

export interface Shelves {
  activity: Activity;
  screenshots: Screenshot;
  annotations: Annotation;
  replays: Step;
}
export type ShelfName = keyof Shelves;

export interface Overview {
  /** Why there is no broker, if there is none. */
  problem: string | undefined;
  isOnline: boolean;
  isStopped: boolean;
  browsers: BrowserEntry[];
  /** This window's own agent. */
  agentId: string;
  /** The address under which the webview reaches each shelf's images. */
  imageRoots: Record<string, string>;
}

export type ToView =
  | { type: "overview"; overview: Overview }
  | { [N in ShelfName]: { type: "shelf"; name: N; changed: Stored<Shelves[N]>[]; removed: string[] } }[ShelfName]
  | { type: "reveal"; ids: string[] };

const ids = z.array(z.string().regex(/^[\w-]+$/));

export const fromView = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({
    type: z.literal("command"),
    name: z.enum([
      "launchBrowser",
      "installBrowserExtension",
      "connectAgent",
      "doctor",
      "resume",
      "annotate",
      "screenshot",
    ]),
  }),
  groupControl.extend({ type: z.literal("control"), browserId: z.string() }),
  z.object({ type: z.literal("screenshots"), action: z.enum(["widen", "save", "delete", "chat"]), ids }),
  z.object({ type: z.literal("annotation"), action: z.enum(["chat", "resolve", "source"]), id: z.string() }),
  z.object({ type: z.literal("replay"), action: z.enum(["html", "test", "delete"]), recording: z.string() }),
]);
export type FromView = z.infer<typeof fromView>;
