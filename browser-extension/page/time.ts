import { ask } from "./bridge";

let pauseElsewhere = (_ms: number): Promise<unknown> => Promise.resolve();

/** A hidden tab's timers are held to one a second, so it borrows the background's. */
export function borrowTimer(borrowed: (ms: number) => Promise<unknown>): void {
  pauseElsewhere = borrowed;
}

export function pause(ms: number): Promise<unknown> {
  return document.hidden ? pauseElsewhere(ms) : new Promise((resolve) => setTimeout(resolve, ms));
}

/** Resolves after the tasks that are already queued. */
export function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.addEventListener("message", () => resolve(port1.close()));
    port1.start();
    port2.postMessage(0);
  });
}

/** Resolves after the next frame. A hidden tab or an off-screen frame gets none, hence the limit. */
export async function nextFrame(hiddenMs = 4): Promise<void> {
  await Promise.race([
    new Promise((resolve) => requestAnimationFrame(resolve)),
    pause(document.hidden ? hiddenMs : 50),
  ]);
  if (document.hidden) ask("pending", true);
  await nextTask();
}
