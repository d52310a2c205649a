import { actionStartedAt, countRun, currentCause, enter, finish, follow, isActing, isLive, jobs } from "./causes";
import { patch, patchSetter } from "./patch";

const FRAME_MS = 16;
/** Nothing waits for a longer timer, nor mentions it. */
const LONGEST_MS = 2000;

let lastRunAt = -Infinity;

export function isAnimating(): boolean {
  return performance.now() - lastRunAt < 60;
}

const ticks = new Map<string, number>();

function noteTick(signature: string): void {
  if (ticks.size > 200) ticks.clear();
  ticks.set(signature, lastRunAt);
}

function isTicking(signature: string, delay: number): boolean {
  return delay >= 50 && (ticks.get(signature) ?? -Infinity) > actionStartedAt() - 2 * delay;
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
    const signature = delay <= LONGEST_MS ? delay + Function.prototype.toString.call(callback).slice(0, 200) : "";
    let dueAt = performance.now() + delay;

    function run(this: unknown, ...given: unknown[]): void {
      lastRunAt = performance.now();
      dueAt = lastRunAt + delay;
      enter(cause);
      countRun(key);
      if (isTimer && !(isActing() && isLive())) noteTick(signature);
      try {
        if (typeof callback === "function") Reflect.apply(callback, this, given);
      } finally {
        if (!isInterval) finish(key);
      }
    }

    const id = proceed(run, ...args.slice(1));
    const key = pool + String(id);
    if (isLive() && delay <= LONGEST_MS) {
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
      follow(key, { kind, delay, label: "", hurry, isOld: isActing() && isTicking(signature, delay) }, signature);
    }
    return id;
  });

  patch(window, canceller, (proceed, args) => {
    finish(pool + String(args[0]));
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
