import { eachChild, isElement, parentOf } from "./dom";

/** Finds the row of a list that an element acts on, whatever markup the list is made of. */
export interface Row {
  /** The nodes of the row: one element, or a run of siblings in a flat grid. */
  nodes: Node[];
  neighbours(): Node[][];
}

interface Content {
  texts: string[];
  values: string[];
}

const ROW = "li,tr,[role=row],[role=listitem],[role=option],[role=treeitem]";
const TEXTLESS = new Set("script style select textarea button".split(" "));
const MOST_TEXTS = 24;
/** The most nodes that one row of a flat grid is taken to have. */
const LONGEST_RUN = 16;

let cache = new Map<Node, Content>();

/** Contents are cached for one synchronous run, during which the page cannot change. */
function contentOf(root: Node): Content {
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
      } else if (tag === "img")
        content.values.push(node.getAttribute("alt") || (node.getAttribute("src") ?? "").slice(-80));
      else if (!TEXTLESS.has(tag) && !node.hasAttribute("contenteditable")) eachChild(node, visit, tag);
    } else if (node.nodeType === Node.TEXT_NODE) {
      const text = node.nodeValue?.trim();
      if (text) content.texts.push(text.slice(0, 200));
    }
    return content.texts.length < MOST_TEXTS && ++steps < 300;
  };
  visit(root);
  cache.set(root, content);
  return content;
}

export function textsOf(node: Node): string[] {
  return contentOf(node).texts;
}

/** A row's texts, then its pictures and what its fields hold. A field's own row leaves those out: they are to change. */
export function rowTexts(nodes: Node[], element: Element): string[] {
  const contents = nodes.map(contentOf);
  const texts = contents.flatMap((content) => content.texts);
  const own = contentOf(element).values;
  const values = contents.flatMap((content) => content.values).filter((value) => !own.includes(value));
  if (texts.length > 0 && values.length === 0) return texts;
  if (element.matches("input:not([type=checkbox]),select,textarea")) return texts;
  return values.length > 0 ? [...texts, ...values] : [element.ariaLabel ?? element.textContent.trim()];
}

function likeSiblings(node: Element): Element[] {
  const [before, after] = [node.previousElementSibling, node.nextElementSibling];
  const near = [before, after, before?.previousElementSibling, after?.nextElementSibling];
  return near.filter((sibling): sibling is Element => sibling?.localName === node.localName);
}

function lookOf(node: Element): string {
  return `${node.localName} ${node.getAttribute("name")} ${node.getAttribute("type")} ${node.ariaLabel} ${node.textContent}`;
}

function holdsTwin(sibling: Element, element: Element): boolean {
  const candidates = sibling.getElementsByTagName(element.localName);
  if (candidates.length === 0 || candidates.length > 20) return false;
  const look = lookOf(element);
  return [...candidates].some((candidate) => lookOf(candidate) === look);
}

function isRepeated(node: Element, element: Element): boolean {
  if (node === element && !node.matches("div:not([role]),article")) return false;
  const siblings = likeSiblings(node);
  if (node !== element) return siblings.some((sibling) => holdsTwin(sibling, element));
  return siblings.length > 1 && siblings.every(({ className }) => className === node.className);
}

/** The siblings on one side of `cell`, as far as its next twin. */
function runFrom(cell: Element, side: "previousSibling" | "nextSibling"): { nodes: Node[]; twin?: Element } {
  const nodes: Node[] = [];
  for (let node = cell[side]; node && nodes.length < LONGEST_RUN; node = node[side]) {
    if (isElement(node) && node.localName === cell.localName && lookOf(node) === lookOf(cell))
      return { nodes, twin: node };
    nodes.push(node);
  }
  return { nodes };
}

/** A grid without row elements. A control belongs to what stands before it, or after it if it is a checkbox. */
function flatRow(cell: Element, element: Element): Row | undefined {
  const [before, after] = [runFrom(cell, "previousSibling"), runFrom(cell, "nextSibling")];
  if (!before.twin && !after.twin) return undefined;
  const nodesOf = (each: Element): Node[] => {
    if (element.matches("[type=checkbox],[type=radio]")) return runFrom(each, "nextSibling").nodes;
    // The first row's run would go on into whatever stands above the grid.
    return runFrom(each, "previousSibling")
      .nodes.slice(0, (before.twin ? before : after).nodes.length)
      .toReversed();
  };
  const nodes = nodesOf(cell);
  const neighbours = (): Node[][] => [before.twin, after.twin].flatMap((twin) => (twin ? [nodesOf(twin)] : []));
  return nodes.some((node) => textsOf(node).length > 0) ? { nodes, neighbours } : undefined;
}

export function rowOf(element: Element): Row | undefined {
  const { body } = document;
  let bare: Row | undefined;
  let node: Element | undefined = element;
  for (let depth = 0; node && node !== body && depth < 10; depth++, node = parentOf(node)) {
    if (node.localName === "td") continue;
    const holder = node;
    const isRow = holder.matches(ROW) || isRepeated(holder, element);
    const row = isRow
      ? { nodes: [holder], neighbours: () => likeSiblings(holder).map((sibling) => [sibling]) }
      : undefined;
    const { texts, values } = row ? contentOf(holder) : { texts: [], values: [] };
    if (texts.length > 0 || values.length > contentOf(element).values.length) return row;
    const flat = holder === element || row ? flatRow(holder, element) : undefined;
    if (flat) return flat;
    bare ??= row;
  }
  return bare;
}
