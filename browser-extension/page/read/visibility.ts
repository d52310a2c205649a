import { closest, labelsOf, lineage, parentOf } from "../dom";

/**
 * `gone` is not rendered. `faded` and `clipped` are rendered where nobody sees them; `clipped` is how text for screen
 * readers is written.
 */
export type Concealment = "gone" | "faded" | "clipped";

const WHITE = "rgb(255, 255, 255)";

export function isRendered(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true });
}

function hoverSelectors(rules: Iterable<CSSRule>): string[] {
  return [...rules].flatMap((rule) => {
    const isReveal =
      rule instanceof CSSStyleRule && rule.selectorText.includes(":hover") && Number(rule.style.opacity) > 0;
    if (isReveal) return [rule.selectorText.replace(/(?<!\\):hover/g, ":where(*)")];
    if (!(rule instanceof CSSGroupingRule)) return [];
    const inner = hoverSelectors(rule.cssRules);
    return rule instanceof CSSStyleRule
      ? inner.map((selector) => selector.replaceAll("&", `:is(${rule.selectorText})`))
      : inner;
  });
}

const reveals = new WeakMap<CSSStyleSheet, string[]>();

/** Row actions are often transparent until the row is hovered. A person can reach those. */
function isRevealedByHover(element: Element): boolean {
  const root = element.getRootNode();
  if (!(root instanceof Document || root instanceof ShadowRoot)) return false;
  return [...root.styleSheets, ...root.adoptedStyleSheets].some((sheet) => {
    try {
      if (!reveals.has(sheet)) reveals.set(sheet, hoverSelectors(sheet.cssRules));
      return reveals.get(sheet)?.some((selector) => element.matches(selector));
    } catch {
      // Another origin's sheet cannot be read.
      return false;
    }
  });
}

export function isFaded(element: Element, style: CSSStyleDeclaration): boolean {
  if (Number(style.opacity) > 0.05) return false;
  const isFadingIn = element.getAnimations().some(({ playState, effect }) => {
    const last = effect instanceof KeyframeEffect ? effect.getKeyframes().at(-1) : undefined;
    return playState === "running" && Number(last?.["opacity"]) > 0.05;
  });
  return !isFadingIn && !isRevealedByHover(element);
}

function facesAway(element: Element): boolean {
  const turns = [element, parentOf(element)].map((node) =>
    node ? new DOMMatrix(getComputedStyle(node).transform).m33 : 1,
  );
  return turns.reduce((product, turn) => product * turn) < 0;
}

/** The sides of a box that hides what lies beside it, as a carousel hides its other slides. */
export function windowOf(element: Element, box: DOMRect): [left: number, right: number] | undefined {
  const overflows =
    element.scrollWidth > box.width * 1.5 ||
    (element.firstElementChild?.getBoundingClientRect().left ?? Infinity) < box.left - box.width / 2;
  return overflows ? [box.left, box.right] : undefined;
}

/** Judges a box that is not inline by its geometry. */
export function isClipped(element: Element, style: CSSStyleDeclaration, box: DOMRect, position: string): boolean {
  if (box.width <= 1 || box.height <= 1) {
    const overflow = box.width <= 1 ? style.overflowX : style.overflowY;
    if (overflow !== "visible")
      return position !== "static" || !element.querySelector("dialog,[popover],[role=dialog]");
    if (/^matrix\((?:0, 0,|[^,]+, [^,]+, 0, 0,)/.test(style.transform) || style.scale === "0") return true;
  }
  if (position === "fixed" && box.width > 0 && box.height > 0) {
    const isOff =
      box.right <= 0 ||
      box.bottom <= 0 ||
      box.left >= document.documentElement.clientWidth - 1 ||
      box.top >= innerHeight;
    if (isOff && element instanceof HTMLElement && !element.offsetParent) return true;
  }
  if (position === "absolute" || position === "fixed") {
    const clip = style.getPropertyValue("clip");
    if (/^rect\((?:[01]px,? ?){4}\)/.test(clip)) return true;
    if (style.backfaceVisibility === "hidden" && facesAway(element)) return true;
  }
  if (element.hasAttributes() && /^(?:inset\((?:50|100)%|circle\(0px)|opacity\(0\)/.test(style.clipPath + style.filter))
    return true;
  if (box.right >= 0 && (box.bottom >= 0 || position === "static")) return false;
  // Scrolling reaches whatever is not before the start of the document.
  let { right, bottom } = box;
  for (const node of lineage(parentOf(element))) {
    right += Math.abs(node.scrollLeft);
    bottom += node.scrollTop;
  }
  return (right < 0 && style.direction !== "rtl") || bottom < 0;
}

/** Whether text in this colour vanishes into a plain background. Anything layered might put a picture behind it. */
function matchesBackdrop(element: Element, colour: string): boolean {
  for (const node of lineage(element)) {
    const style = getComputedStyle(node);
    if (style.backgroundImage !== "none" || style.textShadow !== "none") return false;
    if (style.backgroundColor !== "rgba(0, 0, 0, 0)") return style.backgroundColor === colour;
    const isLayered = style.position !== "static" || style.display === "grid" || style.marginTop.startsWith("-");
    if (isLayered || style.colorScheme.includes("dark") || node instanceof SVGElement) return false;
  }
  return colour === WHITE && window === top;
}

/** Judges the text directly inside an element. */
export function textConcealment(
  element: Element,
  style: CSSStyleDeclaration,
  isInline: boolean,
): Concealment | undefined {
  if (Number.parseFloat(style.fontSize) < 3) return "faded";
  const colour = style.webkitTextFillColor;
  if (/(?:^rgba\(.*,|\/) 0(?:\.0[0-5]\d*)?\)$/.test(colour)) {
    return closest(element, (node) => getComputedStyle(node).backgroundClip.includes("text")) ? undefined : "faded";
  }
  const isSuspect = colour === WHITE || element.hasAttribute("style");
  if (isSuspect && matchesBackdrop(element, colour)) return "faded";
  if (!isInline && element.hasAttributes() && style.contentVisibility === "hidden") return "gone";
  return !isInline && Number.parseFloat(style.textIndent) < -900 ? "clipped" : undefined;
}

export function imageOf(area: HTMLAreaElement): Element | undefined {
  return document.querySelector(`img[usemap="#${CSS.escape(area.closest("map")?.name ?? "")}"]`) ?? undefined;
}

/** Whether a person can see the element itself, judged from the outside in. */
export function isSeen(element: Element): boolean {
  const hasBox = isRendered(element) && element.localName !== "area";
  if (!hasBox) {
    const holder =
      element instanceof HTMLAreaElement
        ? imageOf(element)
        : getComputedStyle(element).display === "contents" && parentOf(element);
    return holder ? isSeen(holder) : false;
  }
  return !closest(element, (node) => {
    const style = getComputedStyle(node);
    if (node === document.body || node === document.documentElement || style.display === "contents") return false;
    // A fixed box escapes the clipping of its ancestors.
    const isEscaped = node !== element && style.position === "static" && hasFixedBelow(element, node);
    const isCut =
      style.display !== "inline" && !isEscaped && isClipped(node, style, node.getBoundingClientRect(), style.position);
    return isCut || isFaded(node, style);
  });
}

function hasFixedBelow(element: Element, ancestor: Element): boolean {
  return closest(element, (node) => node === ancestor || getComputedStyle(node).position === "fixed") !== ancestor;
}

/** Inputs that pages hide and draw in their own way. */
function isRestyleable(element: Element): boolean {
  return element.matches("input:is([type=checkbox],[type=radio],[type=file],[type=range]),select");
}

/** What a person sees and presses to use an element: itself, or the label of a restyled input. */
export function surfacesOf(element: Element): Element[] {
  const labels = element.matches("input:is([type=checkbox],[type=radio],[type=file])")
    ? labelsOf(element).filter(isSeen)
    : [];
  if (isSeen(element)) return [element, ...labels];
  // Comboboxes keep a transparent or tiny input inside the box that they draw.
  const parent = parentOf(element);
  const isOverlaid = (isRestyleable(element) || element.matches("input[role=combobox]")) && isRendered(element);
  const { width, height } = element.getBoundingClientRect();
  return isOverlaid && width > 1 && height > 1 && parent && isSeen(parent) ? [element, ...labels] : labels;
}
