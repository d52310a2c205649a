import * as z from "zod";
import { type Question, type SiteChoice, siteChoice } from "../../src/protocol/frames";

export interface LinkStatus {
  state: "unpaired" | "waiting" | "connected" | "error";
  message: string;
}

export const driverChoice = z.enum(["auto", "cdp", "content"]);
export type DriverChoice = z.infer<typeof driverChoice>;

export interface PopupState {
  link: LinkStatus;
  /** Absent where there is only one driver. */
  driver: DriverChoice | undefined;
  stopped: boolean;
  questions: Question[];
  sites: { site: string; choice: SiteChoice }[];
  allowAll: boolean;
  groups: { name: string; owner: string | undefined; tabs: number; paused: boolean }[];
}

export type ToPopup = { type: "state"; state: PopupState } | { type: "paired"; problem: string | undefined };

export const fromPopup = z.discriminatedUnion("type", [
  z.object({ type: z.literal("pair"), token: z.string() }),
  z.object({ type: z.literal("driver"), driver: driverChoice }),
  z.object({ type: z.literal("pause"), group: z.string(), paused: z.boolean() }),
  z.object({ type: z.literal("stop"), stopped: z.boolean() }),
  z.object({ type: z.literal("answer"), questionId: z.string(), choice: siteChoice }),
  z.object({ type: z.literal("forget"), site: z.string() }),
  z.object({ type: z.literal("allowAll"), allowAll: z.boolean() }),
  z.object({ type: z.literal("share"), group: z.string().optional() }),
]);
export type FromPopup = z.infer<typeof fromPopup>;
