import type { Params } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import { maskAll, maskUrls } from "../../../src/protocol/secrets";
import { matchesUrl } from "../../../src/protocol/urls";
import { clip, quote } from "../../../src/protocol/wording";
import type { Condition } from "../../shared/page-api";
import { missingRef, wasIssued } from "../../shared/refs";
import { PageGone } from "../page-frame";
import type { Task } from "../task";

export const WAIT_MS = 10_000;
const POLL_MS = 100;

async function holdsAnywhere(task: Task, condition: Condition): Promise<boolean> {
  const answers = await Promise.all((await task.frames()).map((frame) => task.peek(frame, "holds", condition)));
  return answers.includes(true);
}

/** Checks again whenever the page changes, and goes on across navigations. */
export async function waitUntil(task: Task, check: () => Promise<boolean>, ms: number): Promise<boolean> {
  for (const end = Date.now() + Math.min(ms, task.remainingMs - 300); ;) {
    try {
      const startedAt = Date.now();
      if (await check()) return true;
      if (Date.now() >= end) return false;
      // On a large or restless page, looking must not take all of its time.
      await task.sleep(Math.min(2 * (Date.now() - startedAt), end - Date.now()));
      await task.ask(await task.top(), "awaitChange", Math.min(POLL_MS, end - Date.now()));
    } catch (error) {
      if (!(error instanceof PageGone) || Date.now() >= end) throw error;
      await task.sleep(10);
    }
  }
}

export async function waitForText(task: Task, text: string): Promise<boolean> {
  const isSeen = await waitUntil(task, () => holdsAnywhere(task, { text, state: "visible" }), WAIT_MS);
  if (isSeen) task.gestures.push({ do: "see", text });
  return isSeen;
}

export async function wait(
  task: Task,
  { ms, text, url, ref, selector, state = "visible" }: Params<"wait">,
): Promise<string> {
  const subject = [ref, selector && quote(selector), text && `the text ${quote(text)}`].filter(Boolean).join(" with ");
  if (!subject && url === undefined) {
    if (ms === undefined) throw new Failure("invalid_input", "say what to wait for: text, ref, selector, url or ms");
    await task.sleep(ms);
    return `waited ${ms} ms`;
  }
  const { nextRef } = task.tab.group;
  if (ref !== undefined && !wasIssued(ref, nextRef)) throw missingRef(ref, nextRef);
  const opposite = state === "hidden" ? "visible" : state === "detached" ? "attached" : undefined;
  const condition = {
    ref,
    selector,
    text,
    state: state === "hidden" || state === "detached" ? (opposite ?? "visible") : state,
  };
  const check = async (): Promise<boolean> =>
    (url === undefined || matchesUrl(maskAll(task.tab.url ?? "", task.tab.secrets), maskUrls(url))) &&
    (!subject || (await holdsAnywhere(task, condition)) === !opposite);
  const startedAt = Date.now();
  const isMet = await waitUntil(task, check, ms ?? WAIT_MS);
  // The user may have taken the tab elsewhere meanwhile.
  await task.checkSite();
  if (isMet && text !== undefined && state === "visible") task.gestures.push({ do: "see", text });
  const elapsed = Date.now() - startedAt;
  const here = url === undefined ? "" : `the URL is ${clip(task.tab.url ?? "", 200)}`;
  if (isMet) return `${[subject && `${subject} is ${state}`, here].filter(Boolean).join(" and ")}, after ${elapsed} ms`;
  const missing = subject ? `${subject} did not become ${state}` : `the URL did not come to hold ${quote(url ?? "")}`;
  throw new Failure(
    "timeout",
    `${missing} in ${elapsed} ms${here && `; ${here}`}. Take a browser_snapshot, or wait again with a larger ms`,
  );
}
