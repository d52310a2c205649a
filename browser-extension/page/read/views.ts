import { Failure } from "../../../src/protocol/failure";
import { limits } from "../../../src/protocol/limits";
import { estimateTokens, fitTokens } from "../../../src/protocol/tokens";
import type { Chunk, Position, ViewRequest } from "../../shared/page-api";
import { pageRoot } from "../dom";
import { frameHandle } from "../frames";
import { locate } from "../locate";
import { counter, render } from "../refs";
import { findArticle } from "./article";
import { htmlLines } from "./html";
import { type Item, type Line, REF, unfolded } from "./lines";
import { markdownNotation } from "./markdown-notation";
import { openModal } from "./modal";
import { deferFar, elementCount, readPage } from "./page";
import { fromViewport, matching, onlyControls, outlineElements, outlineLine, outlineRank, sectionOf } from "./profiles";
import { roleOf } from "./roles";
import { Walker } from "./walker";

/** A reading of the page that is handed out in parts. Lines are kept once read, so paging loses and repeats nothing. */
class View {
  private readonly lines: Line[] = [];

  constructor(private readonly source: Iterator<Line>) {}

  at(index: number): Line | undefined {
    while (index >= this.lines.length) {
      const next = this.source.next();
      if (next.done) return undefined;
      this.lines.push(next.value);
    }
    return this.lines[index];
  }

  anchorsBefore(index: number): Set<Element> {
    return new Set(this.lines.slice(0, index).map(({ anchor }) => anchor));
  }
}

const KEPT_VIEWS = 8;
const views = new Map<number, View>();
let nextView = 1;

/** A ref is a letter and a number, which costs one token for every three digits. */
export function costOf({ text, mentions }: Pick<Line, "text" | "mentions">, upcoming = 0): number {
  return estimateTokens(text) + 1 + mentions.length * (counter.next + upcoming > 700 ? 2.2 : 1.2);
}

function fits(lines: Iterable<Line>, budget: number): boolean {
  let left = budget;
  for (const line of lines) if ((left -= costOf(line)) < 0) return false;
  return true;
}

function* outlineOf(scope: Element): Generator<Line> {
  for (const element of outlineElements(scope)) {
    const line = outlineLine(element);
    if (line) yield line;
  }
}

/** Folds are read once, however often the page is gone through. */
function remembering(items: Item[]): Item[] {
  return items.map((item) => {
    let inner: Item[] | undefined;
    return item.kind === "fold" ? { ...item, unfold: () => (inner ??= remembering(item.unfold())) } : item;
  });
}

function snapshotLines(
  { profile, find, budget, startInView }: ViewRequest,
  scope: Element | undefined,
): Iterable<Line> {
  if (profile === "outline" && find === undefined) return outlineOf(scope ?? openModal() ?? pageRoot());
  const isSection = scope !== undefined && roleOf(scope) === "heading";
  // Deferring is wasted on a page that will be shown whole.
  const isWhole = budget > Math.max(limits.defaultTokens, 10 * elementCount());
  const items = remembering(readPage(isSection ? undefined : scope, isWhole));
  const choose = (lines: Iterable<Line>): Iterable<Line> => {
    const chosen = profile === "interactive" || profile === "forms" ? onlyControls(lines, profile === "forms") : lines;
    return find === undefined ? chosen : matching(chosen, find);
  };
  if (isSection) return choose(sectionOf(items, scope));
  const isInOrder = !startInView || scope || find !== undefined || fits(choose(unfolded(items)), budget);
  return choose(isInOrder ? unfolded(items) : fromViewport(items));
}

function textLines({ main }: ViewRequest, scope: Element | undefined): Iterable<Line> {
  const article = main && !scope ? findArticle() : undefined;
  const roots = article ? [article.title, article.root].filter((root) => root !== undefined) : [scope ?? pageRoot()];
  return unfolded(Walker.read(roots, { notation: markdownNotation, skip: article?.skip, ...deferFar() }));
}

export function openView(request: ViewRequest): Position {
  const scope = request.scope && locate(request.scope);
  const lines =
    request.kind === "html"
      ? htmlLines(scope ?? pageRoot(), request.outer ?? true)
      : (request.kind === "text" ? textLines : snapshotLines)(request, scope);
  views.set(nextView, new View(lines[Symbol.iterator]()));
  views.delete(nextView - KEPT_VIEWS);
  return { view: nextView++, line: 0, offset: 0 };
}

function viewAt({ view }: Position): View {
  const found = views.get(view);
  if (found) return found;
  throw new Failure("bad_cursor", "that cursor has expired; repeat the call without it");
}

function slice(line: Line, start: number, end?: number): Pick<Line, "text" | "mentions"> {
  if (start === 0 && end === undefined) return line;
  const text = line.text.slice(start, end);
  const skipped = line.text.slice(0, start).split(REF).length - 1;
  return { text, mentions: line.mentions.slice(skipped, skipped + text.split(REF).length - 1) };
}

/** Reads until the budget is spent or a frame comes. `reserve` is kept free unless the view ends within the budget. */
export function readView(position: Position, budget: number, reserve: number, mustAdvance: boolean): Chunk {
  const view = viewAt(position);
  const parts: Pick<Line, "text" | "mentions">[] = [];
  const finish = (spent: number, rest?: Partial<Chunk>): Chunk => ({
    lines: parts.map((part) => render(part)),
    spent,
    ...rest,
  });
  let spent = 0;
  let mentioned = 0;
  let fallback: { count: number; spent: number; at: Position } | undefined;
  for (let { line: index, offset } = position; ; index++, offset = 0) {
    const line = view.at(index);
    if (!line) return finish(spent);
    const part = slice(line, offset);
    const cost = costOf(part, (mentioned += part.mentions.length));
    if (spent + cost > budget - reserve)
      fallback ??= { count: parts.length, spent, at: { ...position, line: index, offset } };
    if (fallback && (spent + cost > budget || line.kind === "frame")) break;
    parts.push(part);
    spent += cost;
    if (line.kind === "frame")
      return finish(spent, { next: { ...position, line: index + 1, offset: 0 }, frame: frameHandle(line.anchor) });
  }
  parts.length = fallback.count;
  const { at } = fallback;
  const line = view.at(at.line);
  const room = budget - reserve - fallback.spent;
  // A line is cut only if leaving it for later would waste much of the budget.
  if (line && line.kind !== "frame" && (room > 300 || (mustAdvance && parts.length === 0))) {
    const remainder = line.text.slice(at.offset, at.offset + room * 8).replaceAll(REF, "\u4e00\u4e00");
    const fitted = fitTokens(remainder, room - 2);
    let length = 0;
    for (let width = 0; width < fitted.length; length++) width += line.text[at.offset + length] === REF ? 2 : 1;
    parts.push(slice(line, at.offset, at.offset + length));
    return finish(budget - reserve, { next: { ...at, offset: at.offset + length } });
  }
  return finish(fallback.spent, { next: at });
}

/** The headings and landmarks that a view has not reached, the highest ranks first if not all fit. */
export function outlineAfter(position: Position, budget: number): string[] {
  const shown = viewAt(position).anchorsBefore(position.line);
  const rest = outlineElements(openModal() ?? pageRoot()).filter((element) => !shown.has(element));
  const ranks = rest.map(outlineRank);
  const most = Math.floor(budget / 11);
  let rank = 6;
  const upTo = (limit: number): Element[] => rest.filter((_, index) => (ranks[index] ?? 0) <= limit);
  while (rank > 1 && upTo(rank).length > most && upTo(rank - 1).length > 2) rank--;
  const ranked = upTo(rank);
  const step = Math.max(1, ranked.length / most);
  const lines = [];
  let left = budget;
  for (let index = 0; index < ranked.length; index += step) {
    const element = ranked[Math.floor(index)];
    const line = element && outlineLine(element);
    if (line && (left -= costOf(line)) >= 0) lines.push(render(line));
  }
  return lines;
}
