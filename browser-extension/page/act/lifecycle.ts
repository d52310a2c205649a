import { clip } from "../../../src/protocol/wording";
import type { Aftermath } from "../../shared/main-world";
import type { Report, Settled } from "../../shared/page-api";
import { ask } from "../bridge";
import { contains, focusedElement } from "../dom";
import { frameHandle } from "../frames";
import { type Line, REF, tidy } from "../read/lines";
import { openModal } from "../read/modal";
import { shown } from "../read/page";
import { withOwnRef } from "../read/profiles";
import { costOf } from "../read/views";
import { isSeen } from "../read/visibility";
import { existingRef, nameInFull, render } from "../refs";
import { type Change, changesBetween } from "./diff";
import { guard } from "./guard";
import { CANVAS } from "./looks";
import { looksLikeOption } from "./options";
import { awaitParsed } from "./parsing";
import { settle } from "./settle";
import { subject } from "./subject";
import { Watch, watched } from "./watch";

const SHOWN_REMOVALS = 6;
const LINE_LENGTH = 500;
/** A document that is still arriving after this long is read as far as it has come. */
const PARSING_MS = 3000;

function restart(isLoad: boolean): void {
  watched.current?.stop();
  watched.current = new Watch(isLoad);
}

export function begin(): void {
  restart(false);
  ask("begin");
}

export function end(): Aftermath {
  watched.current?.stop();
  watched.current = undefined;
  guard("none");
  const answer = ask("end");
  return {
    problems: (Array.isArray(answer?.problems) ? answer.problems.slice(0, 50) : []).map((problem) => ({
      text: render({ text: tidy(String(problem?.text)), mentions: [] }),
      stack: String(problem?.stack).slice(0, 4000),
    })),
    lostPopup: answer?.lostPopup === true,
    openedChooser: answer?.openedChooser === true,
  };
}

export async function awaitLoad(capMs: number): Promise<Settled> {
  const { aborts } = subject;
  while (!(await awaitParsed(PARSING_MS)) && subject.aborts === aborts) {
    if (document.body?.innerText.trim()) return { pending: ["the page itself is still loading"] };
  }
  // With no script there is nothing to wait for, and no need to sit through the first paint.
  if (document.scripts.length === 0 && !document.querySelector("[onload],meta[http-equiv=refresh i]"))
    return { pending: [] };
  restart(true);
  return settle(capMs);
}

function shorten(line: Line, length: number): Line {
  const text = clip(line.text, length);
  return { ...line, text, mentions: line.mentions.slice(0, text.split(REF).length - 1) };
}

/** A removed container stands for its content, and a long run of removals is only counted. */
function removals(changes: Change[]): { kept: Set<Change>; others: number } {
  const all = changes.filter(({ mark }) => mark === "-");
  let container: Element | undefined;
  const outermost = all.filter(({ line }) => {
    if (container && contains(container, line.anchor)) return false;
    container = line.kind === "open" && !/^\[(?:main|form|region)/.test(line.text) ? line.anchor : undefined;
    return true;
  });
  return { kept: new Set(outermost.slice(0, SHOWN_REMOVALS)), others: Math.max(0, outermost.length - SHOWN_REMOVALS) };
}

function urgency({ mark, line }: Change, modal: Element | undefined): number {
  return /^(?:alert|status) "/.test(line.text) || (modal && contains(modal, line.anchor)) ? 0 : mark === "-" ? 2 : 1;
}

function renderChange({ mark, line, note = "" }: Change): string {
  const text =
    mark === "-"
      ? render(shorten(line, 80), ({ element }) => existingRef(element) ?? "")
          .trim()
          .replaceAll("]()", "]")
      : render(looksLikeOption(line) ? withOwnRef(line) : shorten(line, LINE_LENGTH));
  return `${mark} ${text}${note}`;
}

function passingNotes(watch: Watch, after: Line[]): string[] {
  const present = watch.glimpses.size > 0 ? [...watch.before, ...after].map(({ text }) => text).join("\n") : "";
  const passed = [...watch.glimpses].filter(
    (text) => !present.includes(text.replace(/^(?:alert|status) "(.*)"$|^- (.*)$/, "$1$2")),
  );
  const focused = focusedElement();
  const hasMoved =
    focused &&
    focused !== watch.focusedBefore &&
    !(subject.element && (contains(subject.element, focused) || contains(focused, subject.element)));
  const plain = (text: string): string => render({ text: clip(text, 200), mentions: [] });
  return [
    ...watch.removedFarAway.filter(Boolean).map((text) => `- ${plain(text)}`),
    ...passed.slice(-3).map((text) => `± ${plain(text)} (came and went)`),
    ...[...watch.invalidFields]
      // A page may check its fields at every key. These are the ones about which the browser has told the user.
      .filter((field) => field.matches(":user-invalid"))
      .slice(0, 3)
      .map(
        (field) => `! ${nameInFull(field)} is invalid: ${plain(tidy(String(Reflect.get(field, "validationMessage"))))}`,
      ),
    ...(hasMoved && focused.localName !== "iframe" ? [`focus is on ${nameInFull(focused)}`] : []),
  ];
}

/** Ends the action in this frame, and says what it changed. */
export function report(budget: number): Report {
  const watch = watched.current;
  const after = watch?.after() ?? [];
  const changes = changesBetween(watch?.before ?? [], after);
  const modal = openModal();
  const { kept, others } = removals(changes);
  const candidates = changes.filter((change) => change.mark !== "-" || kept.has(change));
  const chosen = new Set<Change>();
  let left = budget;
  for (const change of candidates.toSorted((a, b) => urgency(a, modal) - urgency(b, modal))) {
    if ((left -= costOf(shorten(change.line, change.mark === "-" ? 80 : LINE_LENGTH)) + 1) >= 0) chosen.add(change);
  }
  const added = changes.filter(({ mark }) => mark === "+").length;
  const isReplaced =
    !modal &&
    added >= 3 &&
    added > after.length * 0.7 &&
    changes.filter(({ mark }) => mark === "-").length > (watch?.before.length ?? 0) * 0.5;
  const isNewPage = isReplaced || (watch?.hadModal === true && !modal && !shown.page);
  const lines = isNewPage ? [] : candidates.filter((change) => chosen.has(change)).map(renderChange);
  if (others > 0 && !isNewPage) lines.push(`- (${others} more)`);
  if (watch) lines.push(...passingNotes(watch, after).filter((note) => !isNewPage || note.startsWith("±")));
  if (watch && lines.length === 0 && !isNewPage) lines.push(...watch.looks.describe(watch.newAnimations()));
  const newFrames = [...chosen].flatMap(({ mark, line }) =>
    mark === "+" && line.kind === "frame" ? frameHandle(line.anchor) : [],
  );
  const downloads = watch?.downloads ?? [];
  subject.element = undefined;
  subject.surfaces = [];
  return {
    ...end(),
    lines,
    omitted: isNewPage ? 0 : candidates.length - chosen.size,
    isNewPage,
    newFrames,
    downloads,
    copied: watch?.copied,
    selection: lines.length === 0 ? watch?.looks.describeSelection() : undefined,
    doubt: lines.length === 0 && [...document.getElementsByTagName("canvas")].some(isSeen) ? CANVAS : undefined,
    limits: [...(watch?.limits ?? [])].slice(0, 3),
  };
}
