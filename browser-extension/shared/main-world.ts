import type { UploadFile } from "../../src/protocol/commands";
import type { Source } from "../../src/protocol/records";

/** The contract between the page engine and the module in the page's own world. They talk through DOM events. */

export const ASK = "tabwire:ask";
export const ANSWER = "tabwire:answer";
/** A followed job has ended. */
export const PROGRESS = "tabwire:progress";
/** Fired at a password field whose type is about to change. */
export const REVEALING = "tabwire:revealing";
/** Dispatched at an element, which is the one way to pass an element between worlds. */
export const MARK = "tabwire:mark";
/** Dispatched at a drop zone, with the files. It is cancelled if the zone took them. */
export const DROP = "tabwire:drop";
/** Dispatched at an element, to have a clipboard event fired there. It is cancelled if that was. */
export const CLIPBOARD = "tabwire:clipboard";
/** A script has copied the text that the event carries. */
export const COPIED = "tabwire:copied";

/** The page is about to show a dialog or open a tab. The engine cancels the event to deal with that itself. */
export const PROMPT = "tabwire:prompt";
/** The console has a message, and had none. */
export const LOGGED = "tabwire:logged";
/** Dispatched at the element that the next script or question is about. */
export const SUBJECT = "tabwire:subject";
/** Dispatched by an agent's script, with its function and nonce. */
export const RUN = "tabwire:run";
export const SCRIPT_ENDED = "tabwire:ended";

/** The label of a read from a stream, which repeats without being a poll. */
export const STREAM = "a streamed response";

export type Interest = "pointer" | "key" | "hover";

export interface Job {
  kind: "timer" | "frame" | "request" | "message";
  /** For a timer, its delay. */
  delay: number;
  /** How many times the same code has already run during this action. */
  repeats: number;
  label: string;
  /** The same code was already ticking before the action, and has probably only been swept along by a shared render. */
  isOld?: boolean;
}

export interface DialogAnswer {
  accept: boolean;
  promptText?: string | undefined;
}

export interface Prompt {
  type: "alert" | "confirm" | "prompt" | "print" | "open";
  /** The message, or the address to open. */
  text: string;
  /** It is a dialog of a tab that this page has just opened. */
  isPopups?: boolean;
  /** The dialog was shown, and has closed. */
  isOver?: boolean;
}

export interface Problem {
  text: string;
  stack: string;
}

/** The gravest first. */
export const LEVELS = ["error", "warn", "log", "info", "debug"] as const;
export type Level = (typeof LEVELS)[number];

export interface LogEntry extends Problem {
  level: Level;
  at: number;
  times: number;
}

export interface LogBatch {
  entries: LogEntry[];
  dropped: number;
}

export interface ScriptEnding {
  nonce: string;
  text: string;
  json?: string | undefined;
  isTruthy?: boolean;
  threw?: boolean;
}

/** Where an element may have been written: a place, or a stack to find it in. */
export interface Origin {
  source?: Source;
  stack?: string;
}

export interface Coordinates {
  latitude: number;
  longitude: number;
}

export interface Aftermath {
  problems: Problem[];
  /** Whether a tab that the page had opened has closed. */
  lostPopup: boolean;
  openedChooser: boolean;
}

/** Everything that comes back is under the page's control, and is treated as page content. */
export interface MainWorld {
  /** Starts following the work that descends from now on. */
  begin(): void;
  /** What runs next belongs to the action. Trusted input says so by itself; the engine's own events do not. */
  claim(): void;
  /** The dialog that the engine is hearing of is to be accepted. */
  acceptDialog(promptText: string | null): true;
  /** The engine now knows what to do with a page that prints. */
  releasePrint(): void;
  /** Firefox hides the names of frames from the engine. */
  namesNewTab(target: string): boolean;
  /** Chromium holds a `javascript:` link that the engine clicks to the extension's CSP. */
  runLink(url: string): void;
  /** A new frame may show a dialog before it has an engine. */
  catchDialogsOfFrames(): void;
  /** A hidden tab gets no frames and slow timers, so `hurry` runs the followed ones that are due. */
  pending(hurry: boolean): Job[];
  end(): Aftermath;
  /** Sends a MARK for each element whose listeners have not been reported yet. */
  mark(): { globalKeys: boolean };
  /** How many shadow roots the page has attached. */
  attachedRoots(): number;
  /** Whether scripts have been running by themselves just now, and so could be moving things. */
  isAnimating(): boolean;
  reactsLate(): boolean;
  /** Whether the page's first scripts ran before this module did. */
  isLate(): boolean;
  takeLogs(): LogBatch;
  originsOfSubject(): Origin[];
  expectScript(nonce: string): true;
  pretendLocation(coordinates: Coordinates | null): void;
  giveFiles(files: UploadFile[]): void;
  chooser(): { multiple: boolean } | null;
}

/** Makes room in a full log. A flood of lesser messages must not push out the error that came before it. */
export function dropLeast<T extends LogEntry>(entries: T[]): T | undefined {
  const lesser = entries.findIndex(({ level }) => level !== "error" && level !== "warn");
  return entries.splice(lesser >= 0 && lesser < entries.length - 50 ? lesser : 0, 1)[0];
}
