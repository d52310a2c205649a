import type { Params } from "../../../../src/protocol/commands";
import { Failure } from "../../../../src/protocol/failure";
import type { Reply } from "../../../../src/protocol/frames";
import { randomHex } from "../../../../src/protocol/keys";
import { within } from "../../../../src/protocol/timing";
import { joinLines, quote } from "../../../../src/protocol/wording";
import { RUN, type ScriptEnding } from "../../../shared/main-world";
import type { Task } from "../../task";
import { act } from "../action";
import { find, type Found, hasTarget } from "../find";
import { boundedContent } from "../listing";
import { WAIT_MS, waitUntil } from "../waiting";

const MARGIN_MS = 500;

async function scopeOf(task: Task, params: Params<"eval">): Promise<Partial<Found> & Pick<Found, "frame">> {
  return hasTarget(params) ? find(task, params) : { frame: await task.top() };
}

async function run(
  task: Task,
  { frame, locator }: Awaited<ReturnType<typeof scopeOf>>,
  body: string,
): Promise<ScriptEnding> {
  const nonce = randomHex(16);
  const ending = task.ask(frame, "awaitScript", nonce, locator);
  // Calls to a frame keep their order, so this answer shows that it is ready, unless the other has failed by then.
  await Promise.race([ending, task.ask(frame, "frames", 0)]);
  const source = `dispatchEvent(new CustomEvent("${RUN}", { detail: { nonce: "${nonce}", async code(element) {${body}\n} } }))`;
  await task.drive((driver) => driver.runScript(frame, source));
  const ended = await within(task.remainingMs - MARGIN_MS, ending);
  if (ended) return ended;
  throw new Failure(
    "timeout",
    "the code has not finished, and may still be running; it may await something that never comes",
  );
}

function dataOf({ json }: ScriptEnding): unknown {
  return json === undefined ? undefined : JSON.parse(json);
}

export async function evaluate(task: Task, params: Params<"eval">): Promise<Reply> {
  const { code, until, maxTokens } = params;
  let data: unknown;
  const text = await act(task, undefined, async (action) => {
    const scope = await scopeOf(task, params);
    action.watch(scope.frame);
    action.isTerse = true;
    if (code !== undefined) {
      action.sending = "ran the code";
      const ending = await run(task, scope, code);
      action.sending = undefined;
      const result = boundedContent(String(ending.text), maxTokens);
      if (ending.threw)
        throw new Failure("script_error", joinLines("the code threw; what it did before that stands", result));
      action.done.push(result);
      data = dataOf(ending);
    }
    if (until === undefined) return;
    let last: ScriptEnding | undefined;
    const startedAt = Date.now();
    const holds = async (): Promise<boolean> =>
      (last = await run(task, await scopeOf(task, params), until)).isTruthy === true;
    if (!(await waitUntil(task, holds, WAIT_MS)) || !last) {
      const outcome = `${last?.threw ? "threw" : "was"} ${quote(String(last?.text), 300)}`;
      throw new Failure("timeout", `until did not come true in ${Date.now() - startedAt} ms; it last ${outcome}`);
    }
    action.done.push(
      joinLines(
        `until came true after ${Date.now() - startedAt} ms`,
        last.text !== "true" && boundedContent(String(last.text), maxTokens),
      ),
    );
    if (code === undefined) data = dataOf(last);
  });
  return { text, data };
}
