import type { Params } from "../../../src/protocol/commands";
import type { Box, Point, PointerStep } from "../../shared/input";
import type { Keystroke } from "../../shared/keys";
import type { DialogAnswer } from "../../shared/main-world";
import type { PageFrame } from "../page-frame";
import type { NetworkLog } from "../records/network";
import type { Route } from "../routes";

/** A point as its own frame sees it, and in the tab's viewport. */
export interface Spot {
  frame: PageFrame;
  local: Point;
  top: Point;
}

export type ImageFormat = "png" | "jpeg";
export type Viewport = Pick<Params<"set_viewport">, "mobile" | "deviceScaleFactor"> & { width: number; height: number };

export interface Dialog {
  type: string;
  url: string;
  message: string;
  defaultPrompt: string | undefined;
}

/** What a driver reports to its tab, and what it must know of it. */
export interface DriverEvents {
  network: NetworkLog;
  routes: Route[];
  /** Whether the agent may use the page at this address. */
  allows: (url: string) => boolean;
  dialog(dialog: Dialog | undefined): void;
  /** If present, it decides on each request for a new top-level page, redirects included, before that is sent. */
  admits: ((url: string) => Promise<boolean>) | undefined;
  /** The tab's next page is held up by the browser's prompt for a password. */
  asksToSignIn(url: string): void;
  crashed(): void;
  /** The debugger is gone: the user cancelled it, or the browser ended it. */
  lost(byUser: boolean): void;
}

/** The debugger refused a command, which therefore did not run and can be given to the next driver. */
export class DriverLost extends Error {
  constructor() {
    super("the debugger is not available in this tab");
  }
}

/** Input, capture and events for one tab. Input may be lost without an error: only the page can confirm it. */
export interface Driver {
  readonly kind: "cdp" | "content";
  pointer(spot: Spot, steps: PointerStep[]): Promise<void>;
  keys(frame: PageFrame, strokes: Keystroke[]): Promise<void>;
  insertText(frame: PageFrame, text: string): Promise<void>;
  /** The viewport, or an area of the document in CSS pixels. Base64. */
  capture(format: ImageFormat, area?: Box & { scale: number }): Promise<string>;
  navigate(url: string): Promise<void>;
  /** Returns `false` if it knows that there is no entry that way. */
  traverse(step: -1 | 1): Promise<boolean>;
  answerDialog(answer: DialogAnswer): Promise<void>;
  setViewport(viewport: Viewport | undefined): Promise<void>;
  /** Runs code in the page's own world, whatever its CSP. It may also run in other frames of that origin. */
  runScript(frame: PageFrame, source: string): Promise<void>;
  /** Resolves once every event that the page has caused so far has been heard. */
  catchUp(): Promise<void>;
  detach(): Promise<void>;
}
