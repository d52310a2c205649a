import type { Point } from "../../shared/input";
import { contains, isTextBox } from "../dom";

export type Unit = "character" | "word" | "line" | "lineboundary" | "documentboundary";
type TextBox = HTMLInputElement | HTMLTextAreaElement;

export const IS_GECKO = "mozInnerScreenX" in window;

function segmentsOf(text: string, granularity: "grapheme" | "word"): Intl.Segments {
  return new Intl.Segmenter(undefined, { granularity }).segment(text);
}

/** Where a step from `at` leads. A line here ends only at a line break, not where it wraps. */
function offsetFrom(text: string, at: number, step: number, unit: Unit): number {
  const lineStart = (from: number): number => text.slice(0, from).lastIndexOf("\n") + 1;
  const lineEnd = (from: number): number => `${text}\n`.indexOf("\n", from);
  if (unit === "documentboundary") return step < 0 ? 0 : text.length;
  if (unit === "lineboundary") return step < 0 ? lineStart(at) : lineEnd(at);
  if (unit === "line") {
    const beyond = step < 0 ? lineStart(at) - 1 : lineEnd(at) + 1;
    if (beyond < 0 || beyond > text.length) return step < 0 ? 0 : text.length;
    return Math.min(lineStart(beyond) + at - lineStart(at), lineEnd(beyond));
  }
  const segments = segmentsOf(text, unit === "word" ? "word" : "grapheme");
  for (let offset = at; ;) {
    const passed = segments.containing(step < 0 ? offset - 1 : offset);
    if (!passed) return offset;
    offset = passed.index + (step < 0 ? 0 : passed.segment.length);
    if (unit === "character" || passed.isWordLike) return offset;
  }
}

function moveInBox(box: TextBox, step: number, unit: Unit, isExtending: boolean): boolean {
  const { selectionStart: start, selectionEnd: end, selectionDirection, value } = box;
  if (start === null || end === null) return false;
  const [anchor, focus] = selectionDirection === "backward" ? [end, start] : [start, end];
  const from = isExtending ? focus : step < 0 ? start : end;
  const to = !isExtending && start < end && unit === "character" ? from : offsetFrom(value, from, step, unit);
  const other = isExtending ? anchor : to;
  box.setSelectionRange(Math.min(other, to), Math.max(other, to), to < other ? "backward" : "forward");
  return true;
}

/** Returns `false` for a field whose caret no script can move: in Firefox, one for an e-mail address or a number. */
export function moveCaret(field: Element, step: number, unit: Unit, isExtending: boolean): boolean {
  // Firefox keeps a text box's selection apart from the document's.
  if (isTextBox(field) && IS_GECKO) return moveInBox(field, step, unit, isExtending);
  if (unit === "documentboundary" && !isTextBox(field))
    getSelection()?.[isExtending ? "extend" : "collapse"](field, step < 0 ? 0 : field.childNodes.length);
  else getSelection()?.modify(isExtending ? "extend" : "move", step < 0 ? "backward" : "forward", unit);
  return true;
}

export function hasSelection(field: Element): boolean {
  return isTextBox(field) && IS_GECKO ? field.selectionStart !== field.selectionEnd : getSelection()?.type === "Range";
}

/** A press puts the caret into what can be edited, and the second of two selects the word there, in any text. */
export function placeCaret(target: Element, { x, y }: Point, selectsWord: boolean): void {
  const isEditable = isTextBox(target) || (target instanceof HTMLElement && target.isContentEditable);
  if (!isEditable && (!selectsWord || target.closest("button") || getComputedStyle(target).userSelect === "none"))
    return;
  const root = target.getRootNode();
  const { offsetNode: node, offset = 0 } =
    document.caretPositionFromPoint?.(x, y, { shadowRoots: root instanceof ShadowRoot ? [root] : [] }) ?? {};
  const holder = node instanceof Element ? node : node?.parentElement;
  if (!node || !holder || !contains(target, holder)) return;
  const text = isTextBox(target) ? target.value : node instanceof Text ? node.data : "";
  const word = selectsWord ? segmentsOf(text, "word").containing(Math.min(offset, text.length - 1)) : undefined;
  const [start, end] = word ? [word.index, word.index + word.segment.length] : [offset, offset];
  if (!isTextBox(target)) getSelection()?.setBaseAndExtent(node, start, node, end);
  else if (target.selectionStart !== null) target.setSelectionRange(start, end);
}
