import { clip } from "../../../src/protocol/wording";
import { eachChild, isElement, shadowRootOf } from "../dom";
import { type Item, withoutUnseen } from "./lines";
import { generatedText } from "./names";
import { improvisedRole, isControlRole, roleOf } from "./roles";
import { isClipped, isFaded, surfacesOf, textConcealment, windowOf } from "./visibility";
import { LineWriter, type Shape } from "./writer";

/** What an element inherits from those around it. */
export interface Context {
  cursor: string;
  /** Its text is already a control's name. */
  muted: boolean;
  /** Its controls cannot be used. */
  inert: boolean;
  preformatted: boolean;
  /** What lies outside these sides cannot be seen. */
  window?: [left: number, right: number] | undefined;
  listDepth: number;
  depth: number;
}

/** An element that can be seen, with what the walker has learnt about it. */
export interface Visit {
  element: Element;
  tag: string;
  role: string;
  /** What it can be used for though its role does not say so. */
  improvised: string;
  style: CSSStyleDeclaration;
  isInline: boolean;
  context: Context;
}

/** Turns elements into lines. Returns `false` to have the element's content read in the ordinary way. */
export type Notation = (walker: Walker, visit: Visit) => boolean;

export interface WalkOptions {
  notation: Notation;
  /** Leaves a block unread for now. */
  defer?: ((element: Element, box: DOMRect) => boolean) | undefined;
  /** Elements that are known to be deferred, without a look at them. */
  deferred?: ((element: Element) => boolean) | undefined;
  skip?: ((element: Element) => boolean) | undefined;
  focused?: Element | undefined;
  ignoreInert?: boolean;
  /** Lists every option of a select, not only the first ones. */
  allOptions?: boolean;
  /** Collects the shadow roots that the walk has entered. */
  roots?: Set<ShadowRoot>;
}

const UNRENDERED = new Set(
  "script style noscript template head meta link title desc defs datalist source track".split(" "),
);
const STARTS_WORD = /^[\p{L}\p{N}$€£]/u;
const VISIBLE = { opacityProperty: true, visibilityProperty: true };
/** Nesting past this would overflow the stack. The HTML parser itself stops at 512. */
const MAX_DEPTH = 600;
/** How many small deferred siblings are read at a time. */
const UNFOLD_RUN = 50;
/** A block of more elements than the first is read only when its turn comes, and past the second so are its children. */
const UNFOLD_ALONE = 15;
const UNFOLD_SIZE = 3000;

export const TOP: Context = { cursor: "auto", muted: false, inert: false, preformatted: false, listDepth: 0, depth: 0 };

/** Walks the rendered tree, leaving out what nobody can see. */
export class Walker {
  out: LineWriter;
  /** Content that is being captured for one line or one name cannot be left for later. */
  private captures = 0;
  private readonly invisible = new Set<Element>();

  constructor(
    readonly options: WalkOptions,
    anchor: Element,
  ) {
    this.out = new LineWriter(anchor);
  }

  static read(elements: Element[], options: WalkOptions, context = TOP): Item[] {
    const [first] = elements;
    if (!first) return [];
    const walker = new Walker(options, first);
    for (const element of elements) walker.element(element, context, false);
    walker.out.flush();
    return walker.out.items;
  }

  /** Reads an element's content into a writer of its own. */
  capture(visit: Visit, shape: Shape, context = visit.context): LineWriter {
    const outer = this.out;
    const inner = (this.out = new LineWriter(visit.element, shape));
    this.captures++;
    this.content({ ...visit, context });
    this.captures--;
    inner.flush();
    this.out = outer;
    return inner;
  }

  /** Reads an element's content as a block, or as part of the running line if it is inline. */
  block(visit: Visit, context = visit.context): void {
    const { out } = this;
    const inner = context === visit.context ? visit : { ...visit, context };
    if (visit.isInline) return this.content(inner);
    const { anchor } = out;
    out.flush();
    out.anchor = visit.element;
    this.content(inner);
    out.flush();
    out.anchor = anchor;
  }

  private content(visit: Visit): void {
    const { element, tag, context } = visit;
    const shadow = this.options.roots && shadowRootOf(element, tag);
    if (shadow) this.options.roots?.add(shadow);
    const hidesText = context.muted || (tag === "details" && !element.hasAttribute("open"));
    let showsText: boolean | undefined;
    const read = (node: Node): void => {
      if (isElement(node)) this.element(node, context, this.captures === 0);
      else if (!hidesText && node.nodeType === Node.TEXT_NODE) {
        const text = node.nodeValue ?? "";
        if (!context.preformatted && !/\S/.test(text)) this.out.write(" ");
        else if ((showsText ??= this.showsText(visit))) this.text(text, context);
      }
    };
    eachChild(element, read, tag);
    // A badge may be nothing but generated text. Asking for that is slow, so only empty elements are asked.
    if (!element.firstChild && !hidesText && element.hasAttribute("class")) {
      const text = generatedText(element);
      if (/[\p{L}\p{N}]{2}/u.test(text) && this.showsText(visit)) this.out.write(` ${clip(withoutUnseen(text), 100)} `);
    }
  }

  private showsText({ element, style, isInline }: Visit): boolean {
    return !this.invisible.has(element) && !textConcealment(element, style, isInline);
  }

  private text(raw: string, { preformatted }: Context): void {
    const text = withoutUnseen(raw);
    if (!preformatted || this.out.isSingleLine) return this.out.write(text);
    for (const [index, line] of text.split(/[\n\r\u2028\u2029\u0085]/).entries()) {
      if (index > 0) this.out.flush();
      if (index > 0 || this.out.isEmpty) this.out.prefix = /^[ \t]*/.exec(line)?.[0] ?? "";
      this.out.write(line);
    }
  }

  private element(element: Element, outer: Context, mayDefer: boolean): void {
    const { options } = this;
    if (mayDefer && options.deferred?.(element)) return this.defer(element, outer);
    const tag = element.localName;
    if (UNRENDERED.has(tag) || outer.depth > MAX_DEPTH || options.skip?.(element)) return;
    if (tag === "br") return this.out.flush();

    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") return;
    let isConcealed = false;
    if (!element.checkVisibility(VISIBLE)) {
      if (display !== "contents" && !element.checkVisibility()) return;
      isConcealed = isFaded(element, style);
      // A child can make itself visible again.
      if (style.visibility !== "visible") this.invisible.add(element);
    }
    let isPinned = false;
    let scrolls = false;
    let { window } = outer;
    const isFlow = display === "inline" || display === "contents";
    const hasAttributes = element.hasAttributes();
    // Measuring is the dearest step, and a bare table cell or wrapper is neither clipped nor pinned.
    const isPlain =
      !hasAttributes &&
      !outer.window &&
      !(mayDefer && options.defer) &&
      (display.startsWith("table-") || (style.position === "static" && style.overflow === "visible"));
    if (!isFlow && !isPlain && tag !== "body" && tag !== "html") {
      const box = element.getBoundingClientRect();
      const { position } = style;
      isConcealed ||= isClipped(element, style, box, position);
      if (mayDefer && !isConcealed && !display.startsWith("inline") && options.defer?.(element, box))
        return this.defer(element, outer);
      isPinned = position === "fixed";
      const { overflow } = style;
      scrolls = box.height > 30 && /auto|scroll/.test(overflow);
      isConcealed ||=
        window !== undefined && !isPinned && box.width > 1 && (box.right <= window[0] + 1 || box.left >= window[1] - 1);
      if (overflow !== "visible" || isPinned)
        window = /^(?:hidden|clip)/.test(overflow) ? windowOf(element, box) : undefined;
    }
    if (isConcealed && !((tag === "input" || tag === "select") && surfacesOf(element).includes(element))) return;

    const isShown = !this.invisible.has(element);
    const role = isShown ? roleOf(element, tag, hasAttributes) : "";
    const cursor = role === "link" ? "pointer" : style.cursor;
    const inert = outer.inert || (hasAttributes && !options.ignoreInert && element.hasAttribute("inert"));
    const mayImprovise = isShown && !inert && !isControlRole(role) && tag !== "body" && tag !== "html";
    let improvised = mayImprovise ? improvisedRole(element, cursor === outer.cursor ? "" : cursor, hasAttributes) : "";
    if (
      scrolls &&
      mayImprovise &&
      (element.scrollHeight > element.clientHeight + 4 || element.scrollWidth > element.clientWidth + 4)
    ) {
      improvised = "scrollable";
    }
    const preformatted =
      outer.preformatted || tag === "pre" || (!isFlow && hasAttributes && style.whiteSpaceCollapse !== "collapse");
    const context = { ...outer, window, cursor, inert, preformatted, depth: outer.depth + 1 };
    const isInline = isFlow || display.startsWith("inline") || display.startsWith("ruby");
    const visit = { element, tag, role, improvised, style, isInline, context };

    const start = isPinned ? (this.out.flush(), this.out.items.length) : 0;
    if (isInline) this.out.write(isFlow ? this.gapBefore(visit) : " ");
    if (!options.notation(this, visit)) this.block(visit);
    if (isInline) this.out.write(isFlow ? this.gapAfter(visit) : " ");
    if (isPinned) for (const item of this.out.items.slice(start)) if (item.kind !== "fold") item.pinned = true;
  }

  /** Keeps `$19<sup>99</sup>`, and words that only a margin separates, from running together. */
  private gapBefore({ element, tag, style }: Visit): string {
    if (!this.out.endsInWord || !STARTS_WORD.test(element.textContent)) return "";
    if (tag === "sup") return "^";
    return Number.parseFloat(style.marginLeft) + Number.parseFloat(style.paddingLeft) > 2 ? " " : "";
  }

  private gapAfter({ element, tag, style }: Visit): string {
    if (!this.out.endsInWord || !STARTS_WORD.test(element.nextSibling?.textContent ?? "")) return "";
    return tag === "sup" || Number.parseFloat(style.marginRight) + Number.parseFloat(style.paddingRight) > 2 ? " " : "";
  }

  private defer(element: Element, context: Context): void {
    const { out, options } = this;
    out.flush();
    const last = out.items.at(-1);
    const isSameRun =
      last?.kind === "fold" && last.elements.length < UNFOLD_RUN && last.elements[0]?.parentNode === element.parentNode;
    if (isSameRun) return void last.elements.push(element);
    out.push(foldOf([element], options, context));
  }
}

function foldOf(elements: Element[], options: WalkOptions, context: Context): Item {
  const open = (element: Element): Item[] => {
    const size = element.getElementsByTagName("*").length;
    if (elements.length > 1 && size > UNFOLD_ALONE) return [foldOf([element], options, context)];
    const inner = { ...options, deferred: undefined, defer: size > UNFOLD_SIZE ? () => true : undefined };
    return element.isConnected ? Walker.read([element], inner, context) : [];
  };
  return { kind: "fold", elements, unfold: () => elements.flatMap(open) };
}
