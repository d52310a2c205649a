import { clip, quote } from "../../../src/protocol/wording";
import { contains, focusedElement, isElement, isTextBox, parentOf } from "../dom";
import { tidy } from "../read/lines";
import { isSeen } from "../read/visibility";
import { nameInFull } from "../refs";
import { isSecret } from "../secrets";
import { selectedText } from "./clipboard";
import type { Glide } from "./glide";
import { scrolledLine } from "./scrolling";
import { subject } from "./subject";

const MOST_NOTED = 200;
const MOST_TOLD = 3;
/** Classes and attributes that follow the pointer or the focus, and so come with every action. */
const FEEDBACK = /hover|focus|ripple|touched|dirty|pristine|data-pressed/i;
const NOTED = /^(?:class|style|src|srcset|placeholder|dir|data-.*)$/;
export const CANVAS = "what a canvas shows is not compared; take a browser_screenshot";
const FORMATTING = "b,strong,i,em,u,s,strike,del,sub,sup,code,mark,font,span[style]";

/** What is selected, or else where a text box has its caret. */
function selectionLine(): string | undefined {
  const text = tidy(selectedText());
  if (text) return `~ the selection is now ${quote(text, 200)}`;
  const field = focusedElement();
  if (!isTextBox(field) || isSecret(field) || !field.value || field.selectionStart === null) return undefined;
  return `~ the caret is now after ${field.selectionStart} of ${field.value.length} characters`;
}

/** The element that an animation leaves changed. */
function lastingTarget({ effect }: Animation): Element | null {
  return effect instanceof KeyframeEffect &&
    /forwards|both/.test(effect.getTiming().fill ?? "") &&
    !effect.pseudoElement
    ? effect.target
    : null;
}

function playerLine({ localName, paused, muted, currentTime }: HTMLMediaElement): string {
  return `~ the ${localName} is ${paused ? "paused" : "playing"}${muted ? ", muted," : ""} at ${Math.round(currentTime)} s`;
}

/** Changes that a person would see but a snapshot does not show. They are told when there is nothing else to tell. */
export class Looks {
  private readonly before = new Map<Element, Record<string, string | null>>();
  private reformatted: Element | undefined;
  private readonly scrolledTo = scrollY;
  private readonly title = document.title;
  private readonly selection = selectionLine();
  private player: HTMLMediaElement | undefined;

  constructor(
    private readonly glide: Glide,
    signal: AbortSignal,
  ) {
    const hear = ({ target }: Event): unknown => target instanceof HTMLMediaElement && (this.player = target);
    for (const type of ["play", "pause", "seeking", "volumechange"])
      addEventListener(type, hear, { signal, capture: true });
  }

  note(element: Element, attribute: string | null, oldValue: string | null): void {
    if (!attribute || this.before.size >= MOST_NOTED) return;
    const isDrawn = element instanceof SVGElement || element.matches("style,link[rel~=stylesheet i]");
    if (FEEDBACK.test(attribute) || !(NOTED.test(attribute) || (isDrawn && !attribute.startsWith("aria-")))) return;
    this.before.set(element, { [attribute]: oldValue, ...this.before.get(element) });
  }

  /** Bold or italic text in an editor reads as plain text does. */
  noteChildren(parent: Element, ...lists: NodeList[]): void {
    if (this.reformatted || !(parent instanceof HTMLElement && parent.isContentEditable)) return;
    if (lists.some((nodes) => [...nodes].some((node) => isElement(node) && node.matches(FORMATTING))))
      this.reformatted = parent.closest("[contenteditable]") ?? parent;
  }

  describe(animations: Animation[]): string[] {
    const { element: acted } = subject;
    const near = acted && (parentOf(acted) ?? acted);
    const distance = (element: Element): number =>
      near && (contains(near, element) || contains(element, near)) ? 0 : 1;
    const lines: string[] = [];
    for (const element of [...this.before.keys()].toSorted((a, b) => distance(a) - distance(b))) {
      const change = lines.length < MOST_TOLD && this.changeOf(element);
      if (change && element.matches("style,link")) lines.push("~ the page changed a stylesheet");
      else if (change && (element.matches("html,body") || isSeen(element)))
        lines.push(`~ ${element.matches("html,body") ? "the page" : nameInFull(element)} ${change}`);
    }
    // A ripple has no text.
    const moved = animations.map(lastingTarget).find((element) => element?.textContent.trim() && isSeen(element));
    if (moved) lines.push(`~ ${nameInFull(moved)} was animated`);
    if (this.player) lines.push(playerLine(this.player));
    if (this.reformatted)
      lines.push(`~ ${nameInFull(this.reformatted)} changed its formatting; browser_get_html shows it`);
    if (document.title !== this.title) lines.push(`~ the page's title is now ${quote(document.title, 100)}`);
    const page = acted && Math.abs(scrollY - this.scrolledTo) > 100 && document.scrollingElement;
    const scrolled = this.glide.describe() ?? (page && scrolledLine(page));
    if (scrolled) lines.push(scrolled);
    if (acted?.localName === "canvas") lines.push(`(${CANVAS})`);
    return lines;
  }

  describeSelection(): string | undefined {
    const selection = selectionLine();
    return selection === this.selection ? undefined : selection;
  }

  private changeOf(element: Element): string | undefined {
    const { class: oldClass, style: oldStyle, ...others } = this.before.get(element) ?? {};
    const [had, has] = [
      oldClass === undefined ? element.getAttribute("class") : oldClass,
      element.getAttribute("class"),
    ].map((text) => (text ?? "").split(/\s+/));
    const only = (these: string[] = [], those: string[] = []): string =>
      these
        .filter((name) => !those.includes(name) && !FEEDBACK.test(name))
        .join(" ")
        .trim();
    if (only(has, had)) return `gained the class ${quote(only(has, had), 60)}`;
    if (only(had, has)) return `lost the class ${quote(only(had, has), 60)}`;
    const [drawn] = Object.entries(others).find(([name, old]) => element.getAttribute(name) !== old) ?? [];
    const word = /^[\w-]{1,20}$/.exec(element.getAttribute(drawn ?? "") ?? "")?.[0];
    if (drawn) return `changed its ${clip(drawn.replace(/[^\w-]/g, ""), 40)}${word ? ` to ${quote(word)}` : ""}`;
    const style = element.getAttribute("style") ?? "";
    const fresh = style
      .split(";")
      .filter((rule) => !(oldStyle ?? "").includes(rule.trim()))
      .join(";")
      .trim();
    return oldStyle === undefined || (oldStyle ?? "") === style
      ? undefined
      : `changed its style${fresh && ` to ${quote(fresh, 80)}`}`;
  }
}
