import { eachChild, isElement, lineage, parentOf } from "./dom";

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

const ROW = "li,tr,[role=row],[role=listitem],[role=option],[role=treeitem]";
const MOST_TEXTS = 24;

interface Content {
  texts: string[];
  values: string[];
}

let cache = new Map<Element, Content>();

const TEXTLESS = new Set("script style select textarea button".split(" "));

/** Contents are cached for one synchronous run, during which the page cannot change. */
function contentOf(root: Element): Content {
  const known = cache.get(root);
  if (known) return known;
  if (cache.size === 0) queueMicrotask(() => (cache = new Map()));
  const content: Content = { texts: [], values: [] };
  let steps = 0;
  const visit = (node: Node): boolean => {
    if (isElement(node)) {
      const tag = node.localName;
      if (tag === "input" && node instanceof HTMLInputElement) {
        if (/^(?:text|email)$/.test(node.type) && node.value) content.values.push(node.value);
      } else if (!TEXTLESS.has(tag) && !node.hasAttribute("contenteditable")) eachChild(node, visit, tag);
    } else if (node.nodeType === Node.TEXT_NODE) {
      const text = node.nodeValue?.trim();
      if (text) content.texts.push(text.slice(0, 200));
    }
    return content.texts.length < MOST_TEXTS && ++steps < 300;
  };
  eachChild(root, visit);
  cache.set(root, content);
  return content;
}

function textsOf(element: Element): string[] {
  return contentOf(element).texts;
}

/** Rows of nothing but fields are told apart by what the fields hold. A field itself is about to be changed. */
function rowTexts(row: Element, element: Element): string[] {
  const { texts, values } = contentOf(row);
  if (texts.length > 0 && values.length === 0) return texts;
  if (element.matches("input:not([type=checkbox]),select,textarea")) return texts;
  return values.length > 0 ? [...texts, ...values] : [element.ariaLabel ?? element.textContent.trim()];
}

function neighboursOf(row: Element): Element[] {
  const [before, after] = [row.previousElementSibling, row.nextElementSibling];
  const near = [before, after, before?.previousElementSibling, after?.nextElementSibling];
  return near.filter((sibling): sibling is Element => sibling?.localName === row.localName);
}

function hasTwinIn(sibling: Element, element: Element): boolean {
  const candidates = sibling.getElementsByTagName(element.localName);
  if (candidates.length === 0 || candidates.length > 20) return false;
  const look = (node: Element): string =>
    `${node.getAttribute("name")} ${node.getAttribute("type")} ${node.textContent}`;
  return [...candidates].some((candidate) => look(candidate) === look(element));
}

function isRepeated(node: Element, element: Element): boolean {
  if (node === element && !node.matches("div:not([role]),article")) return false;
  const neighbours = neighboursOf(node);
  if (node !== element) return neighbours.some((sibling) => hasTwinIn(sibling, element));
  return neighbours.length > 1 && neighbours.every(({ className }) => className === node.className);
}

function rowOf(element: Element): Element | undefined {
  const { body } = document;
  let bare: Element | undefined;
  let node: Element | undefined = element;
  for (let depth = 0; node && node !== body && depth < 10; depth++, node = parentOf(node)) {
    if (node.localName === "td" || (!node.matches(ROW) && !isRepeated(node, element))) continue;
    if (textsOf(node).length > 0) return node;
    bare ??= node;
  }
  return bare;
}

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
  const texts = rowTexts(row, element);
  const others = neighboursOf(row).flatMap((neighbour) => rowTexts(neighbour, element));
  const distinct = texts.filter((text) => !others.includes(text));
  const keys = distinct.length > 0 ? distinct : texts;
  // The first text and the first word say which row it is. Later ones are its status, and may change.
  const worded = keys.find((text) => /\p{L}/u.test(text));
  const chosen =
    others.length === 0 ? keys.slice(0, 2) : [...new Set([keys[0], worded])].filter((text) => text !== undefined);
  const isToldByWords = worded !== undefined && !others.some((text) => withoutNumbers(text) === withoutNumbers(worded));
  return { row: chosen, isToldByWords, nearby: "" };
}

/** `acted` is the element of the latest action, which may well have changed a count in its own row. */
export function isInRow(element: Element, { row, isToldByWords }: Place, acted?: Element): boolean {
  if (row.length === 0) return true;
  // A list's last row has no twin left to show that it is one.
  const holder = rowOf(element) ?? [...lineage(element)].slice(0, 4).find((node) => textsOf(node).length > 0);
  if (!holder) return false;
  const normal = (text: string): string =>
    isToldByWords && acted && holder.contains(acted) ? withoutNumbers(text) : text;
  const texts = rowTexts(holder, element).map(normal);
  return row.every((key) => texts.includes(normal(key)));
}

export function isInPlace(element: Element, place: Place): boolean {
  return place.row.length > 0 ? isInRow(element, place) : nearbyText(element) === place.nearby;
}
