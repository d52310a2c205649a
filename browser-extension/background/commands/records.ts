import type { Params } from "../../../src/protocol/commands";
import type { Reply } from "../../../src/protocol/frames";
import { maskAll, maskFields, maskUrls } from "../../../src/protocol/secrets";
import { matchesUrl } from "../../../src/protocol/urls";
import { clip, count, duration, joinLines } from "../../../src/protocol/wording";
import { LEVELS } from "../../shared/main-world";
import { consent } from "../consent";
import { IS_FIREFOX } from "../environment";
import type { Message } from "../records/console";
import { type Exchange, hasFailed, MOST_REQUESTS, shortUrl } from "../records/network";
import { placeOf, type Site } from "../records/sources";
import type { Task } from "../task";
import { howManyFit, rawContent } from "./listing";

const STACK_DEPTH = 4;
const LATE = "Recording began after this page did; browser_reload to see it from the start.";

/** A line of code that logs more often than this, with only its numbers changing, is shown once. */
const FLOOD = 20;

function foldRepeats(messages: Message[], all: boolean): { message: Message; times: number; parts: Message[] }[] {
  const shapeOf = ({ level, text, stack }: Message): string => [level, text.replace(/\d+/g, "0"), stack].join("\n");
  const shapes = Map.groupBy(messages, shapeOf);
  const folds = Map.groupBy(
    messages,
    (message) => shapeOf(message) + ((shapes.get(shapeOf(message))?.length ?? 0) > FLOOD ? "" : message.text),
  );
  return [...folds.values()].flatMap((parts) => {
    const times = parts.reduce((sum, part) => sum + (all ? part.times : part.unseen), 0);
    return parts.slice(-1).map((message) => ({ message, times, parts }));
  });
}

function messageLines(
  { level, text }: Message,
  times: number,
  [first, ...callers]: Site[],
  isOld: boolean,
  varies: boolean,
): string {
  const notes = [
    first && placeOf(first),
    times > 1 && (varies ? `the last of ${times} like it` : `${times} times`),
    isOld && "earlier page",
  ].filter(Boolean);
  const stack = level === "error" ? callers.slice(0, STACK_DEPTH) : [];
  return joinLines(
    `${level}: ${maskFields(maskUrls(text))}${notes.map((note) => ` (${note})`).join("")}`,
    ...stack.map((site) => `  at ${site.caller && `${site.caller} `}(${placeOf(site)})`),
  );
}

export async function showConsole(
  task: Task,
  { level = "debug", text = "", all = false, maxTokens }: Params<"console">,
): Promise<Reply> {
  const { tab } = task;
  const frames = task.isBlank || !tab.journeys.isShowingPage ? [] : await task.frames();
  const batches = await Promise.all(frames.map((frame) => task.peek(frame, "takeLogs")));
  frames.forEach(({ origin }, index) => batches[index] && tab.console.add(batches[index], origin, tab.maps));
  // A filter sees only what a reply would, or it could spell a secret out.
  const shownText = (message: Message): string => maskAll(maskFields(message.text), tab.secrets);
  const wanted = tab.console.messages
    .filter((message) => (all || message.unseen > 0) && LEVELS.indexOf(message.level) <= LEVELS.indexOf(level))
    .filter(
      (message) => (!text || shownText(message).toLowerCase().includes(text.toLowerCase())) && task.mayUse(message),
    )
    .toSorted((a, b) => a.at - b.at);
  // What does not fit stays new. Errors get their place first, and of everything, the latest.
  const inOrder = foldRepeats(wanted, all);
  const folds = (all ? inOrder.toReversed() : inOrder).toSorted(
    (a, b) => Number(b.message.level === "error") - Number(a.message.level === "error"),
  );
  const candidates = folds.slice(
    0,
    howManyFit(
      folds.map(({ message }) => message.text),
      maxTokens,
    ) + 1,
  );
  const described = candidates.map(async ({ message, times, parts }) => {
    const sites = await message.maps.ownSitesOf(message.stack);
    const data = { level: message.level, text: maskFields(message.text), times, stack: sites.map(placeOf) };
    return {
      parts,
      data,
      order: wanted.indexOf(message),
      lines: messageLines(message, times, sites, message.maps !== tab.maps, parts[0]?.text !== message.text),
    };
  });
  const items = await task.guard(Promise.all(described));
  const shown = items.slice(
    0,
    Math.max(
      1,
      howManyFit(
        items.map(({ lines }) => lines),
        maxTokens,
      ),
    ),
  );
  shown.sort((a, b) => a.order - b.order);
  for (const part of shown.flatMap(({ parts }) => parts)) part.unseen = 0;
  const { dropped } = tab.console;
  tab.console.dropped = 0;
  const rest = folds.length - shown.length;
  const isLate = frames[0] && (await task.ask(frames[0], "isLate"));
  return {
    data: shown.map(({ data }) => data),
    text: joinLines(
      shown.length > 0
        ? rawContent(shown.map(({ lines }) => lines))
        : all
          ? "no messages"
          : "no new messages; all: true shows the earlier ones too",
      rest > 0 &&
        (all ? `${rest} others are left out; filter, or raise maxTokens.` : `${rest} more are new; call again.`),
      dropped > 0 && `${count(dropped, "message")} did not fit the buffer.`,
      isLate && LATE,
    ),
  };
}

function sizeOf(bytes: number): string {
  return bytes < 1000
    ? `${bytes} B`
    : bytes < 1e6
      ? `${(bytes / 1e3).toFixed(1)} kB`
      : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function exchangeLine(
  { id, method, url, status, type, bytes, ms, failure, note }: Exchange,
  pageUrl = "",
): string {
  const address = clip(maskUrls(shortUrl(url, pageUrl)), 200);
  const cost =
    ms === undefined
      ? status === undefined
        ? "pending"
        : "body still open"
      : [bytes && sizeOf(bytes), duration(ms)].filter(Boolean).join(" ");
  return [`#${id}`, method, address, status, failure && `failed (${failure})`, type, cost, note]
    .filter(Boolean)
    .join(" ");
}

/** Firefox often reports a request as complete before it has counted the bytes. The page has the figure. */
async function fillInSizes(task: Task): Promise<void> {
  const frames = task.tab.frames.live.filter((frame) => task.mayUse(frame));
  const sizes = new Map(
    (await Promise.all(frames.map(async (frame) => (await task.peek(frame, "transferSizes")) ?? []))).flat(),
  );
  for (const exchange of task.tab.network.exchanges)
    if (exchange.ms !== undefined) exchange.bytes ||= sizes.get(exchange.url);
}

export async function showNetwork(task: Task, params: Params<"network">): Promise<Reply> {
  const { tab } = task;
  const { url = "", method, type, status, failed = false, all = false, maxTokens } = params;
  await task.catchUp();
  const { exchanges } = tab.network;
  if (IS_FIREFOX) await fillInSizes(task);
  const start = exchanges.findLastIndex(({ isTopPage }) => isTopPage);
  const wanted = exchanges
    .slice(all ? 0 : Math.max(0, start))
    .filter((exchange) => consent.allows(tab.group, exchange.documentUrl))
    .filter(
      (exchange) => (!url || matchesUrl(maskAll(exchange.url, tab.secrets), url)) && (!failed || hasFailed(exchange)),
    )
    .filter(
      (exchange) =>
        (method?.toUpperCase() ?? exchange.method) === exchange.method &&
        (status ?? exchange.status) === exchange.status,
    )
    .filter((exchange) => (type ?? exchange.type) === exchange.type);
  // Failures outlast the rest when not all fit, and later requests earlier ones.
  const ranked = wanted.toReversed().toSorted((a, b) => Number(hasFailed(b)) - Number(hasFailed(a)));
  const lineOf = (exchange: Exchange): string => exchangeLine(exchange, tab.url);
  const shown = ranked.slice(0, howManyFit(ranked.map(lineOf), maxTokens)).toSorted((a, b) => a.id - b.id);
  const isBlind = tab.driver.kind === "content" && !IS_FIREFOX;
  const isFull = exchanges.length === MOST_REQUESTS && (all || start < 0);
  return {
    data: shown.map((each) => ({
      id: each.id,
      method: each.method,
      url: each.url,
      status: each.status,
      type: each.type,
      bytes: each.bytes,
      ms: each.ms,
      failure: each.failure,
    })),
    text: joinLines(
      shown.length > 0 ? rawContent(shown.map(lineOf)) : `no requests match${all ? "" : " since this page was loaded"}`,
      wanted.length > shown.length &&
        `${wanted.length - shown.length} earlier ones are left out; filter, or raise maxTokens.`,
      isFull && `Only the last ${MOST_REQUESTS} are kept.`,
      isBlind
        ? "Requests are not recorded while this tab is without the debugger."
        : start < 0 && !isFull && !task.isBlank && LATE,
    ),
  };
}
