export function sleep(ms: number): Promise<undefined> {
  return new Promise((resolve) => setTimeout(() => resolve(undefined), ms));
}

/** The work's result, or nothing if it takes longer than `ms`. */
export async function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const { promise: late, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => resolve(undefined), ms);
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Stops waiting for `work`, with the signal's reason, once the signal aborts. */
export function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Wakes waiters whenever some state has changed, so that they need not poll it. */
export class Changes {
  private readonly waiters = new Set<() => void>();

  notify(): void {
    for (const waiter of this.waiters) waiter();
  }

  next(): Promise<void> {
    return new Promise((resolve) => {
      const waiter = (): void => resolve(void this.waiters.delete(waiter));
      this.waiters.add(waiter);
    });
  }

  /** The first truthy value of `check`, or nothing after `ms`. */
  async until<T>(check: () => T | false | undefined, ms: number, signal?: AbortSignal): Promise<T | undefined> {
    const now = check();
    if (now) return now;
    const { promise: found, resolve } = Promise.withResolvers<T | undefined>();
    const timer = setTimeout(() => resolve(undefined), ms);
    const waiter = (): void => {
      const value = check();
      if (value) resolve(value);
    };
    this.waiters.add(waiter);
    try {
      return await (signal ? unlessAborted(signal, found) : found);
    } finally {
      clearTimeout(timer);
      this.waiters.delete(waiter);
    }
  }
}
