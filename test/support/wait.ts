import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/** Waits for something that happens outside any call, such as a process starting. */
export async function eventually<T>(what: string, check: () => T | Promise<T>, ms = 15_000): Promise<NonNullable<T>> {
  for (const end = Date.now() + ms; ; await sleep(25)) {
    const value = await check();
    if (value) return value;
    if (Date.now() > end) throw new Error(`Gave up waiting until ${what}.`);
  }
}
