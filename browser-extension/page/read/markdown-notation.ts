import { MASK } from "../../../src/protocol/secrets";
import { isSecret } from "../secrets";
import { mentionOf } from "./describe";
import { controlLine, plainLine, tidy } from "./lines";
import { givenName } from "./names";
import { rawValue } from "./states";
import { isDataRow, isFirstRow, readRow, writeCell, writeHeading, writeListItem } from "./structure";
import type { Notation, Visit, Walker } from "./walker";

const EMPHASIS = new Map(Object.entries({ strong: "**", b: "**", em: "*", i: "*", code: "`", del: "~~", s: "~~" }));
const SPACED = new Set("p h1 h2 h3 h4 h5 h6 table pre blockquote ul ol figure".split(" "));

function destination(url: string): string {
  return /^https?:|^mailto:|^tel:/.test(url) ? url.replaceAll("(", "%28").replaceAll(")", "%29") : "";
}

/** Wraps inline content, keeping the spaces at its edges outside the marks. */
function wrap(walker: Walker, visit: Visit, decorate: (text: string) => string): true {
  const source = visit.element.textContent;
  const { text } = walker.capture(visit, "line").take();
  if (!visit.isInline) walker.out.flush();
  walker.out.write(`${/^\s/.test(source) ? " " : ""}${decorate(text)}${/\s$/.test(source) ? " " : ""}`);
  if (!visit.isInline) walker.out.flush();
  return true;
}

function writeRow(walker: Walker, visit: Visit): boolean {
  if (walker.out.isSingleLine || !isDataRow(visit.element)) return false;
  const row = readRow(walker, visit);
  if (row) walker.out.push(row);
  if (row && isFirstRow(visit.element)) walker.out.push(plainLine(`|${" --- |".repeat(row.cells)}`, visit.element));
  return true;
}

function writeFenced(walker: Walker, visit: Visit): true {
  walker.out.push(plainLine("```", visit.element));
  walker.block(visit);
  walker.out.push(plainLine("```", visit.element));
  return true;
}

function writeElement(walker: Walker, visit: Visit): boolean {
  const { element, tag, role, context } = visit;
  const { out } = walker;
  if (role === "heading") return writeHeading(walker, visit);
  if (role === "listitem") return writeListItem(walker, visit);
  if (role === "row") return writeRow(walker, visit);
  if (writeCell(walker, visit, () => walker.block(visit))) return true;
  if (tag === "pre" && !out.isSingleLine) return writeFenced(walker, visit);
  if (tag === "blockquote" && !out.isSingleLine) out.prefix = "> ";
  if (element instanceof HTMLAnchorElement && destination(element.href) && !context.preformatted) {
    return wrap(
      walker,
      visit,
      (text) => (text || givenName(element)) && `[${text || givenName(element)}](${destination(element.href)})`,
    );
  }
  const mark = context.preformatted || !visit.isInline ? undefined : EMPHASIS.get(tag);
  if (mark) return wrap(walker, visit, (text) => text && mark + text + mark);

  if (element instanceof HTMLImageElement) {
    if (tidy(element.alt)) out.write(`![${tidy(element.alt)}](${destination(element.src)})`);
  } else if (role === "iframe") {
    if (element.clientWidth > 3) out.push(controlLine(mentionOf(element, { role, content: "" }), "frame"));
  } else if (element instanceof HTMLInputElement && (role === "checkbox" || role === "radio")) {
    out.write(element.checked ? "[x]" : "[ ]");
  } else if (tag === "input" || tag === "textarea" || tag === "select") {
    out.write(isSecret(element) ? MASK : tidy(rawValue(element)));
  } else return false;
  return true;
}

export const markdownNotation: Notation = (walker, visit) => {
  const { out } = walker;
  const isSpaced = SPACED.has(visit.tag) && !out.isSingleLine && visit.context.listDepth === 0;
  if (!writeElement(walker, visit)) walker.block(visit);
  const last = out.items.at(-1);
  if (isSpaced && last && (last.kind === "fold" || last.text !== "")) out.push(plainLine("", visit.element));
  return true;
};
