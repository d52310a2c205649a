/** The flat tree: the document as it is rendered, through open and closed shadow roots and their slots. */

const HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

export function isElement(node: Node): node is Element {
  return node.nodeType === Node.ELEMENT_NODE;
}

/** Asking for a closed root is slow, so a "no" is remembered until the page may have attached one. */
let rootless = new WeakSet<Element>();
let knownRoots: ShadowRoot[] | undefined;
const treeChanges = new MutationObserver(forgetRoots);

function forgetRoots(): void {
  knownRoots = undefined;
  treeChanges.disconnect();
}

export function forgetRootless(): void {
  rootless = new WeakSet();
  forgetRoots();
}

export function shadowRootOf(element: Element, tag = element.localName): ShadowRoot | null {
  if ((!HOSTS.has(tag) && !tag.includes("-")) || rootless.has(element) || element === globalThis.tabwireOverlay)
    return null;
  const root = element.shadowRoot ?? closedRootOf(element);
  if (!root && HOSTS.has(tag)) rootless.add(element);
  return root;
}

function closedRootOf(element: Element): ShadowRoot | null {
  // Firefox puts this privilege on the element.
  if ("openOrClosedShadowRoot" in element)
    return element.openOrClosedShadowRoot instanceof ShadowRoot ? element.openOrClosedShadowRoot : null;
  return element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null;
}

function slotOf(node: Element, host: Element): Element | undefined {
  const slots = shadowRootOf(host)?.querySelectorAll("slot") ?? [];
  return [...slots].find((slot) => slot.assignedElements().includes(node));
}

export function parentOf(element: Element): Element | undefined {
  const parent = element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!parent || !isElement(parent)) return undefined;
  return element.assignedSlot ?? (parent.localName.includes("-") ? slotOf(element, parent) : undefined) ?? parent;
}

/** The element, then each of its ancestors. */
export function* lineage(element: Element | undefined): Generator<Element> {
  for (let node = element; node; node = parentOf(node)) yield node;
}

export function closest(element: Element, test: string | ((candidate: Element) => boolean)): Element | undefined {
  for (const node of lineage(element)) if (typeof test === "string" ? node.matches(test) : test(node)) return node;
  return undefined;
}

export function contains(outer: Element, inner: Element): boolean {
  return outer.contains(inner) || closest(inner, (node) => node === outer) !== undefined;
}

/** Visits an element's rendered children, until `visit` returns `false`. */
export function eachChild(element: Element, visit: (child: Node) => unknown, tag = element.localName): void {
  const assigned = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : undefined;
  if (assigned?.length) return void assigned.every((child) => visit(child) !== false);
  let child = (shadowRootOf(element, tag) ?? element).firstChild;
  while (child && visit(child) !== false) child = child.nextSibling;
}

function rootsIn(root: Document | ShadowRoot | Element): ShadowRoot[] {
  const roots = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  for (let node: Node | null = root; node; node = walker.nextNode()) {
    const shadow = isElement(node) ? shadowRootOf(node) : null;
    if (shadow) roots.push(shadow);
  }
  return roots;
}

/** The document's own shadow roots, remembered until its tree changes or the page may have attached one. */
export function documentRoots(): ShadowRoot[] {
  if (knownRoots && treeChanges.takeRecords().length === 0) return knownRoots;
  treeChanges.observe(document, { subtree: true, childList: true });
  return (knownRoots = rootsIn(document));
}

/** Matches in `root` and in every shadow root below it, each root's in document order. */
export function queryAll(
  selector: string,
  root: Document | ShadowRoot | Element = document,
  roots = rootsIn(root),
): Element[] {
  return [...root.querySelectorAll(selector), ...roots.flatMap((shadow) => queryAll(selector, shadow))];
}

function descend(start: Element | null, step: (root: ShadowRoot) => Element | null): Element | undefined {
  let element = start ?? undefined;
  for (let root; element && (root = shadowRootOf(element));) {
    const inner = step(root);
    if (!inner || inner === element || inner.getRootNode() !== root) break;
    element = inner;
  }
  return element;
}

export function elementAt(x: number, y: number): Element | undefined {
  const hitIn = (root: Document | ShadowRoot): Element | null => {
    const hit = root.elementFromPoint(x, y);
    return hit === globalThis.tabwireOverlay
      ? (root.elementsFromPoint(x, y).find((under) => under !== hit) ?? null)
      : hit;
  };
  return descend(hitIn(document), hitIn);
}

export function focusedElement(): Element | undefined {
  const element = descend(document.activeElement, (root) => root.activeElement);
  return element === document.body && !document.body.isContentEditable ? undefined : element;
}

export function isTextBox(element: Element | undefined): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

export function isFrame(element: Element): element is HTMLIFrameElement {
  return element.localName === "iframe" || element.localName === "frame";
}

export function byIds(element: Element, attribute: string): Element[] {
  const root = element.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return [];
  return (element.getAttribute(attribute) ?? "").split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  return "labels" in element && element.labels instanceof NodeList
    ? [...element.labels].filter((label) => label instanceof HTMLLabelElement)
    : [];
}

export function pageRoot(): Element {
  return document.body ?? document.documentElement;
}
