import { isElement } from "../dom";
import type { Line } from "./lines";
import { CELLS } from "./roles";
import type { Visit, Walker } from "./walker";

/** The parts of a page's structure that a snapshot and Markdown write alike. */

export function headingLevel(element: Element): number {
  return Math.min(6, Number(element.ariaLevel) || Number(/^h(\d)$/.exec(element.localName)?.[1]) || 2);
}

export function writeHeading(walker: Walker, visit: Visit): boolean {
  if (walker.out.isSingleLine) return false;
  const { text, mentions } = walker.capture(visit, "line").take();
  const marks = "#".repeat(Math.max(1, headingLevel(visit.element)));
  if (text) walker.out.push({ kind: "heading", text: `${marks} ${text}`, mentions, anchor: visit.element });
  return true;
}

const ordinals = new WeakMap<Element, number>();

function bulletOf(item: Element): string {
  const list = item.parentElement;
  if (!(list instanceof HTMLOListElement) || !(item instanceof HTMLLIElement)) return "- ";
  const previous = item.previousElementSibling;
  const before = previous
    ? (ordinals.get(previous) ?? list.start - 1 + [...list.children].indexOf(item))
    : list.start - 1;
  const ordinal = item.value || before + 1;
  ordinals.set(item, ordinal);
  return `${ordinal}. `;
}

export function writeListItem(walker: Walker, visit: Visit): boolean {
  const { out } = walker;
  const { context } = visit;
  if (out.isSingleLine || visit.isInline) return false;
  out.flush();
  out.prefix = "  ".repeat(Math.min(context.listDepth, 6)) + bulletOf(visit.element);
  walker.block(visit, { ...context, listDepth: context.listDepth + 1 });
  out.prefix = "";
  return true;
}

/** A table that lays out a page holds whole sections in its cells. Those read better as blocks. */
export function isDataRow(row: Element): boolean {
  if (row.querySelector("table,iframe,h1,h2,h3,form,pre,[role=row]")) return false;
  return (
    row.querySelectorAll("p").length < 6 && (row.childElementCount > 1 || row.querySelectorAll("br,p,li").length < 3)
  );
}

const CELL_END = "\x01";

let spans = new Map<Element, Map<Element, number>>();

/** How many columns just before each cell are taken by cells that reach down from the rows above. */
function spansIn(section: Element): Map<Element, number> {
  const gaps = new Map<Element, number>();
  const takenUntil: number[] = [];
  for (const [index, row] of section.querySelector(":scope > tr > [rowspan]") ? [...section.children].entries() : []) {
    let column = 0;
    for (const cell of row instanceof HTMLTableRowElement ? row.cells : []) {
      const from = column;
      while ((takenUntil[column] ?? 0) > index) column++;
      gaps.set(cell, column - from);
      for (const end = column + cell.colSpan; column < end; column++) takenUntil[column] = index + cell.rowSpan;
    }
  }
  return gaps;
}

function spannedBefore(cell: Element): number {
  const section = cell.parentElement?.parentElement;
  if (!section) return 0;
  if (spans.size === 0) queueMicrotask(() => (spans = new Map()));
  if (!spans.has(section)) spans.set(section, spansIn(section));
  return Math.min(20, spans.get(section)?.get(cell) ?? 0);
}

/** Writes one cell of the row that is being captured. */
export function writeCell(walker: Walker, visit: Visit, write: () => void): boolean {
  if (!CELLS.has(visit.role) || walker.out.shape !== "row") return false;
  walker.out.write(CELL_END.repeat(spannedBefore(visit.element)));
  write();
  const span =
    visit.element instanceof HTMLTableCellElement && visit.element.nextElementSibling ? visit.element.colSpan : 1;
  walker.out.write(CELL_END.repeat(Math.min(span, 20)));
  return true;
}

export function readRow(walker: Walker, visit: Visit): (Line & { cells: number }) | undefined {
  const { text, mentions } = walker.capture(visit, "row").take();
  const cells = text
    .replaceAll("|", "\\|")
    .split(CELL_END)
    .map((cell) => cell.trim());
  if (cells.at(-1) === "") cells.pop();
  if (cells.every((cell) => cell === "")) return undefined;
  const joined = `|${cells.map((cell) => (cell ? ` ${cell} ` : " ")).join("|")}|`;
  return { kind: "row", text: joined, mentions, anchor: visit.element, cells: cells.length };
}

export function isFirstRow(row: Element): boolean {
  const table = row.closest("table,[role=table],[role=grid],[role=treegrid]");
  return table?.querySelector("tr,[role=row]") === row;
}

export function isOnlyText(element: Element): boolean {
  const { firstChild } = element;
  return firstChild !== null && !firstChild.nextSibling && !isElement(firstChild);
}
