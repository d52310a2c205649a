import * as z from "zod";
import { groupControl, type GroupSummary, type Question, type SiteChoice, siteChoice } from "../../src/protocol/frames";
import type { Backdrop, FromSurface, Shown } from "./asking";

/** The contract between the background and the extension's own pages. */

export interface LinkStatus {
  state: "unpaired" | "off" | "waiting" | "connected" | "error";
  message: string;
}

export const driverChoice = z.enum(["auto", "cdp", "content"]);
export type DriverChoice = z.infer<typeof driverChoice>;

export const preferences = z.object({
  label: z.string().trim().max(60),
  driver: driverChoice,
  autoConnect: z.boolean(),
  allowDebug: z.boolean(),
});
export type Preferences = z.infer<typeof preferences>;

export interface UiState extends Preferences {
  link: LinkStatus;
  defaultLabel: string;
  port: number | undefined;
  hasDebugger: boolean;
  stopped: boolean;
  questions: Question[];
  sites: { site: string; choice: SiteChoice }[];
  allowAll: boolean;
  groups: GroupSummary[];
  /** Agents' questions that wait on a page or in the side panel. */
  asked: { id: string; asker: string; prompt: string; isInPanel: boolean }[];
  undeliveredNotes: number;
}

export interface Deed {
  id: number;
  at: number;
  ms: number;
  agent: string;
  method: string;
  summary: string;
  failed: boolean;
}

export interface Snap {
  id: number;
  at: number;
  caption: string;
  dataUrl: string;
}

export type ToUi =
  | { type: "state"; state: UiState }
  | { type: "paired"; problem: string | undefined }
  | { type: "inquiry"; inquiry: { id: string; shown: Shown; backdrop: Backdrop | undefined } | undefined }
  | { type: "annotating"; problem: string | undefined }
  | { type: "deeds"; deeds: Deed[] }
  | { type: "snaps"; snaps: Snap[] };

export const fromUi = z.discriminatedUnion("type", [
  z.object({ type: z.literal("pair"), token: z.string() }),
  z.object({ type: z.literal("connect"), connected: z.boolean() }),
  z.object({ type: z.literal("prefer"), change: preferences.partial() }),
  z.object({ type: z.literal("port"), port: z.int().min(1).max(65535) }),
  groupControl.extend({ type: z.literal("control") }),
  z.object({ type: z.literal("stop"), stopped: z.boolean() }),
  z.object({ type: z.literal("answer"), questionId: z.string(), choice: siteChoice }),
  z.object({ type: z.literal("forget"), site: z.string() }),
  z.object({ type: z.literal("allowAll"), allowAll: z.boolean() }),
  z.object({ type: z.literal("annotate") }),
  z.object({ type: z.literal("reveal"), id: z.string() }),
  z.object({ type: z.literal("surface"), id: z.string(), message: z.custom<FromSurface>() }),
  z.object({ type: z.literal("share"), group: z.string().optional() }),
]);
export type FromUi = z.infer<typeof fromUi>;
