import { clip, quote } from "../../../src/protocol/wording";
import { labelsOf } from "../dom";
import { mentionOf } from "./describe";
import { controlLine, type Line, type Mention, plainLine, REF, tidy, unfolded } from "./lines";
import { contentName, givenName, UNSEEN_NAME } from "./names";
import { CONTAINERS, isControlRole, MESSAGES, NAMED_BY_CONTENT, roleOf, VALUED } from "./roles";
import { isDataRow, isOnlyText, readRow, writeCell, writeHeading, writeListItem } from "./structure";
import { isRendered, isSeen, surfacesOf, textConcealment } from "./visibility";
import type { Notation, Visit, Walker } from "./walker";

const MEDIA = new Set(["video", "audio", "canvas"]);
/** A clickable card with more text than this is shown line by line. */
const CARD_LENGTH = 200;

function mention(walker: Walker, element: Element, role: string, content?: string): Mention {
  return mentionOf(element, {
    role,
    content,
    focused: element === walker.options.focused,
    allOptions: walker.options.allOptions,
  });
}

function writeField(walker: Walker, visit: Visit): void {
  const { element, role } = visit;
  walker.out.mention(mention(walker, element, role), false);
  // An ARIA combobox may wrap the real input and its list.
  const isWrapper = element.localName !== "select" && element.querySelector("input,button,a[href],[role]");
  if (isWrapper && !element.hasAttribute("contenteditable")) walker.block(visit, { ...visit.context, muted: true });
}

/** Some text of its own and a few controls, rather than a whole widget. */
function isRowLike(lines: Line[]): boolean {
  return (
    lines.length <= 8 &&
    lines.some(({ kind }) => kind === "text" || kind === "heading") &&
    lines.every(({ kind }) => kind !== "open")
  );
}

/** Controls that hold their own name, and may hold further controls. */
function writeNamed(walker: Walker, visit: Visit, role: string): void {
  const { element, style, isInline, context } = visit;
  const { out } = walker;
  const isWord = role === "link" || (isInline && (role === "clickable" || role === "hoverable"));
  const emit = (content: string): void => {
    if (!isInline) out.flush();
    out.mention(mention(walker, element, role, content), isWord || (out.isSingleLine && role === "clickable"));
    if (!isInline) out.flush();
  };
  if (isOnlyText(element) && !element.localName.includes("-") && !textConcealment(element, style, isInline)) {
    const raw = element.textContent;
    if (/^\s/.test(raw)) out.write(" ");
    emit(tidy(raw) || contentName(element, undefined, style));
    return /\s$/.test(raw) ? out.write(" ") : undefined;
  }
  const lines = [...unfolded(walker.capture(visit, "lines", { ...context, muted: false }).items)];
  const holdsControls = lines.some(({ mentions }) => mentions.length > 0);
  const length = lines.reduce((sum, { text }) => sum + text.length, 0);
  if (!holdsControls && (lines.length < 2 || length < CARD_LENGTH || out.isSingleLine)) {
    const isAllText =
      lines.length === 1 &&
      lines[0]?.text === tidy(element.textContent) &&
      !element.querySelector("[aria-hidden],[aria-label],[alt],svg");
    return emit(isAllText ? (lines[0]?.text ?? "") : contentName(element, undefined, style));
  }
  const sole = lines.length === 1 && lines[0]?.kind === "control" ? lines[0]?.mentions[0] : undefined;
  // A tab or menu item around a link is one control.
  if (sole?.role === "link" && isControlRole(visit.role)) return emit(sole.name);
  // A wrapper that only passes its clicks on, or handles them for the controls inside, adds nothing to those.
  const isWrapper =
    !isControlRole(visit.role) &&
    role !== "draggable" &&
    (sole || (holdsControls && style.cursor !== "pointer" && !isRowLike(lines)));
  const isWatcher = role === "hoverable" && holdsControls && lines.length > 3;
  if (!isWrapper && !isWatcher) {
    const [first] = lines;
    const isTitle = first?.kind === "text" && first.mentions.length === 0;
    if (isTitle) lines.shift();
    emit(isTitle ? first.text.replace(/^- /, "") : clip(contentName(element, undefined, style), 60));
  }
  for (const line of lines) out.adopt(line);
}

function writeRow(walker: Walker, visit: Visit): boolean {
  const { element, improvised } = visit;
  if (walker.out.isSingleLine || !isDataRow(element)) return false;
  const row = readRow(walker, visit);
  const role =
    improvised || (element.hasAttribute("aria-selected") || element.hasAttribute("aria-expanded") ? "row" : "");
  if (row && role) {
    const own = mention(walker, element, role, "");
    const states = own.label.match(/ (?:selected|expanded|collapsed|disabled|focused)\b/g)?.join("") ?? "";
    row.text = `${REF} ${role}${states} ${row.text}`;
    row.mentions.unshift({ ...own, name: contentName(element) });
  }
  if (row) walker.out.push(row);
  return true;
}

function writeContainer(walker: Walker, visit: Visit): boolean {
  const { element, role, improvised } = visit;
  const { out } = walker;
  const name = givenName(element);
  const scrolls = improvised === "scrollable";
  if (out.isSingleLine || (!name && !scrolls && /^(?:group|region|form|tabpanel)$/.test(role))) return false;
  const kind = CONTAINERS.has(role) ? role : improvised;
  const label = [kind, name && quote(name), scrolls && kind !== improvised && improvised].filter(Boolean).join(" ");
  // Only a container that can itself be acted on needs a ref.
  const opening: Line =
    scrolls || role === "listbox"
      ? { ...controlLine({ element, role: kind, name, label }), kind: "open" }
      : plainLine(`[${label}]`, element, "open");
  out.push(opening);
  const start = out.items.length;
  walker.block({ ...visit, isInline: false });
  if (out.items.length === start) out.items.pop();
  else out.push(plainLine(`[/${kind}]`, element, "close"));
  return true;
}

function writeMessage(walker: Walker, visit: Visit): boolean {
  if (walker.out.isSingleLine) return false;
  const lines = [...unfolded(walker.capture(visit, "lines").items)];
  const words = lines.filter(({ mentions }) => mentions.length === 0);
  const text = words.map((line) => line.text).join(" ");
  if (text) walker.out.push(plainLine(`${visit.role} ${quote(text, text.length)}`, visit.element));
  for (const line of lines) if (line.mentions.length > 0) walker.out.push(line);
  return true;
}

/** A label's text is its control's name, and so is not repeated. A restyled input that is hidden appears here. */
function writeLabel(walker: Walker, visit: Visit): boolean {
  const { element: label, context } = visit;
  const control = label instanceof HTMLLabelElement ? label.control : null;
  const surfaces = control && !context.inert ? surfacesOf(control) : [];
  if (!control || surfaces.length === 0) return false;
  if (!surfaces.includes(control) && labelsOf(control).find(isSeen) === label) {
    walker.out.mention(mention(walker, control, roleOf(control)), false);
  }
  const isNamedElsewhere =
    control.hasAttribute("aria-label") && !givenName(control).includes(contentName(label, control));
  walker.block(visit, { ...context, muted: !isNamedElsewhere });
  return true;
}

function writeImage(walker: Walker, { element, context }: Visit): void {
  const map =
    element instanceof HTMLImageElement && element.useMap
      ? document.getElementsByName(element.useMap.slice(1))[0]
      : undefined;
  for (const area of map?.querySelectorAll("area[href]") ?? [])
    walker.out.mention(mention(walker, area, "link", ""), false);
  const name = context.muted || element.ariaHidden === "true" ? "" : givenName(element);
  if (name && element.getBoundingClientRect().width > 2) walker.out.write(` img ${quote(name, 2 * UNSEEN_NAME)} `);
}

function writeEmbedded(walker: Walker, { element, role }: Visit): void {
  const { width, height } = element.getBoundingClientRect();
  if (width < 4 || height < 4 || !isRendered(element)) return;
  const own = mention(walker, element, role, "");
  if (role === "iframe") walker.out.push(controlLine(own, "frame"));
  else walker.out.mention(own, false);
}

function writeUsable(walker: Walker, visit: Visit): boolean {
  const { element, tag, role, improvised } = visit;
  if (role === "iframe" || MEDIA.has(role)) writeEmbedded(walker, visit);
  else if (tag === "input" || tag === "select" || VALUED.has(role)) writeField(walker, visit);
  else if (NAMED_BY_CONTENT.has(role)) writeNamed(walker, visit, role);
  else if (improvised && improvised !== "scrollable" && !CONTAINERS.has(role) && !MESSAGES.has(role)) {
    // Whatever is drawn inside a label works through the label's control.
    if (visit.context.muted && element.closest("label")) return false;
    const isLabel =
      element.id !== "" && document.querySelector(`[role=combobox][aria-labelledby~="${CSS.escape(element.id)}"]`);
    if (isLabel) return true;
    writeNamed(walker, visit, improvised);
  } else return false;
  return true;
}

/** The notation of a snapshot: text as it is, and a ref for everything that can be used. */
export const snapshotNotation: Notation = (walker, visit) => {
  const { tag, role, improvised, context } = visit;
  if (!role && !improvised && tag !== "label" && tag !== "svg") return false;
  if (tag === "label" && writeLabel(walker, visit)) return true;
  if (role === "row" && writeRow(walker, visit)) return true;
  if (writeCell(walker, visit, () => (!context.inert && writeUsable(walker, visit)) || walker.block(visit)))
    return true;
  if (context.inert ? tag === "select" || tag === "textarea" : writeUsable(walker, visit)) return true;
  if (CONTAINERS.has(role) || improvised === "scrollable") return writeContainer(walker, visit);
  if (MESSAGES.has(role)) return writeMessage(walker, visit);
  if (role === "heading") return writeHeading(walker, visit);
  if (role === "listitem") return writeListItem(walker, visit);
  if (role === "img" || tag === "svg") writeImage(walker, visit);
  return role === "img" && tag !== "svg" && !visit.element.firstElementChild;
};
