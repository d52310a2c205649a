import { commandParams, isMethod, type Method, type Params } from "../../src/protocol/commands";
import { debugParams } from "../../src/protocol/debug-commands";
import { Failure } from "../../src/protocol/failure";
import type { Agent, FrameOf, Outcome, Reply } from "../../src/protocol/frames";
import { unlessAborted, within } from "../../src/protocol/timing";
import { quote } from "../../src/protocol/wording";
import { maskAll } from "../../src/protocol/secrets";
import { Call } from "./call";
import { batch } from "./commands/batch";
import { handlers } from "./commands/index";
import { groups } from "./groups";
import { recent } from "./recent";
import { restoreGroups } from "./restore";
import { type Run, Runs } from "./runs";
import { allowsDebug, saveSettings, settings } from "./settings";

/** A command's own handler gets this long after the deadline to say how far it got. */
const WIND_DOWN_MS = 200;

export const runs = new Runs();

function dispatch<M extends Method>(method: M, params: Params<M>, call: Call): Promise<Reply> {
  const all: { [K in Method]: (params: Params<K>, call: Call) => Promise<Reply> } = {
    ...handlers,
    batch: (steps) => batch(steps, call, perform),
  };
  return all[method](params, call);
}

export async function perform(method: string, params: unknown, call: Call): Promise<Reply> {
  if (method in debugParams && !allowsDebug())
    throw new Failure(
      "toolset_off",
      "the user has not allowed the debug tools in this browser; they can, in the Tabwire dashboard. A private browser (tabwire mcp --launch) always allows them",
    );
  const parsed = isMethod(method) ? commandParams[method].safeParse(params) : undefined;
  if (isMethod(method) && parsed?.success) return dispatch(method, parsed.data, call);
  throw new Failure("unsupported", `the browser extension does not understand this ${quote(method)} call; update it`);
}

function secretsOf(call: Call): string[] {
  const own = groups.ownership
    .ownedBy(call.agent)
    .flatMap(({ tabIds }) => tabIds.flatMap((tabId) => groups.tab(tabId) ?? []));
  return [...new Set([...call.touched, ...own])].flatMap((tab) => [...tab.secrets]);
}

async function run(call: Call, { method, params }: FrameOf<"command">): Promise<Outcome> {
  const masked = <T>(value: T): T => (call.revealsSecrets ? value : maskAll(value, secretsOf(call)));
  const giveUp = new AbortController();
  call.signal.addEventListener("abort", () => setTimeout(() => giveUp.abort(call.signal.reason), WIND_DOWN_MS));
  try {
    if (settings.stopped) throw stopped();
    await restoreGroups();
    const { text, images, place, data } = await unlessAborted(giveUp.signal, perform(method, params, call));
    return { reply: { ...masked({ text, place, data }), images } };
  } catch (error) {
    const { code, message } = Failure.from(error);
    return { error: { code, message: masked(message) } };
  } finally {
    call.end();
    await groups.commit();
  }
}

/** Puts the outcome of calls that were lost with their host in front of the agent's next reply. */
async function withOrphans(orphans: Run[], outcome: Outcome): Promise<Outcome> {
  if (orphans.length === 0) return outcome;
  const accounts = orphans.map(async ({ method, outcome: ending }) => {
    const ended = await within(WIND_DOWN_MS, ending);
    const account = !ended
      ? "is still running"
      : "error" in ended
        ? `failed: ${ended.error.code}: ${ended.error.message}`
        : `did run:\n${ended.reply.text}`;
    return `Your earlier browser_${method} call lost its connection. It ${account}`;
  });
  const lead = `${(await Promise.all(accounts)).join("\n")}\nThis call:`;
  if ("error" in outcome) return { error: { ...outcome.error, message: `${lead} ${outcome.error.message}` } };
  return { reply: { ...outcome.reply, text: `${lead}\n${outcome.reply.text}` } };
}

function stopped(): Failure {
  return new Failure(
    "stopped",
    "the user has stopped all agents. Do not go on until they resume, in the Tabwire popup or in VS Code",
  );
}

/** The user's brake: it cancels what is running, lets go of every tab, and holds until they resume. */
export async function setStopped(isStopped: boolean): Promise<void> {
  const saving = saveSettings({ stopped: isStopped });
  if (isStopped) {
    runs.cancelAll(stopped());
    for (const group of groups.ownership.groups) groups.detach(group, stopped());
  }
  await saving;
}

/** Runs a command once, however often it is sent. */
export async function execute(frame: FrameOf<"command">, agent: Agent): Promise<Outcome> {
  const { id, method, firstSentAt, deadline } = frame;
  const known = runs.reclaim(agent.id, id);
  if (known) return known.outcome;
  const receivedAt = Date.now();
  if (firstSentAt !== undefined && runs.mayHaveForgotten(firstSentAt)) {
    const message =
      "the browser extension restarted during the call, which may or may not have run; look at the page before repeating it";
    return { error: { code: "outcome_unknown", message } };
  }
  if (receivedAt >= deadline)
    return { error: { code: "timeout", message: "the call reached the browser too late, and was not run" } };

  const stopper = new AbortController();
  const call = new Call(agent, stopper.signal, frame);
  const timer = setTimeout(() => stopper.abort(call.timedOut()), deadline - receivedAt);
  const outcome = run(call, frame)
    .then((own) => withOrphans(runs.takeOrphans(agent.id, receivedAt), own))
    .finally(() => clearTimeout(timer));
  recent.follow(agent, method, outcome);
  runs.add(id, {
    agent,
    method,
    receivedAt,
    outcome,
    cancel: (reason = new Failure("cancelled", "the call was cancelled")) => stopper.abort(reason),
  });
  return outcome;
}
