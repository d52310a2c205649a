import { type Job, PROGRESS } from "../../shared/main-world";
import { listen } from "./patch";

/**
 * Which action the running code descends from. While an action is live, everything does unless it was entered through
 * a callback of earlier work. The page's load is the first action.
 */
export type Cause = number;
const NONE: Cause = 0;
let live: Cause = 1;
let latest: Cause = 1;
let running: Cause = 1;
let startedAt = 0;

export interface FollowedJob extends Job {
  signature: string;
  /** Runs the job now if it is due. */
  hurry?(): void;
}
export const jobs = new Map<unknown, FollowedJob>();
const repeats = new Map<string, number>();

// An earlier cause must hold through the microtasks after its callback, so a task ends it rather than a `finally`.
const resets = new MessageChannel();
const postReset = resets.port2.postMessage.bind(resets.port2);
let isResetPosted = false;
listen(resets.port1, "message", () => {
  isResetPosted = false;
  running = live;
});
resets.port1.start();

for (const type of [
  "pointermove",
  "pointerdown",
  "pointerup",
  "click",
  "keydown",
  "keyup",
  "beforeinput",
  "input",
  "change",
  "drop",
]) {
  listen(window, type, (event) => {
    if (!event.isTrusted) return;
    running = live;
    repeats.clear();
  });
}

export function claim(): void {
  running = live;
}

export function currentCause(): Cause {
  return running;
}

export function isLive(cause: Cause = running): boolean {
  return cause === live && live !== NONE;
}

export function actionStartedAt(): number {
  return startedAt;
}

export function isActing(): boolean {
  return live > 1;
}

export function enter(cause: Cause): void {
  running = cause;
  if (live === NONE || cause === live || isResetPosted) return;
  isResetPosted = true;
  postReset(0);
}

/** Follows a job if the running code descends from the live action. `signature` tells a loop from a sequence. */
export function follow(key: unknown, job: Omit<FollowedJob, "repeats" | "signature">, signature: string): void {
  if (isLive()) jobs.set(key, { ...job, signature, repeats: repeats.get(signature) ?? 0 });
}

/** Only a job that ran counts as a repeat: a debounce sets the same timer again and again, and runs it once. */
export function countRun(key: unknown): void {
  const job = jobs.get(key);
  if (repeats.size > 1000) repeats.clear();
  if (job) repeats.set(job.signature, ++job.repeats);
}

export function finish(key: unknown): void {
  if (jobs.delete(key)) dispatchEvent(new Event(PROGRESS));
}

export function setLive(isOn: boolean): void {
  running = live = isOn ? ++latest : NONE;
  startedAt = performance.now();
  jobs.clear();
  repeats.clear();
}
