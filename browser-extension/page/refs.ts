import { Failure } from "../../src/protocol/failure";
import { disarm } from "../../src/protocol/notation";
import { quote } from "../../src/protocol/wording";
import { missingRef } from "../shared/refs";
import { queryAll } from "./dom";
import {
  changedHeadingOver,
  isInPlace,
  isInRow,
  noteHeadingShown,
  type Place,
  placeOf,
  withoutNumbers,
} from "./identity";
import { brief, describe } from "./read/describe";
import { type Line, type Mention, REF } from "./read/lines";
import { surfacesOf } from "./read/visibility";

interface Entry {
  ref: string;
  element: WeakRef<Element>;
  tag: string;
  role: string;
  name: string;
  /** A link that leads somewhere is known by its target, which is much cheaper to remember than its row. */
  href: string | undefined;
  place: Place | undefined;
}

/** Past this many refs, those of elements that are long gone are forgotten. */
const PRUNE_AT = 20_000;

const entries = new Map<string, Entry>();
const byElement = new WeakMap<Element, Entry>();
let pruneAt = PRUNE_AT;
let acted: WeakRef<Element> | undefined;

/** The tab's next free ref number. The background lends it with each call, so no two frames or pages share a ref. */
export const counter = { next: 1 };

export function noteActed(element: Element): void {
  acted = new WeakRef(element);
}

function targetOf(element: Element): string | undefined {
  const href = element.localName === "a" ? element.getAttribute("href") : null;
  const isScripted =
    !href ||
    /^(?:#[!/]?$|javascript:)/.test(href) ||
    /^[^\d?#]*(?:delete|remove|edit)[^\d?#]*$|^#(?:delete|remove|edit)$/i.test(href);
  return isScripted ? undefined : href;
}

function stillMeans(entry: Entry, element: Element): boolean {
  if (entry.place) return isInRow(element, entry.place, acted?.deref());
  return targetOf(element) === entry.href || placeOf(element).row.length === 0;
}

/** Whether a ref has been given out for the element that no longer means it. */
export function isRecycled(element: Element): boolean {
  const entry = byElement.get(element);
  return entry !== undefined && !stillMeans(entry, element);
}

export function existingRef(element: Element): string | undefined {
  return byElement.get(element)?.ref;
}

/** The element's ref. A node that has been reused for another row gets a new one. */
export function refOf({ element, role, name }: Mention): string {
  const known = byElement.get(element);
  // Its replacement is found by the place that it had.
  if (known && !element.isConnected) return known.ref;
  const href = targetOf(element);
  const place = href === undefined ? placeOf(element) : undefined;
  const isSameRow = place !== undefined && place.row.join() === known?.place?.row.join();
  const ref = known && (isSameRow || stillMeans(known, element)) ? known.ref : `e${counter.next++}`;
  const entry = { ref, element: new WeakRef(element), tag: element.localName, role, name, href, place };
  entries.set(ref, entry);
  byElement.set(element, entry);
  if (entries.size > pruneAt) {
    for (const old of entries.values()) if (!old.element.deref()) entries.delete(old.ref);
    pruneAt = PRUNE_AT + 2 * entries.size;
  }
  return ref;
}

/** A line as the agent gets it. */
export function render(
  { text, mentions, kind, anchor }: Pick<Line, "text" | "mentions"> & Partial<Line>,
  refFor = refOf,
): string {
  if (kind === "heading" && anchor) noteHeadingShown(anchor);
  let index = 0;
  const safe = disarm(text);
  return mentions.length === 0
    ? safe
    : safe.replaceAll(REF, () => {
        const mention = mentions[index++];
        return mention ? refFor(mention) : "";
      });
}

/** `e8 button "Cancel"`, for use in a sentence. */
export function nameInFull(element: Element): string {
  const mention = describe(element);
  return `${refOf(mention)} ${brief(mention)}`;
}

/** For reading back: the ref's element even if the page has since removed it. */
export function currentElementOf(ref: string): Element {
  const element = entries.get(ref)?.element.deref();
  try {
    return element?.isConnected ? element : resolveRef(ref, false);
  } catch (error) {
    if (element) return element;
    throw error;
  }
}

export function hasRef(ref: string): boolean {
  return entries.has(ref);
}

/** Frameworks reuse a button's node for another button. A count in its name may change, though. */
function relabelled({ role, name }: Entry, element: Element): Mention | undefined {
  if (!/^(?:button|link|menuitem|tab|option)$/.test(role) || !element.checkVisibility()) return undefined;
  const now = describe(element);
  const [shown, current] = [withoutNumbers(name).replace(/…$/, ""), withoutNumbers(now.name)];
  // A snapshot names a card by its first line alone.
  return shown === current || (element.childElementCount > 0 && current.includes(shown)) ? undefined : now;
}

function replacementsFor(entry: Entry): Element[] {
  return queryAll(CSS.escape(entry.tag)).filter((candidate) => {
    if (targetOf(candidate) !== entry.href || (entry.place && !isInPlace(candidate, entry.place))) return false;
    const { role, name } = describe(candidate);
    // An element that has a ref of its own in good standing was there beside this one, and so is not its replacement.
    const isTaken =
      byElement.has(candidate) && !isRecycled(candidate) && (byElement.get(candidate)?.place?.row.length ?? 0) === 0;
    return role === entry.role && name === entry.name && !isTaken && surfacesOf(candidate).length > 0;
  });
}

/** The element that a ref means now: the same one, or its only re-rendered replacement. */
export function resolveRef(ref: string, isForAction: boolean): Element {
  const entry = entries.get(ref);
  if (!entry) throw missingRef(ref, counter.next);
  const element = entry.element.deref();
  const was = `${ref} ${entry.role}${entry.name ? ` ${quote(entry.name, 60)}` : ""}`;
  const isThere = element?.isConnected === true;
  if (isThere && stillMeans(entry, element)) {
    const now = isForAction ? relabelled(entry, element) : undefined;
    const heading = isForAction && !now ? changedHeadingOver(element) : undefined;
    if (heading !== undefined) {
      throw new Failure(
        "stale_ref",
        `the heading over ${was} has changed to ${quote(heading)}. Nothing was done; if you still mean it, call again`,
      );
    }
    if (!now) return element;
    throw new Failure(
      "stale_ref",
      `${was} now reads ${quote(now.name, 60)}. Nothing was done; if you still mean it, use ${refOf(now)} again`,
    );
  }
  const [only, another] = replacementsFor(entry);
  if (only && !another) {
    entry.element = new WeakRef(only);
    if (!byElement.has(only) || isRecycled(only)) byElement.set(only, entry);
    return only;
  }
  const row = entry.place?.row.length ? ` beside ${quote(entry.place.row.join(" "), 60)}` : "";
  const fate = another
    ? "was re-rendered and several elements match it"
    : isThere
      ? "is gone: its node now serves another row"
      : "is no longer on the page";
  throw new Failure("stale_ref", `${was}${row} ${fate}. Nothing was done; take a new browser_snapshot`);
}
