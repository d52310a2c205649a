import { clip } from "../../../src/protocol/wording";
import { byIds, eachChild, isElement, labelsOf, parentOf } from "../dom";
import { squash, tidy, withoutUnseen } from "./lines";
import { isClipped, isFaded, textConcealment } from "./visibility";

/** Text that only a screen reader gets is kept this short, since nobody checks what it says. */
export const UNSEEN_NAME = 100;

const UNNAMING = new Set("script style noscript template input select textarea option".split(" "));

function generated(element: Element, pseudo: string): string {
  const { content } = getComputedStyle(element, pseudo);
  return /^"((?:[^"\\]|\\.)*)"$/.exec(content)?.[1]?.replace(/\\(.)/g, "$1") ?? "";
}

export function generatedText(element: Element): string {
  return generated(element, "::before") + generated(element, "::after");
}

interface Reading {
  /** `spoken` adds text for screen readers. `any` adds faded and generated text, for a control with no other name. */
  takes: "seen" | "spoken" | "any";
  /** The control that is being named, which a label around it must leave out. */
  skip?: Element | undefined;
}

function textIn(element: Element, style: CSSStyleDeclaration, reading: Reading, depth: number): string {
  let text = "";
  let concealment: string | undefined | null = null;
  eachChild(element, (child) => {
    if (isElement(child)) text += depth < 50 ? contribution(child, reading, depth + 1) : "";
    else if (child.nodeType === Node.TEXT_NODE) {
      if (concealment === null) {
        concealment =
          style.visibility === "visible" ? textConcealment(element, style, style.display === "inline") : "gone";
      }
      const data = withoutUnseen(child.nodeValue ?? "");
      if (!concealment) text += data;
      else if (
        concealment === "clipped" ? reading.takes !== "seen" : concealment === "faded" && reading.takes === "any"
      )
        text += clip(squash(data), UNSEEN_NAME);
    }
  });
  return reading.takes === "any" ? generated(element, "::before") + text + generated(element, "::after") : text;
}

function contribution(element: Element, reading: Reading, depth: number): string {
  const tag = element.localName;
  if (tag === "br" || element === reading.skip || UNNAMING.has(tag))
    return tag === "style" || tag === "script" ? "" : " ";
  if (element.ariaHidden === "true" && reading.takes === "spoken") return "";
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === "none" || (reading.takes !== "any" && isFaded(element, style))) return "";
  const own = element.getAttribute("aria-label") || graphicName(element);
  if (own) return ` ${clip(tidy(own), UNSEEN_NAME)} `;
  const text = textIn(element, style, reading, depth);
  if (display === "inline" || display === "contents") return text;
  const mustCheck = reading.takes === "seen" || text.length > UNSEEN_NAME;
  const isUnseen = mustCheck && isClipped(element, style, element.getBoundingClientRect(), style.position);
  if (isUnseen && reading.takes === "seen") return "";
  return ` ${isUnseen ? clip(squash(text), UNSEEN_NAME) : text} `;
}

export function graphicName(element: Element): string {
  if (element instanceof SVGElement) return tidy(element.querySelector(":scope > title")?.textContent);
  return tidy(element.getAttribute("alt"));
}

/** The name that an element's content gives it, as a screen reader would put it together. */
export function contentName(element: Element, skip?: Element, style = getComputedStyle(element)): string {
  const name = squash(textIn(element, style, { takes: "spoken", skip }, 0));
  if (name) return name;
  // Faded text is a name only where a picture has taken its place.
  const isPictured =
    style.backgroundImage !== "none" ||
    style.maskImage !== "none" ||
    element.querySelector("img,svg,[aria-hidden]") !== null ||
    ["::before", "::after"].some((pseudo) => getComputedStyle(element, pseudo).content !== "none");
  return isPictured ? clip(tidy(textIn(element, style, { takes: "any", skip }, 0)), UNSEEN_NAME) : "";
}

export function seenText(element: Element): string {
  return squash(textIn(element, getComputedStyle(element), { takes: "seen" }, 0));
}

function labelText(label: Element, control: Element): string {
  if (label === control) return tidy(control.ariaLabel) || contentName(control);
  const text =
    tidy(label.ariaLabel) || (label.checkVisibility() || label.localName === "slot" ? contentName(label, control) : "");
  return text || clip(tidy(label.textContent), UNSEEN_NAME);
}

/** A name given by ARIA or by the markup's own means, which outranks the content. */
export function givenName(element: Element, tag = element.localName): string {
  if (element.hasAttribute("aria-labelledby")) {
    const labels = element.ariaLabelledByElements ?? byIds(element, "aria-labelledby");
    const name = squash(labels.map((label) => labelText(label, element)).join(" "));
    if (name) return name;
  }
  const label = tidy(element.getAttribute("aria-label"));
  if (label || tag === "a") return clip(label, 2 * UNSEEN_NAME);
  const caption = tag === "fieldset" ? element.querySelector(":scope > legend") : null;
  const labels = caption ? [caption] : labelsOf(element);
  const text = squash(labels.map((each) => labelText(each, element)).join(" ")) || graphicName(element);
  if (text || !(element instanceof HTMLInputElement) || !/^(?:button|submit|reset|image)$/.test(element.type))
    return text;
  return tidy(element.value) || (element.type === "button" ? "" : element.type === "reset" ? "Reset" : "Submit");
}

export function tooltipName(element: Element): string {
  const [name = ""] = ["title", "placeholder", "aria-placeholder"]
    .map((key) => tidy(element.getAttribute(key)))
    .filter(Boolean);
  return clip(name, UNSEEN_NAME);
}

const ANY_CONTROL = "input:not([type=hidden]),select,textarea,button,[role=textbox],[contenteditable]";

/** The text that a person would take for an unlabelled field's label: before it, or after a checkbox. */
export function textBeside(field: Element, isAfter: boolean): string {
  let node: Element | undefined = field;
  for (let depth = 0; node && node !== document.body && depth < 3; depth++, node = parentOf(node)) {
    const step = (from: Node): Node | null => (isAfter ? from.nextSibling : from.previousSibling);
    for (let sibling = step(node); sibling; sibling = step(sibling)) {
      if (
        isElement(sibling) &&
        (sibling.matches(`${ANY_CONTROL},a[href],img,[role],h1,h2`) || sibling.querySelector(ANY_CONTROL))
      )
        return "";
      const isText = sibling.nodeType === Node.TEXT_NODE;
      const text = isElement(sibling)
        ? squash(contribution(sibling, { takes: "spoken" }, 0))
        : isText
          ? tidy(sibling.nodeValue)
          : "";
      if (/[\p{L}\p{N}]/u.test(text))
        return text.length > 80 || (isElement(sibling) && sibling.scrollHeight > 60) ? "" : text;
    }
  }
  return "";
}

const FILLER =
  /^(?:fa[srlbd]?|fas|bi|mdi|icons?|ico|btn|button|glyphicon|material|symbols|outlined?|solid|regular|svg|img|images?|lucide|feather|codicon|octicon|ui|js|is|has|sm|md|lg|xs|xl|fw|root|wrapper|container|inner|item|link|flex|inline|block|cursor|pointer|css|focused|.|.*\d.*)$/;

function meaningful(text: string | null | undefined): string {
  const parts = (text ?? "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/);
  return [...new Set(parts.filter((part) => part && !FILLER.test(part)))].slice(0, 3).join("-").slice(0, 30);
}

/** A word for an unnamed icon, from its title, image file or class. */
export function hintFor(element: Element): string {
  const family = [element, ...[...element.querySelectorAll("*")].slice(0, 6)];
  const fileOf = (url: string | null | undefined): string | undefined =>
    url?.startsWith("data:") ? undefined : /([\w-]+)(?:\.\w+)?(?:\?.*)?$/.exec(url ?? "")?.[1];
  const sources: ((node: Element) => string | null | undefined)[] = [
    (node) => node.getAttribute("title") ?? node.getAttribute("data-icon") ?? node.getAttribute("data-tooltip"),
    (node) =>
      fileOf(
        node.getAttribute("src") ??
          (node.localName === "use" ? (node.getAttribute("href") ?? node.getAttribute("xlink:href")) : null),
      ),
    (node) => [...node.classList].filter((name) => /icon|^(?:fa|bi|mdi|lucide|feather)-/i.test(name)).join(" "),
    (node) => fileOf(/url\("(.*?)"\)/.exec(getComputedStyle(node).backgroundImage)?.[1]),
    (node) => node.getAttribute("data-testid") ?? node.getAttribute("name") ?? node.getAttribute("data-action"),
    (node) => node.getAttribute("class"),
    (node) => node.id || fileOf(node.getAttribute("href")),
  ];
  for (const source of sources) {
    for (const node of family) {
      const hint = meaningful(source(node));
      if (hint) return hint;
    }
  }
  return "";
}
