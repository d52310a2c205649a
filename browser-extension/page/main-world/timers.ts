import { actionStartedAt, countRun, currentCause, enter, finish, follow, isActing, isLive, jobs } from "./causes";
import { patch, patchSetter } from "./patch";

const FRAME_MS = 16;
/** Nothing waits for a longer timer, nor mentions it. */
const LONGEST_MS = 2000;
/** A timer that repeats at least this far apart may be a clock or a poll. */
const TICK_MS = 50;

let lastRunAt = -Infinity;

export function isAnimating(): boolean {
  return performance.now() - lastRunAt < 60;
}

const ticks = new Map<string, number>();

function signatureOf(callback: unknown, delay: number): string {
  return delay + Function.prototype.toString.call(callback).slice(0, 200);
}

function noteTick(signature: string): void {
  if (ticks.size > 200) ticks.clear();
  ticks.set(signature, lastRunAt);
}

function isTicking(signature: string, delay: number): boolean {
  return delay >= TICK_MS && (ticks.get(signature) ?? -Infinity) > actionStartedAt() - 2 * delay;
}

type Scheduler = "setTimeout" | "setInterval" | "requestAnimationFrame" | "requestIdleCallback";
type Canceller = "clearTimeout" | "clearInterval" | "cancelAnimationFrame" | "cancelIdleCallback";

/** `pool` names the set of ids that a scheduler draws from: timeouts and intervals share one. */
function followScheduler(scheduler: Scheduler, canceller: Canceller, pool: string): void {
  const cancel: unknown = window[canceller];
  const isTimer = pool === "timer";
  const isInterval = scheduler === "setInterval";

  patch(window, scheduler, (proceed, args) => {
    const [callback, timeout, ...rest] = args;
    if (typeof callback !== "function") return proceed(...args);
    const cause = currentCause();
    const delay = isTimer ? Number(timeout) || 0 : FRAME_MS;
    const isFollowed = isLive() && delay <= LONGEST_MS;
    const mayTick = delay >= TICK_MS && delay <= LONGEST_MS;
    let dueAt = isFollowed ? performance.now() + delay : 0;

    function run(this: unknown, ...given: unknown[]): void {
      lastRunAt = performance.now();
      dueAt = lastRunAt + delay;
      enter(cause);
      if (isFollowed) countRun(pool + String(id));
      if (mayTick && !(isActing() && isLive())) noteTick(signatureOf(callback, delay));
      try {
        if (typeof callback === "function") Reflect.apply(callback, this, given);
      } finally {
        if (isFollowed && !isInterval) finish(pool + String(id));
      }
    }

    const id = proceed(run, ...args.slice(1));
    if (isFollowed) {
      const signature = signatureOf(callback, delay);
      const hurry = (): void => {
        if (performance.now() < dueAt || scheduler === "requestIdleCallback") return;
        if (!isInterval && typeof cancel === "function") Reflect.apply(cancel, window, [id]);
        try {
          run.apply(window, isTimer ? rest : [performance.now()]);
        } catch (error) {
          reportError(error);
        }
      };
      // An interval this short drives an animation.
      const kind = isTimer && !(isInterval && delay <= 2 * FRAME_MS) ? "timer" : "frame";
      follow(
        pool + String(id),
        { kind, delay, label: "", hurry, isOld: isActing() && isTicking(signature, delay) },
        signature,
      );
    }
    return id;
  });

  patch(window, canceller, (proceed, args) => {
    if (jobs.size > 0) finish(pool + String(args[0]));
    return proceed(...args);
  });
}

/** Frameworks schedule renders by posting to themselves. The handler inherits the cause of the latest post. */
function followMessagePorts(): void {
  let cause = currentCause();
  patch(MessagePort.prototype, "postMessage", (proceed, args) => {
    if (isLive() || !jobs.has(MessagePort)) cause = currentCause();
    follow(MessagePort, { kind: "message", delay: 0, label: "" }, "port");
    return proceed(...args);
  });
  patchSetter(MessagePort.prototype, "onmessage", (_, handler) =>
    typeof handler !== "function"
      ? handler
      : new Proxy(handler, {
          apply(target, self, args): unknown {
            enter(cause);
            countRun(MessagePort);
            finish(MessagePort);
            return Reflect.apply(target, self, args);
          },
        }),
  );
}

export function followTimers(): void {
  followScheduler("setTimeout", "clearTimeout", "timer");
  followScheduler("setInterval", "clearInterval", "timer");
  followScheduler("requestAnimationFrame", "cancelAnimationFrame", "frame");
  followScheduler("requestIdleCallback", "cancelIdleCallback", "idle");
  followMessagePorts();
}
