import browser from "webextension-polyfill";
import type { Params } from "../../../src/protocol/commands";
import { Failure, messageOf } from "../../../src/protocol/failure";
import type { Reply } from "../../../src/protocol/frames";
import { limits } from "../../../src/protocol/limits";
import { unlessAborted, within } from "../../../src/protocol/timing";
import { joinLines, pageContent, quote } from "../../../src/protocol/wording";
import type { Ask, FromSurface, Place } from "../../shared/asking";
import type { Box } from "../../shared/input";
import type { Sighting } from "../../shared/page-api";
import type { Call } from "../call";
import { TOP } from "../journeys";
import { inquiries, Inquiry, type Unanswered } from "../human/inquiries";
import { outliner, photograph, sideTask, sightAt } from "../human/looking";
import { settings } from "../settings";
import type { Tab } from "../tab";
import type { Task } from "../task";
import { bringForward } from "../windows";
import { controlsOf } from "./screenshot";

/** An agent's question, which outlives the call that asked it until one has heard the answer. */
interface Asked {
  inquiry: Inquiry;
  reply: Promise<Reply>;
  expiresAt: number;
  resumableUntil: number;
  url: string | undefined;
}

const MOST_CONTROLS = 30;
const RESUME_MS = 60_000;

const asked = new WeakMap<Tab, Asked>();

const ENDINGS: Record<Unanswered, string> = {
  skipped: "the user skipped the question",
  timeout: "the question timed out with no answer, and was taken down",
  navigated: "the page navigated or closed, which took the question down unanswered",
  cancelled: "the question was taken down unanswered",
};

function whereIs({ x, y, width, height }: Box): string {
  return `x ${Math.round(x)}, y ${Math.round(y)}, ${Math.round(width)}×${Math.round(height)}`;
}

type Pointed = Pick<Sighting, "label" | "selector" | "box"> & { isInFrame: boolean };

async function controlsIn(task: Task, region: Box): Promise<Pointed[]> {
  const isInside = ({ x, y, width, height }: Box): boolean =>
    Math.abs(2 * x + width - 2 * region.x - region.width) < region.width &&
    Math.abs(2 * y + height - 2 * region.y - region.height) < region.height;
  const found: Pointed[] = [];
  for (const frame of await task.frames()) {
    for (const { ref, box } of await controlsOf(task, frame, region))
      if (isInside(box) && found.length < MOST_CONTROLS)
        found.push({ ...(await task.ask(frame, "identify", ref)), box, isInFrame: frame.id !== TOP });
  }
  return found;
}

async function describePlace(tab: Tab, place: Place): Promise<Reply> {
  const { point, region } = place;
  // From here on, x and y mean the viewport again.
  tab.lastImage = undefined;
  const lead = region
    ? `the user marked the region at ${whereIs(region)}`
    : `the user pointed at x ${Math.round(point.x)}, y ${Math.round(point.y)}`;
  try {
    const task = sideTask(tab, false);
    const { label, selector, text, box, isInFrame } = await sightAt(task, place, !region);
    const elements = region ? await controlsIn(task, region) : [{ label, selector, box, isInFrame }];
    const lines = elements.map(
      (each) =>
        `${each.label} at ${whereIs(each.box)}, selector ${quote(each.selector, 300)}${each.isInFrame ? " in a frame" : ""}`,
    );
    const content = [...lines, ...(text ? [`text ${quote(text, 300)}`] : [])];
    return {
      text: joinLines(lead, content.length > 0 && pageContent(content)),
      data: { outcome: "answered", ...place, text, elements },
    };
  } catch (error) {
    return {
      text: `${lead}; what is there cannot be read: ${messageOf(error)}`,
      data: { outcome: "answered", ...place },
    };
  }
}

function replyTo(message: FromSurface, { mode, options }: Ask, tab: Tab): Reply | Promise<Reply> | undefined {
  if (message.type === "place") return describePlace(tab, message.place);
  if (message.type === "text")
    return {
      text: `the user answered ${quote(message.text, 5000)}`,
      data: { outcome: "answered", text: message.text },
    };
  const choice = message.type === "option" ? options[message.index] : undefined;
  if (message.type !== "option" || choice === undefined) return undefined;
  const confirmed = mode === "confirm" ? message.index === 0 : undefined;
  const verb = confirmed === undefined ? "chose" : confirmed ? "confirmed:" : "declined:";
  return {
    text: `the user ${verb} ${quote(choice, 200)}`,
    data: { outcome: "answered", choice, index: message.index, confirmed },
  };
}

async function pose(tab: Tab, ask: Ask, timeoutMs: number, agentId: string): Promise<Asked> {
  const inquiry = new Inquiry(tab.id, ask, () => photograph(tab), agentId);
  const outline = outliner(inquiry, tab);
  let answer: Reply | Promise<Reply> | undefined;
  inquiry.hear = (message) => {
    if (message.type === "hover") outline(message.point);
    else if (message.type === "skip") inquiry.end("skipped");
    else if ((answer = replyTo(message, ask, tab))) inquiry.end("answered");
  };
  await bringForward(tab.id);
  await inquiry.start();
  const timer = setTimeout(() => inquiry.end("timeout"), timeoutMs);
  const reply = inquiry.ended.promise.then((how) => {
    clearTimeout(timer);
    return answer ?? { text: ENDINGS[how === "answered" ? "cancelled" : how], data: { outcome: how } };
  });
  // Only a click or a shortcut opens the side panel, and the popup has the button for it.
  if (inquiry.panel && !inquiries.isPanelOpen()) (browser.action ?? browser.browserAction).openPopup().catch(() => {});
  return { inquiry, reply, expiresAt: Date.now() + timeoutMs, resumableUntil: 0, url: tab.url };
}

function askFrom({ mode, prompt, options }: Params<"request_feedback">, asker: string): Ask | undefined {
  if (prompt === undefined) return undefined;
  const chosen = mode ?? (options ? "choose" : "comment");
  if (chosen === "choose" ? !options : options && (chosen !== "confirm" || options.length !== 2))
    throw new Failure("invalid_input", "mode choose needs options, confirm may have two, and the others take none");
  return { mode: chosen, asker, prompt, options: options ?? (chosen === "confirm" ? ["Yes", "No"] : []) };
}

export async function requestFeedback(params: Params<"request_feedback">, call: Call): Promise<Reply> {
  const ask = askFrom(params, call.agent.label);
  if (settings.pairing?.headless || navigator.userAgent.includes("HeadlessChrome"))
    return {
      text: "nobody is there to answer: this browser is headless. Ask the user in your own chat",
      data: { outcome: "headless" },
    };
  const tab = call.tabAt(params);
  const begin = async (): Promise<string> => {
    const old = asked.get(tab);
    const isOurs = old?.inquiry.agentId === call.agent.id;
    // An answer that nobody fetched in time is no answer to the same words asked later.
    const isCurrent = isOurs && (old.inquiry.isOpen || (Date.now() < old.resumableUntil && old.url === tab.url));
    if (isOurs && (!ask || (isCurrent && JSON.stringify(ask) === JSON.stringify(old.inquiry.shown.ask)))) return "";
    if (!ask) throw new Failure("invalid_input", "no question is open in this tab; give a prompt");
    const missed = isOurs && !old.inquiry.isOpen && `About your earlier question: ${(await old.reply).text}`;
    asked.set(tab, await pose(tab, ask, params.timeoutMs ?? limits.feedbackMs, call.agent.id));
    return missed || "";
  };
  try {
    const { text: earlier, place } = await call.onTab(tab, begin, { leavesPage: true });
    // Reading the tab stays possible meanwhile, and input is refused rather than queued.
    call.end();
    const { inquiry, reply, expiresAt } = asked.get(tab) ?? {};
    if (inquiry) inquiry.isAwaited = true;
    const answer = reply && (await unlessAborted(call.signal, within(limits.feedbackCallMs, reply)));
    if (inquiry) inquiry.isAwaited = false;
    if (answer) asked.delete(tab);
    else Object.assign(asked.get(tab) ?? {}, { resumableUntil: Date.now() + RESUME_MS });
    const where = inquiry?.panel ? " It is in the Tabwire side panel, since the page cannot show it." : "";
    const left = Math.ceil(((expiresAt ?? 0) - Date.now()) / 1000);
    const waiting = `still waiting: the question stays up for ${left} s more. Call browser_request_feedback again to go on waiting.${where}`;
    return { text: joinLines(earlier, answer?.text ?? waiting), data: answer?.data ?? { outcome: "waiting" }, place };
  } finally {
    if (call.signal.aborted) {
      asked.get(tab)?.inquiry.end("cancelled");
      asked.delete(tab);
    }
  }
}
