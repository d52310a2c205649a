import type { UploadFile } from "../../src/protocol/commands";
import type { FailureData } from "../../src/protocol/failure";
import type { Trace } from "../../src/protocol/records";
import type { Vital } from "./audit";
import type { Box, Point, PointerStep } from "./input";
import type { Keystroke } from "./keys";
import type { Aftermath, DialogAnswer, Prompt, LogBatch, Origin, ScriptEnding } from "./main-world";

/** The contract between the background and the page engine, which runs once in each frame of a controlled tab. */

export const PORT_NAME = "tabwire-page";

/** An element in one frame. Empty, it means the focused one. */
export interface Locator {
  ref?: string | undefined;
  selector?: string | undefined;
  point?: Point | undefined;
}

export interface Search {
  selector?: string | undefined;
  role?: string | undefined;
  name?: string | undefined;
}

export interface Embed {
  handle: number;
  box: Box;
  /** It is of another origin and under CSS zoom, which Firefox leaves out when it captures such a frame. */
  isForeignAndZoomed: boolean;
}

export interface PageInfo {
  url: string;
  title: string;
  status: number;
  viewport: Box;
  /** The whole document, with `x` and `y` at its scroll position. */
  content: Box;
  /** Above 1 when a mobile page is zoomed in, below when it is shrunk to fit. */
  visualScale: number;
}

export interface ViewRequest {
  kind: "snapshot" | "text" | "html";
  budget: number;
  scope?: Locator | undefined;
  profile?: "default" | "interactive" | "forms" | "outline" | undefined;
  find?: string | undefined;
  main?: boolean | undefined;
  outer?: boolean | undefined;
  /** Whether a page that does not fit begins at the viewport. */
  startInView?: boolean;
}

export interface Position {
  view: number;
  line: number;
  offset: number;
}

export interface Chunk {
  lines: string[];
  spent: number;
  /** Where the view goes on. Absent at its end. */
  next?: Position;
  /** The frame whose content comes next. */
  frame?: number;
}

export type FieldKind = "text" | "editor" | "value" | "toggle" | "radio" | "select" | "choice" | "file" | "other";

/** `press` needs an enabled target under the pointer, `point` any target, `field` an enabled one that nothing covers. */
export type Purpose = "press" | "point" | "field";

export interface Aim {
  /** `e8 button "Cancel"` */
  name: string;
  ref: string;
  point: Point;
  scrolled: boolean;
  kind: FieldKind;
  /** A text field that keeps only what is chosen from its list. */
  isPicker: boolean;
  hasDatalist: boolean;
  checked: boolean | "mixed";
}

export interface Receipt {
  /** How many presses or keys reached the element meant. */
  arrived: number;
  released: boolean;
  clicked: boolean;
  /** The element moved away between press and release. The release was held back. */
  slipped?: boolean;
  /** Nothing was seen to arrive, yet the page changed: its own listeners may have kept the events from the guard. */
  mayHaveArrived?: boolean;
  /** What an event would have hit instead. It was stopped before the page saw it. */
  stoppedAt?: string;
  /** The start of what the field holds, after keys. */
  value?: string | undefined;
}

export interface TypingPlan {
  /** `insert` is one edit, `keys` a burst of keystrokes, `steps` one key at a time with the page's reaction between. */
  how: "insert" | "keys" | "steps";
  /** Whether anything listens for keys, and so should see at least one. */
  hearsKeys: boolean;
  /** One of the boxes of a code, in which Backspace would move to the box before. */
  isBoxed: boolean;
  /** Email and number fields have no caret that a script can place, so appending means typing all of it again. */
  hasCaret: boolean;
  before: string;
  secret: boolean;
}

export interface FieldState {
  /** Absent where the element holds no value. */
  value?: string | undefined;
  shown: string;
  maxLength: number;
  checked: boolean | "mixed";
  /** Whether the page has added or removed anything during this action. */
  pageChanged: boolean;
}

export interface Settled {
  pending: string[];
  /** Where the frame has started to go. */
  leavingFor?: string;
}

export interface Report extends Aftermath {
  lines: string[];
  omitted: number;
  /** So much has changed that a snapshot says it better. */
  isNewPage: boolean;
  newFrames: number[];
  downloads: string[];
  copied: string | undefined;
  /** A line about the selection or the caret. Aiming moves those too, so they prove no effect. */
  selection: string | undefined;
  /** What may have changed unseen, if nothing else did. */
  doubt: string | undefined;
  /** What was asked for and cannot be done, each with the alternative. */
  limits: string[];
}

export interface Condition extends Locator {
  text?: string | undefined;
  state: "visible" | "attached" | "enabled" | "disabled";
}

export interface ScrollRequest {
  deltaX?: number | undefined;
  deltaY?: number | undefined;
  to?: "top" | "bottom" | "left" | "right" | undefined;
}

/** An element that the user has pointed at. */
export interface Sighting {
  label: string;
  selector: string;
  text: string;
  box: Box;
  styles: Record<string, string>;
  origins: Origin[];
}

/** A neighbouring frame: the parent, or a child by its handle. */
export type Crossing = "parent" | number;

export interface PromptPolicy {
  /** The debugger holds dialogs open, all but the one for printing. Without it they are answered in the page. */
  mode: "debugged" | "driven" | "idle";
  /** For the next confirms and prompts, in order. Later ones are dismissed. */
  acceptances?: DialogAnswer[];
}

export interface DialogRecord {
  type: Exclude<Prompt["type"], "open">;
  message: string;
  outcome: "accepted" | "dismissed" | "shown" | "closed";
  isPopups: boolean;
}

export interface PageApi {
  info(): PageInfo;
  hasRef(ref: string): boolean;
  countMatches(selector: string): number;
  query(search: Search, limit: number, budget: number): { lines: string[]; total: number; spent: number };
  inspect(locator: Locator, name: string | undefined, budget: number): { lines: string[]; cut: string[] };
  openView(request: ViewRequest): Position;
  readView(position: Position, budget: number, reserve: number, mustAdvance: boolean): Chunk;
  outlineAfter(position: Position, budget: number): string[];
  holds(condition: Condition): boolean;
  /** Resolves when the page changes, or after `ms`. */
  awaitChange(ms: number): Promise<void>;

  greetParent(nonce: string): void;
  handleOfGreeter(nonce: string): Promise<number | null>;
  frameAt(locator: Locator): { handle: number; point: Point } | null;
  boxesOutOfFrame(handle: number, boxes: Box[]): Box[];
  /** Brings a point of a child frame into the clear, and gives it in this frame's coordinates. */
  liftPoint(handle: number, point: Point): { point: Point; scrolled: boolean };
  frames(count: number): Promise<void>;

  reveal(locator: Locator): { name: string; box: Box };
  controlBoxes(area: Box | undefined): { ref: string; box: Box }[];
  secretBoxes(): Box[];
  frameBoxes(): Embed[];
  showCursor(point: Point, isPress: boolean): void;
  hideCursor(): void;

  /** Waits until the element can be acted on, and makes it the subject of the calls that follow. */
  aim(locator: Locator, purpose: Purpose, patienceMs: number): Promise<Aim>;
  /** From now on, input that does not reach the subject is stopped. In the frames around it, all input is. */
  guard(kind: "pointer" | "release" | "hover" | "keys" | "any-keys" | "none", holdsSubject?: boolean): void;
  receipt(): Receipt;
  focus(): void;
  /** Also sets the guard for the first keys. */
  prepareTyping(length: number, append: boolean): TypingPlan;
  nextBox(): Promise<void>;
  /** Of the subject, or of a field that was filled earlier in this action. */
  fieldState(ref?: string): Promise<FieldState>;
  leaveField(): void;
  /** Takes the focus from whatever has it, which commits a field that has been edited. */
  dropFocus(): void;
  /** Returns the value as the field writes it. */
  setValue(value: string): string;
  selectNative(wanted: string[]): string[];
  findOption(
    ownerRef: string,
    wanted: string,
    hasPressed: boolean,
  ): { ref?: string; label: string; selected: boolean; options: string[] };
  findRadio(wanted: string): string;
  fileInput(locator: Locator): { name: string; selector: string; multiple: boolean } | null;
  chooser(): { multiple: boolean } | null;
  /** Drops files on the subject. Returns `false` if it does not take drops. */
  dropFiles(files: UploadFile[]): boolean;
  giveFiles(files: UploadFile[], toChooser: boolean): void;
  scroll(locator: Locator | undefined, request: ScrollRequest): string;
  scrollPosition(): string;

  begin(): void;
  settle(capMs: number): Promise<Settled>;
  report(budget: number): Report;
  /** Follows the work that starts from now on, without a reading of the page to compare with. */
  follow(): void;
  /** With no policy, every dialog is left to the user. */
  handlePrompts(policy: PromptPolicy | undefined): void;
  awaitParsed(ms: number): Promise<boolean>;
  awaitLoad(capMs: number): Promise<Settled>;
  endLoad(): Aftermath;

  outlineAt(point: Point): { box: Box; label: string };
  sight(place: Point | Box, withRef: boolean): Sighting;
  identify(ref: string): { label: string; selector: string };
  trace(): Omit<Trace, "frames">;
  frameSelector(handle: number): string;

  takeLogs(): LogBatch;
  isLate(): boolean;
  transferSizes(): [url: string, bytes: number][];
  fetchSource(url: string): Promise<{ text: string; mapUrl: string | null } | null>;
  awaitScript(nonce: string, locator: Locator | undefined): Promise<ScriptEnding>;
  addScript(source: string): Promise<void>;
  /** Each finding is a heading and its elements. */
  audit(locator: Locator | undefined): Promise<{ findings: string[][]; vitals: Vital[] }>;

  syntheticPointer(point: Point, steps: PointerStep[]): void;
  /** `clipboard` is what a key that pastes has to paste. */
  syntheticKeys(strokes: Keystroke[], clipboard?: string): Promise<void>;
  takeCrossing(): Crossing | null;
  tabOn(step: number, origin: Crossing): void;
  syntheticText(text: string): Promise<void>;
}

export type PageMethod = keyof PageApi;

export type ToPage =
  | { type: "call"; id: number; method: PageMethod; args: unknown[]; nextRef: number; expiresAt: number }
  | { type: "woken"; id: number }
  | { type: "abort" };

export type FromPage =
  | { type: "hello"; origin: string; hasMainWorld: boolean }
  | { type: "answer"; id: number; value?: unknown; error?: FailureData; nextRef: number; secrets: string[] }
  | { type: "logs"; batch: LogBatch }
  | { type: "pause"; id: number; ms: number }
  /** Sent at once, because a page that navigates may be gone before it can be asked. */
  | { type: "arrived" }
  | { type: "dialog"; dialog: DialogRecord }
  | { type: "popup"; url: string };
