import { clip, quote } from "../../../src/protocol/wording";
import { contains, pageRoot, queryAll } from "../dom";
import { describe } from "./describe";
import { controlLine, type Item, type Line, plainLine, REF, unfolded } from "./lines";
import { givenName } from "./names";
import { elementCount } from "./page";
import { FIELDS, LANDMARKS, roleOf } from "./roles";
import { headingLevel } from "./structure";
import { isSeen } from "./visibility";

/** Ways of choosing and ordering a page's lines. */

export function* onlyControls(lines: Iterable<Line>, isFormsOnly: boolean): Generator<Line> {
  for (const line of lines) {
    const mentions = line.mentions.filter(
      ({ element, role }) =>
        !isFormsOnly ||
        FIELDS.has(role) ||
        (role === "button" && element.matches("input,[form],form *,dialog *,[role=form] *,[type=submit]")),
    );
    const isContext =
      line.kind === "heading" ||
      line.kind === "frame" ||
      /^(?:alert "|\[(?:form|group|radiogroup|(?:alert)?dialog)\b|\(The page behind)/.test(line.text);
    // A row keeps its cells, which say what its controls act on.
    if (isContext || (line.kind === "row" && mentions.length > 0)) yield line;
    else for (const mention of mentions) yield { ...controlLine(mention), pinned: line.pinned ?? false };
  }
}

function excerpt(line: Line, at: number): Line {
  if (line.text.length <= 400) return line;
  const [start, end] = [Math.max(0, at - 150), at + 250];
  const refsIn = (text: string): number => text.split(REF).length - 1;
  const text = line.text.slice(start, end);
  const skipped = refsIn(line.text.slice(0, start));
  const marked = (start > 0 ? "…" : "") + text + (end < line.text.length ? "…" : "");
  return { ...line, text: marked, mentions: line.mentions.slice(skipped, skipped + refsIn(text)) };
}

/** Matches a text in a line whatever its case and spacing, across the marks of links and cells. */
export function textPattern(text: string): RegExp {
  const literal = (character: string): string => `\\u{${character.codePointAt(0)?.toString(16)}}`;
  const mark = String.raw`(?:\[|\]\(\0\)|\\)*`;
  const words = text
    .trim()
    .split(/\s+/)
    .map((word) => Array.from(word, literal).join(mark));
  return new RegExp(words.join(String.raw`${mark}[\s|]+${mark}`), "iu");
}

/** Each line that holds the text, under its heading and with the controls that follow it. */
export function* matching(lines: Iterable<Line>, wanted: string): Generator<Line> {
  const needle = textPattern(wanted);
  let heading: Line | undefined;
  let previous: Line | undefined;
  let trailing = 0;
  for (const line of lines) {
    const options =
      line.anchor instanceof HTMLSelectElement ? [...line.anchor.options].map(({ label }) => label).join("\n") : "";
    const at = line.kind === "close" ? -1 : (line.text + options).search(needle);
    const isShown = at >= 0 || line.kind === "frame" || (trailing > 0 && line.kind === "control");
    if (at >= 0) {
      if (heading && line.kind !== "heading") yield heading;
      if (previous?.kind === "text" && line.kind === "control") yield excerpt(previous, previous.text.length - 100);
      heading = undefined;
    } else if (line.kind === "heading") heading = line;
    if (isShown) yield line.mentions.length === 0 ? withOwnRef(excerpt(line, at)) : excerpt(line, Math.max(at, 0));
    trailing = at >= 0 ? (line.kind === "text" ? 3 : 0) : isShown ? trailing - 1 : 0;
    previous = isShown ? undefined : line;
  }
}

/** A ref for plain text, so that a match can be scrolled to, scoped to, or clicked where the page delegates clicks. */
export function withOwnRef(line: Line): Line {
  if (line.anchor === pageRoot()) return line;
  return { ...line, text: `${line.text} (${REF})`, mentions: [describe(line.anchor)] };
}

/** Splits a page at the first line that passes `isAt`, reading only the folds that pass `mayHold`. */
export function splitAt(
  items: Item[],
  isAt: (line: Line) => boolean,
  mayHold: (element: Element) => boolean,
): [Item[], Item[]] {
  const before: Item[] = [];
  const rest = items.toReversed();
  for (let item; (item = rest.at(-1)) && (item.kind === "fold" || !isAt(item));) {
    rest.pop();
    if (item.kind === "fold" && item.elements.some(mayHold))
      for (const inner of item.unfold().toReversed()) rest.push(inner);
    else before.push(item);
  }
  return [before, rest.toReversed()];
}

/** What is fixed on the screen, then the page from the viewport on, then the part above it. */
export function* fromViewport(items: Item[]): Generator<Line> {
  const isPinned = (item: Item): boolean => item.kind !== "fold" && item.pinned === true;
  const isInView = ({ anchor, kind }: Line): boolean => {
    const { top, bottom } = anchor.getBoundingClientRect();
    const isBar = getComputedStyle(anchor.closest("header,nav,thead,aside") ?? anchor).position === "sticky";
    return bottom > 0 && !isBar && kind !== "close" && (top >= 0 || (kind !== "open" && anchor.childElementCount < 50));
  };
  const pinned = items.filter(isPinned);
  // A whole app in one fixed box is not a bar.
  const isBars = pinned.length < items.length / 2;
  const [above, rest] = splitAt(isBars ? items.filter((item) => !isPinned(item)) : items, isInView, () => false);
  if (isBars) yield* unfolded(pinned);
  yield* unfolded(rest);
  if (above.length > 0 && rest.length > 0)
    yield plainLine("(End of the page. It begins with what follows.)", pageRoot());
  yield* unfolded(above);
}

/** A heading stands for its section. */
export function* sectionOf(items: Item[], heading: Element): Generator<Line> {
  const [, rest] = splitAt(
    items,
    ({ anchor }) => contains(heading, anchor) || (anchor.contains(heading) && anchor.matches("a,button,summary")),
    (element) => contains(element, heading),
  );
  for (const line of unfolded(rest)) {
    if (line.kind === "heading" && line.anchor !== heading && headingLevel(line.anchor) <= headingLevel(heading))
      return;
    yield line;
  }
}

const OUTLINED =
  "h1,h2,h3,h4,h5,h6,[role=heading],nav,main,aside,form,footer,dialog[open],table:has(caption),[role=navigation],[role=main],[role=search],[role=dialog],[role=contentinfo],iframe";

export function outlineElements(scope: Element): Element[] {
  // Looking for shadow roots takes a call per element, too slow for a huge page.
  return elementCount() > 20_000 ? [...scope.querySelectorAll(OUTLINED)] : queryAll(OUTLINED, scope);
}

/** Headings rank by level, with landmarks among the second. */
export function outlineRank(element: Element): number {
  return roleOf(element) === "heading" ? headingLevel(element) : 2;
}

export function outlineLine(element: Element): Line | undefined {
  const role = roleOf(element) || element.localName;
  if (!isSeen(element) || (role !== "heading" && !LANDMARKS.has(role) && !element.matches("table,iframe")))
    return undefined;
  const name = role === "heading" ? describe(element).name : givenName(element);
  if (role === "heading" && !name) return undefined;
  const label =
    role === "heading"
      ? `${"#".repeat(headingLevel(element))} ${clip(name, 80)}`
      : name
        ? `${role} ${quote(name, 60)}`
        : role;
  return controlLine({ element, role, name, label });
}
