import type { Params } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import { limits } from "../../../src/protocol/limits";
import { estimateTokens } from "../../../src/protocol/tokens";
import { clip, count, joinLines, pageContent, quote } from "../../../src/protocol/wording";
import type { PageInfo, ViewRequest } from "../../shared/page-api";
import { FRAME_MS } from "../frames";
import { TOP } from "../journeys";
import { PageGone } from "../page-frame";
import type { Task } from "../task";
import { find, hasTarget, queryFrames, requireTarget, type Target } from "./find";
import { WRAPPING_TOKENS } from "./listing";
import { loadCursor, openCursor, readOn, saveCursor } from "./pager";

const OUTLINE_SHARE = 0.15;
const READ_ATTEMPTS = 4;
const DEFAULT_MATCHES = 50;

type ReadParams = Target &
  Omit<ViewRequest, "kind" | "budget" | "scope"> & { maxTokens?: number | undefined; cursor?: string | undefined };

export function titleLine({ title, url }: Pick<PageInfo, "title" | "url">, length = 200): string {
  return `${title && !url.endsWith(title) ? `${quote(title, length / 2)} ` : ""}${clip(url, length)}`;
}

/** A page that is replaced while it is being read is read again. */
export async function read(task: Task, kind: ViewRequest["kind"], params: ReadParams, lead = ""): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await readOnce(task, kind, params, lead);
    } catch (error) {
      if (!(error instanceof PageGone) || attempt === READ_ATTEMPTS) throw error;
      await task.sleep(50);
      await task.ask(await task.top(), "awaitParsed", FRAME_MS);
    }
  }
}

async function readOnce(task: Task, kind: ViewRequest["kind"], params: ReadParams, lead: string): Promise<string> {
  // A blank tab that a page opened may have been written into.
  if (
    task.isBlank &&
    (await task.top().then(
      () => false,
      () => true,
    ))
  )
    return `${lead}about:blank (an empty page)`;
  const { maxTokens = limits.defaultTokens, cursor: cursorName, profile, find: wanted, main, outer } = params;
  const isFirst = cursorName === undefined;
  const isWholePage = isFirst && !hasTarget(params);
  const { frame, locator } =
    isFirst && hasTarget(params) ? await find(task, params, 0) : { frame: await task.top(), locator: undefined };
  const info = isWholePage ? await task.ask(frame, "info") : undefined;
  const head = info
    ? `${lead}${titleLine(info, Math.min(200, maxTokens / 4))}${info.status >= 400 ? ` (HTTP ${info.status})` : ""}`
    : "";
  const budget = Math.floor(maxTokens - WRAPPING_TOKENS - estimateTokens(head));
  const request = { kind, budget, scope: locator, profile, find: wanted, main, outer, startInView: true };
  const start = isFirst ? await openCursor(task, frame, request) : loadCursor(task, cursorName, kind);

  const hasOutline = isWholePage && kind === "snapshot" && wanted === undefined && profile !== "outline";
  const reserve = hasOutline ? Math.min(1500, Math.floor(budget * OUTLINE_SHARE)) : 0;
  const { lines, rest } = await readOn(task, start, budget, reserve);
  if (!rest) {
    const nothing = wanted === undefined ? "(nothing to show)" : `nothing visible matches ${quote(wanted)}`;
    return joinLines(head, lines.length > 0 ? pageContent(lines) : nothing);
  }
  const [outermost] = rest.stack;
  const outline =
    hasOutline && outermost?.frame.id === TOP ? await task.ask(frame, "outlineAfter", outermost.position, reserve) : [];
  const body = pageContent(outline.length > 0 ? [...lines, "(Outline of the rest:)", ...outline] : lines);
  const tool = { snapshot: "browser_snapshot", text: "browser_get_text", html: "browser_get_html" }[kind];
  const narrowing = kind === "snapshot" ? "or narrow it with ref or find" : "or narrow it with ref";
  return joinLines(head, body, `There is more: ${tool} with cursor "${saveCursor(task, rest)}", ${narrowing}.`);
}

export async function getAttribute(task: Task, params: Params<"get_attribute">): Promise<string> {
  const { frame, locator } = await find(task, requireTarget(params), 0);
  const { lines, cut } = await task.ask(
    frame,
    "inspect",
    locator,
    params.name,
    (params.maxTokens ?? limits.defaultTokens) - WRAPPING_TOKENS,
  );
  return joinLines(
    pageContent(lines),
    cut.length > 0 && `${count(cut.length, "value")} cut or left out; ask for one by name, or raise maxTokens.`,
  );
}

export async function query(
  task: Task,
  { selector, role, name, limit = DEFAULT_MATCHES, maxTokens = limits.defaultTokens }: Params<"query">,
): Promise<string> {
  const wanted = [selector, role, name].filter(Boolean).join(" ");
  if (!wanted) throw new Failure("invalid_input", "say what to find, with selector, role or name");
  const { lines, total } = await queryFrames(task, { selector, role, name }, limit, maxTokens - WRAPPING_TOKENS);
  if (total === 0) return `nothing matches ${quote(wanted)}`;
  const rest = `The other ${total - lines.length} are left out; raise ${lines.length < limit ? "maxTokens" : "limit"}, or narrow the selector.`;
  return joinLines(`${total} ${total === 1 ? "match" : "matches"}`, pageContent(lines), total > lines.length && rest);
}
