import { lineage } from "./dom";
import { rowOf, rowTexts, textsOf } from "./rows";

/**
 * Lists reuse their nodes for other rows, so an element alone does not say what a ref meant. A ref also remembers the
 * texts that set its row apart from the neighbouring ones.
 */
export interface Place {
  /** The distinguishing texts of the row. Empty outside a list. */
  row: string[];
  /** The row's texts have numbers only where they count something, as its neighbours differ in their words. */
  isToldByWords: boolean;
  /** The nearest text around the element, which a replacement must share. */
  nearby: string;
}

const MOST_KEYS = 3;

export function withoutNumbers(text: string): string {
  return text.replace(/\d[\d.,:]*/g, "#");
}

function nearbyText(element: Element): string {
  const own = textsOf(element);
  for (const node of lineage(element)) {
    const text = textsOf(node).find((candidate) => !own.includes(candidate));
    if (text) return withoutNumbers(text);
  }
  return "";
}

export function placeOf(element: Element): Place {
  const row = rowOf(element);
  if (!row) return { row: [], isToldByWords: false, nearby: nearbyText(element) };
  const texts = rowTexts(row.nodes, element);
  const others = row.neighbours().flatMap((nodes) => rowTexts(nodes, element));
  const distinct = texts.filter((text) => !others.includes(text));
  const keys = distinct.length > 0 ? distinct : texts;
  // The texts up to the first that differs in more than a number say which row it is. Later ones are its status.
  const wordings = new Set(others.map(withoutNumbers));
  const worded = keys.findIndex((text) => /\p{L}/u.test(text) && !wordings.has(withoutNumbers(text)));
  const length = others.length === 0 ? 2 : worded < 0 ? MOST_KEYS : worded + 1;
  return { row: keys.slice(0, length), isToldByWords: worded >= 0, nearby: "" };
}

/** `acted` is the element of the latest action, which may well have changed a count in its own row. */
export function isInRow(element: Element, { row, isToldByWords }: Place, acted?: Element): boolean {
  if (row.length === 0) return true;
  // A list's last row has no twin left to show that it is one.
  const nodes =
    rowOf(element)?.nodes ??
    [...lineage(element)]
      .slice(0, 4)
      .filter((node, _, all) => node === (all.find((each) => textsOf(each).length > 0) ?? all[1]));
  const isActedOn =
    isToldByWords && acted !== undefined && (acted === element || nodes.some((node) => node.contains(acted)));
  const normal = (text: string): string => (isActedOn ? withoutNumbers(text) : text);
  const texts = rowTexts(nodes, element).map(normal);
  return row.every((key) => texts.includes(normal(key)));
}

export function isInPlace(element: Element, place: Place): boolean {
  return place.row.length > 0 ? isInRow(element, place) : nearbyText(element) === place.nearby;
}

const headings = new WeakMap<Element, string>();

export function noteHeadingShown(heading: Element): void {
  headings.set(heading, heading.textContent);
}

/** The new text of the heading over an element, if it has changed since the agent saw it. Asking counts as seeing. */
export function changedHeadingOver(element: Element): string | undefined {
  for (const node of lineage(element)) {
    const candidates = [...node.querySelectorAll("h1,h2,h3,h4,h5,h6,[role=heading]")];
    const heading = candidates.findLast(
      (each) => each.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    if (!heading) continue;
    const shown = headings.get(heading);
    noteHeadingShown(heading);
    // A count in brackets, as in "Inbox (3)", does not make it another heading.
    const [before, now] = [shown, heading.textContent].map((text) => text?.replace(/\(\d+\)/, ""));
    return before === undefined || before === now || heading.contains(element) ? undefined : heading.textContent.trim();
  }
  return undefined;
}
