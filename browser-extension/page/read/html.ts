import { clip } from "../../../src/protocol/wording";
import { MASK } from "../../../src/protocol/secrets";
import { isElement, isFrame, shadowRootOf } from "../dom";
import { isSecret } from "../secrets";
import { mentionOf } from "./describe";
import { controlLine, type Line, plainLine, withoutUnseen } from "./lines";
import { isClipped, isFaded, textConcealment } from "./visibility";

const DROPPED = new Set("script style noscript template link meta".split(" "));
const VOID = new Set("area br col embed hr img input source track wbr".split(" "));
const NOISE = /^(?:on.*|style|srcset|srcdoc|sizes|nonce|integrity|data-v-.*|_ng.*|js(?:action|name|controller))$/;

function escape(text: string): string {
  return withoutUnseen(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** An element's attributes, less the values that are secret. */
export function attributesOf(element: Element): [name: string, value: string][] {
  const hides = isSecret(element) || element.matches("input[type=hidden]");
  return [...element.attributes].map(({ name, value }) => {
    const isMasked =
      (hides && name === "value") ||
      /csrf|xsrf|token|secret|password/i.test(name === "content" ? (element.getAttribute("name") ?? "") : name);
    return [name, isMasked && value ? MASK : value];
  });
}

function openingTag(element: Element): string {
  const attributes = attributesOf(element)
    .filter(([name]) => !NOISE.test(name))
    .map(([name, value]) => {
      const short = clip(value.replace(/\s+/g, " "), value.startsWith("data:") ? 30 : 300);
      return short ? ` ${name}="${escape(short).replaceAll('"', "&quot;")}"` : ` ${name}`;
    });
  return `<${element.localName}${attributes.join("")}>`;
}

function isConcealed(element: Element, style: CSSStyleDeclaration): boolean {
  if (element.matches("html,body,option,optgroup") || style.display === "contents") return false;
  if (!element.checkVisibility() || isFaded(element, style)) return true;
  return style.display !== "inline" && isClipped(element, style, element.getBoundingClientRect(), style.position);
}

/** Pieces of markup. A line break is `undefined`; a frame stands for its content. */
type Piece = string | undefined | HTMLIFrameElement;

function* contentOf(element: Element, isForced: boolean): Generator<Piece> {
  const style = getComputedStyle(element);
  const showsText =
    isForced || (style.visibility === "visible" && !textConcealment(element, style, style.display === "inline"));
  const shadow = shadowRootOf(element);
  for (const parent of shadow ? [shadow, element] : [element]) {
    if (parent === shadow) yield `<template shadowrootmode="${shadow.mode}">`;
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (isElement(node)) yield* markupOf(node, isForced);
      else if (node.nodeType === Node.TEXT_NODE && showsText) {
        const text = escape(node.nodeValue ?? "");
        if (style.whiteSpaceCollapse === "collapse") yield text.replace(/\s+/g, " ");
        else yield* text.split(/[\n\r\u2028\u2029]/).flatMap((line, index) => (index > 0 ? [undefined, line] : [line]));
      }
    }
    if (parent === shadow) yield "</template>";
  }
}

function* markupOf(element: Element, isForced: boolean): Generator<Piece> {
  const tag = element.localName;
  if (DROPPED.has(tag)) return;
  const style = getComputedStyle(element);
  const isBlock = !style.display.startsWith("inline") && style.display !== "table-cell";
  if (isBlock) yield undefined;
  yield openingTag(element);
  if (VOID.has(tag)) return;
  if (!isForced && isConcealed(element, style)) yield element.firstChild ? "<!-- not visible -->" : "";
  else if (isFrame(element)) yield element;
  else if (tag !== "svg" || element.querySelector("text")) yield* contentOf(element, isForced);
  yield `</${tag}>`;
}

/** Markup without scripts, styles and unseen content. An element that is asked for by name is shown even if hidden. */
export function* htmlLines(root: Element, outer: boolean): Generator<Line> {
  const isForced = !root.checkVisibility() && getComputedStyle(root).display !== "contents";
  let text = "";
  for (const piece of outer ? markupOf(root, isForced) : contentOf(root, isForced)) {
    if (typeof piece === "string") {
      text += piece;
      continue;
    }
    if (text.trim()) yield plainLine(text.trimEnd(), root);
    text = "";
    if (piece) yield controlLine(mentionOf(piece, { role: "iframe", content: "" }), "frame");
  }
  if (text.trim()) yield plainLine(text.trimEnd(), root);
}
