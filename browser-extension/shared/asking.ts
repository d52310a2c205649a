import type { Params } from "../../src/protocol/commands";
import type { Box, Point } from "./input";

/** The contract between the background and whatever shows the user a question: the overlay, or the side panel. */

export const OVERLAY_FILE = "overlay.js";
export const OVERLAY_PORT = "tabwire-overlay";

export interface Ask {
  /** The last two are the user's own doing. */
  mode: NonNullable<Params<"request_feedback">["mode"]> | "annotate" | "source";
  asker: string;
  prompt: string;
  options: string[];
}

/** In CSS pixels of the tab's viewport. */
export type Place = { point: Point; region?: undefined } | { region: Box; point?: undefined };

export type FromSurface =
  | { type: "hover"; point: Point }
  | { type: "place"; place: Place }
  | { type: "option"; index: number }
  | { type: "text"; text: string }
  | { type: "skip" }
  /** The page has removed or covered the overlay. */
  | { type: "lost" };

export interface Shown {
  ask: Ask;
  /** What the pointer is over, or what a note is about. */
  mark?: { box: Box; label: string } | undefined;
  /** A place has been picked, and waits for its note. */
  isWriting?: boolean;
  /** Out of the way of a screenshot. */
  isHidden?: boolean;
  status?: string | undefined;
}

/** What the side panel shows in place of the page. */
export interface Backdrop {
  dataUrl: string;
  width: number;
  height: number;
}

declare global {
  /** The overlay's host, which the page engine looks through. */
  var tabwireOverlay: Element | undefined;
}
