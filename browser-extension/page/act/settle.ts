import { quote } from "../../../src/protocol/wording";
import { type Job, STREAM } from "../../shared/main-world";
import type { Settled } from "../../shared/page-api";
import { ask } from "../bridge";
import { contains, pageRoot } from "../dom";
import { nextFrame, nextTask, pause } from "../time";
import { skipAnimations } from "./animations";
import { changesBetween } from "./diff";
import { subject } from "./subject";
import { type Watch, watched } from "./watch";

/** Timers up to the first length are debounces. Up to the second they are awaited only if the page has yet to answer. */
const SHORT_TIMER_MS = 500;
const SHORT_TIMER_ON_LOAD_MS = 100;
const LONG_TIMER_MS = 1600;
/** Code that has run this often in one action is a ticker or a poll. */
const TICKER_RUNS = 3;
const ANIMATION_MS = 1000;
const LOAD_REQUEST_MS = 1000;
const POLL_MS = 20;

const BUSY_MARK =
  "[aria-busy=true],[role=progressbar]:not([aria-valuenow]),progress:not([value]),[class*=spinner i],[class*=skeleton i],[class*=loading i]:not(body,html,img)";
const BUSY_WORDS = /^\W*(?:(?:status|alert|button) ")?(?:\p{L}+ing\b[^\n]{0,40}(?:…|\.\.\.)|loading\b|please wait)/iu;
const REVEALING =
  /opacity|transform|translate|scale|visibility|display|height|width|top|left|right|bottom|inset|clip|grid|margin/i;

function showsBusyMark(): boolean {
  return [...document.querySelectorAll(BUSY_MARK)]
    .slice(0, 20)
    .some((mark) => mark.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
}

/** Whether the page has shown nothing yet, or only that it is working. */
function isUnanswered(watch: Watch): boolean {
  if (showsBusyMark()) return true;
  if (watch.isLoad) {
    const root = pageRoot();
    const text =
      root.getElementsByTagName("*").length < 500 && root instanceof HTMLElement ? root.innerText : undefined;
    return text !== undefined && (text.trim().length < 20 || text.split("\n").some((line) => BUSY_WORDS.test(line)));
  }
  const changes = changesBetween(watch.before, watch.after());
  const isOwn = (anchor: Element): boolean =>
    anchor === subject.element &&
    (anchor.matches("input,textarea,:disabled") || anchor.hasAttribute("contenteditable"));
  return (
    changes.every(({ line }) => isOwn(line.anchor)) ||
    changes.some(({ mark, line }) => mark !== "-" && BUSY_WORDS.test(line.text))
  );
}

/** Whether a page whose first work went unseen shows nothing so far, or only that it is working. */
function seemsToBeLoading(watch: Watch): boolean {
  if (!watch.isLoad || ask("isLate") !== true) return false;
  const root = pageRoot();
  const text = root instanceof HTMLElement ? root.innerText.trim() : "";
  const isEmpty = text === "" && !root.querySelector("input,textarea,select,button,canvas,svg,video,iframe");
  return isEmpty || showsBusyMark() || BUSY_WORDS.test(text.slice(text.lastIndexOf("\n") + 1));
}

/** Ripples and colour fades change nothing that a reply would show. */
function revealsSomething(animation: Animation): boolean {
  const { effect } = animation;
  const target = effect instanceof KeyframeEffect ? effect.target : null;
  if (!(effect instanceof KeyframeEffect) || !target || animation.playState !== "running") return false;
  const isOwnFeedback =
    subject.element !== undefined && contains(subject.element, target) && animation instanceof CSSTransition;
  const keys = effect.getKeyframes().flatMap((frame) => Object.keys(frame));
  const isRevealing = isOwnFeedback
    ? keys.includes("opacity") || keys.includes("visibility")
    : keys.some((key) => REVEALING.test(key) && !/color/i.test(key));
  const hasContent = target.textContent.trim() !== "" || target.querySelector("input,button,slot,img") !== null;
  return (
    isRevealing && !effect.pseudoElement && hasContent && Number(effect.getComputedTiming().endTime) <= ANIMATION_MS
  );
}

function isAnimating(watch: Watch): boolean {
  const running = watch.isLoad ? [] : watch.newAnimations().filter(revealsSomething);
  if (document.hidden) skipAnimations(running);
  return running.length > 0;
}

class Patience {
  private readonly startedAt = performance.now();
  private answer: { mutations: number; isUnanswered: boolean } | undefined;
  /** When something other than an animation was last awaited. */
  private workedAt = this.startedAt;

  constructor(private readonly watch: Watch) {}

  get elapsed(): number {
    return performance.now() - this.startedAt;
  }

  awaits(job: Job): boolean {
    const isAwaited = this.judge(job);
    if (isAwaited && (job.kind === "request" || job.kind === "timer")) this.workedAt = performance.now();
    return isAwaited;
  }

  private judge({ kind, delay, repeats, label, isOld }: Job): boolean {
    const { watch } = this;
    const now = performance.now();
    if (kind === "frame") {
      const mayLast = !watch.isLoad && now - this.workedAt < ANIMATION_MS;
      return repeats < TICKER_RUNS || (mayLast && (now - watch.mutatedAt < 60 || this.isUnanswered()));
    }
    if (kind === "message") return delay === 0 ? repeats < 500 : now - this.workedAt < delay;
    // Once a page shows something, a request to another site is nearly always analytics, and a slow one a long poll.
    const isBackground = watch.isLoad && (label.includes("://") || this.elapsed > LOAD_REQUEST_MS);
    if (kind === "request")
      return (!isBackground && (label === STREAM || repeats < TICKER_RUNS)) || this.isUnanswered();
    const isShort =
      delay <= (watch.isLoad ? SHORT_TIMER_ON_LOAD_MS : SHORT_TIMER_MS) && repeats < (watch.isLoad ? 1 : TICKER_RUNS);
    if (isOld) return isShort && repeats === 0;
    return isShort || (delay <= LONG_TIMER_MS && this.isUnanswered());
  }

  private isUnanswered(): boolean {
    const { mutations } = this.watch;
    if (this.answer?.mutations !== mutations) this.answer = { mutations, isUnanswered: isUnanswered(this.watch) };
    return this.answer.isUnanswered;
  }
}

function describePending(jobs: Job[], isLoad: boolean): string[] {
  const labels = jobs.flatMap(({ kind, label, delay, repeats, isOld }) => {
    if (kind === "request") return label === STREAM ? STREAM : quote(String(label), 120);
    return kind !== "timer" || isLoad || isOld ? [] : repeats > 0 ? "a repeating timer" : `a ${Number(delay)} ms timer`;
  });
  return [...new Set(labels)].slice(0, 4);
}

const LATE_MARKUP = "iframe,[onscroll],[onclose],[ontoggle],[onmessage],[onselect]";

/** A frame is waited out unless the page has answered already, and has no way of answering later. */
function needsGrace(watch: Watch): boolean {
  const hasAnswered = watch.mutations > 0 || watch.isEdited;
  if (watch.isLoad || !hasAnswered || watch.submission?.defaultPrevented === false || window !== top) return true;
  // A sandboxed page announces no navigation.
  if (watch.isShifting || !window.navigation?.currentEntry) return true;
  return ask("reactsLate") !== false || document.querySelector(LATE_MARKUP) !== null;
}

/** Waits for the work that descends from the action, and then for a frame in which observers may start more. */
export async function settle(capMs: number): Promise<Settled> {
  const watch = watched.current;
  if (!watch) return { pending: [] };
  const patience = new Patience(watch);
  let hadGrace = false;
  for (;;) {
    if (watch.leavingFor !== undefined) return { pending: [], leavingFor: watch.leavingFor };
    const jobs = ask("pending", document.hidden) ?? [];
    const isWorking =
      jobs.filter((job) => patience.awaits(job)).length > 0 ||
      isAnimating(watch) ||
      (!watch.isLoad && watch.glide.isMoving) ||
      (patience.elapsed < LONG_TIMER_MS && seemsToBeLoading(watch));
    if ((!isWorking && (hadGrace || !needsGrace(watch))) || patience.elapsed > capMs || watch.isStopped)
      return { pending: describePending(jobs, watch.isLoad) };
    hadGrace = !isWorking;
    if (hadGrace) await nextFrame();
    else {
      await Promise.race([watch.changes.next(), pause(document.hidden ? 8 : POLL_MS)]);
      await nextTask();
    }
  }
}
