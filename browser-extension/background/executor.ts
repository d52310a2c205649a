import { commandParams, isMethod, type Method, type Params } from "../../src/protocol/commands";
import { Failure } from "../../src/protocol/failure";
import type { Agent, FrameOf, Outcome, Reply } from "../../src/protocol/frames";
import { unlessAborted } from "../../src/protocol/timing";
import { quote } from "../../src/protocol/wording";
import { maskUrls, maskValues } from "../shared/secrets";
import { Call } from "./call";
import { batch } from "./commands/batch";
import { handlers } from "./commands/index";
import { groups } from "./groups";

/** Results wait this long for a resend, within a total size that a few screenshots cannot blow up. */
const KEEP_MS = 15_000;
const KEEP_CHARACTERS = 32_000_000;
/** A command's own handler gets this long after the deadline to say how far it got. */
const WIND_DOWN_MS = 200;

interface Run {
  outcome: Promise<Outcome>;
  cancel(): void;
}

const runs = new Map<string, Run>();
const kept = new Map<string, { size: number; until: number; sentAt: number }>();
let keptSize = 0;
/** Any command first sent before this may have run without being remembered. */
let forgottenBefore = Date.now();

function dispatch<M extends Method>(method: M, params: Params<M>, call: Call): Promise<Reply> {
  const all: { [K in Method]: (params: Params<K>, call: Call) => Promise<Reply> } = {
    ...handlers,
    batch: (steps) => batch(steps, call, perform),
  };
  return all[method](params, call);
}

export async function perform(method: string, params: unknown, call: Call): Promise<Reply> {
  const parsed = isMethod(method) ? commandParams[method].safeParse(params) : undefined;
  if (isMethod(method) && parsed?.success) return dispatch(method, parsed.data, call);
  throw new Failure("unsupported", `the browser extension does not understand this ${quote(method)} call; update it`);
}

async function run(call: Call, { method, params }: FrameOf<"command">): Promise<Outcome> {
  const masked = (text: string): string => {
    const secrets = [...call.held.keys()].flatMap((tab) => [...tab.secrets]);
    return maskUrls(maskValues(text, secrets));
  };
  const giveUp = new AbortController();
  call.signal.addEventListener("abort", () => setTimeout(() => giveUp.abort(call.signal.reason), WIND_DOWN_MS));
  try {
    const reply = await unlessAborted(giveUp.signal, perform(method, params, call));
    return { reply: { ...reply, text: masked(reply.text) } };
  } catch (error) {
    const { code, message } = Failure.from(error);
    return { error: { code, message: masked(message) } };
  } finally {
    call.end();
    await groups.commit();
  }
}

function keep(key: string, outcome: Outcome, sentAt: number): void {
  const size =
    "reply" in outcome
      ? outcome.reply.text.length + (outcome.reply.images ?? []).reduce((sum, { base64 }) => sum + base64.length, 0)
      : 0;
  kept.set(key, { size, until: Date.now() + KEEP_MS, sentAt });
  keptSize += size;
  for (const [oldKey, old] of kept) {
    if (oldKey === key || (old.until > Date.now() && keptSize <= KEEP_CHARACTERS)) break;
    kept.delete(oldKey);
    runs.delete(oldKey);
    keptSize -= old.size;
    forgottenBefore = Math.max(forgottenBefore, old.sentAt + 1);
  }
}

/** Runs a command once, however often it is sent. */
export async function execute(frame: FrameOf<"command">, agent: Agent): Promise<Outcome> {
  const key = `${agent.id} ${frame.id}`;
  const known = runs.get(key);
  if (known) return known.outcome;
  const now = Date.now();
  if (frame.firstSentAt !== undefined && frame.firstSentAt < forgottenBefore) {
    const message =
      "the browser extension restarted during the call, which may or may not have run; look at the page before repeating it";
    return { error: { code: "outcome_unknown", message } };
  }
  if (now >= frame.deadline)
    return { error: { code: "timeout", message: "the call reached the browser too late, and was not run" } };

  const stopper = new AbortController();
  const late = new Failure(
    "timeout",
    "the page did not respond in time. It may be busy; try browser_snapshot or browser_reload",
  );
  const timer = setTimeout(() => stopper.abort(late), frame.deadline - now);
  const outcome = run(new Call(agent, stopper.signal, frame.deadline), frame);
  runs.set(key, { outcome, cancel: () => stopper.abort(new Failure("cancelled", "the call was cancelled")) });
  const result = await outcome;
  clearTimeout(timer);
  keep(key, result, now);
  return result;
}

export function cancel(agentId: string, id: string): void {
  runs.get(`${agentId} ${id}`)?.cancel();
}
