/** Stands for a ref until a line is sent, so that only what an agent is shown uses up ref numbers. */
export const REF = "\0";

/** An element as a line presents it. */
export interface Mention {
  element: Element;
  role: string;
  name: string;
  /** The role, name and state, as they follow the ref. */
  label: string;
}

export interface Line {
  kind: "text" | "heading" | "control" | "row" | "open" | "close" | "frame";
  /** Holds one REF for each mention. */
  text: string;
  mentions: Mention[];
  /** The block that the line comes from. */
  anchor: Element;
  /** Fixed on the screen, and so in view wherever the page is scrolled. */
  pinned?: boolean;
}

/** Siblings that have not been read yet, which is what keeps a huge page cheap. */
export interface Fold {
  kind: "fold";
  elements: Element[];
  unfold(): Item[];
}

export type Item = Line | Fold;

export function* unfolded(items: Item[]): Generator<Line> {
  const stack = items.toReversed();
  for (let item; (item = stack.pop());) {
    if (item.kind === "fold") for (const inner of item.unfold().toReversed()) stack.push(inner);
    else yield item;
  }
}

export function plainLine(text: string, anchor: Element, kind: Line["kind"] = "text"): Line {
  return { kind, text, mentions: [], anchor };
}

export function controlLine(mention: Mention, kind: Line["kind"] = "control"): Line {
  return { kind, text: `${REF} ${mention.label}`, mentions: [mention], anchor: mention.element };
}

// Control codes, icon-font glyphs, and the invisible characters in which instructions can be hidden.
// oxlint-disable-next-line no-control-regex
const UNSEEN = /[\0-\x08\x0e-\x1f\x7f\xad\u200b\u2060-\u2064\ufeff\ue000-\uf8ff]|\udb40[\udc00-\udc7f]/g;

export function withoutUnseen(text: string): string {
  return text.replace(UNSEEN, "");
}

export function squash(text: string): string {
  return text.replace(/[\s\u0085]{2,}|[^\S ]|\u0085/g, " ").trim();
}

export function tidy(text: string | null | undefined): string {
  return text ? squash(withoutUnseen(text)) : "";
}
