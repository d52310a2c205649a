import { diffArrays } from "diff";
import { quote } from "../../../src/protocol/wording";
import { type Line, REF } from "../read/lines";
import { isRecycled } from "../refs";

export interface Change {
  mark: "+" | "-" | "~";
  line: Line;
  note?: string;
}

/** Aligning is quadratic in the number of changes. Past this many the order is not compared. */
const MOST_EDITS = 300;
const SHORT_STRETCH = 12;

interface Keyed {
  key: string;
  line: Line;
  context?: string;
}

/** Like controls repeat in every row, so each is keyed with the text before it. */
function keyed(lines: Line[]): Keyed[] {
  let context = "";
  return lines.map((line) => {
    if (line.kind !== "control") context = line.text;
    return { line, context, key: line.kind === "control" ? `${context}\n${line.text}\n` : line.text };
  });
}

/** Like controls can also stand side by side. One that is in both readings, in the same row, matches only itself. */
function keyedPair(before: Line[], after: Line[]): [Keyed[], Keyed[]] {
  const [old, now] = [keyed(before), keyed(after)];
  const controls = new Map(old.filter(({ line }) => line.kind === "control").map((each) => [each.line.anchor, each]));
  for (const [index, each] of now.entries()) {
    const former = each.line.kind === "control" ? controls.get(each.line.anchor) : undefined;
    if (!former || former.context !== each.context) continue;
    former.key += index;
    each.key += index;
  }
  return [old, now];
}

function unordered(before: Keyed[], after: Keyed[]): Change[] {
  const missingFrom = (others: Keyed[], mark: Change["mark"], own: Keyed[]): Change[] => {
    const keys = new Set(others.map(({ key }) => key));
    return own.filter(({ key }) => !keys.has(key)).map(({ line }) => ({ mark, line }));
  };
  const changes = [...missingFrom(after, "-", before), ...missingFrom(before, "+", after)];
  if (changes.length > MOST_EDITS / 2) return changes;
  // Few lines are new, so most have moved, as in a large table that was sorted.
  const first = after.findIndex(({ key }, index) => key !== before[index]?.key);
  return [
    ...before.slice(first).map(({ line }): Change => ({ mark: "-", line })),
    ...after.slice(first).map(({ line }): Change => ({ mark: "+", line })),
  ];
}

function aligned(before: Keyed[], after: Keyed[]): Change[] {
  const parts = diffArrays(before, after, { comparator: (a, b) => a.key === b.key, maxEditLength: MOST_EDITS });
  if (!parts) return unordered(before, after);
  return parts.flatMap(({ added, removed, value }) =>
    added || removed ? value.map(({ line }): Change => ({ mark: added ? "+" : "-", line })) : [],
  );
}

/** Pairs each added line with a removed one that has the same key, in order. */
function pairUp(changes: Change[], keyOf: (line: Line) => unknown): [old: Change, now: Change][] {
  const gone = new Map<unknown, Change[]>();
  for (const change of changes) {
    if (change.mark === "-") gone.set(keyOf(change.line), [...(gone.get(keyOf(change.line)) ?? []), change]);
  }
  gone.delete(undefined);
  return changes.flatMap((change) => {
    const candidates = change.mark === "+" ? (gone.get(keyOf(change.line)) ?? []) : [];
    const at = candidates.findIndex((old) => old.line.kind === change.line.kind);
    return at < 0 ? [] : candidates.splice(at, 1).map((old): [Change, Change] => [old, change]);
  });
}

/** A short stretch, or a thorough shuffle, is listed in its new order. A single far move says where it went. */
function describeMoves(moves: [old: Line, now: Line][], before: Line[], after: Line[]): Change[] {
  const places = moves.flatMap(([old, now]) => [Math.min(before.indexOf(old), after.length - 1), after.indexOf(now)]);
  const stretch = after.slice(Math.min(...places), Math.max(...places) + 1).filter(({ kind }) => kind !== "close");
  if (stretch.length <= SHORT_STRETCH || moves.length > 3) {
    return stretch.map((line, index) => ({
      mark: "~",
      line,
      note: index === 0 ? " (the order has changed; it now goes on as follows)" : "",
    }));
  }
  return moves.map(([, line]) => {
    const previous = after[after.indexOf(line) - 1]?.text.replaceAll(REF, "").trim();
    return { mark: "~", line, note: previous ? ` (moved to after ${quote(previous, 60)})` : " (moved to the top)" };
  });
}

/** What differs between two readings. A line that left and came back from the same element has changed (`~`). */
export function changesBetween(before: Line[], after: Line[]): Change[] {
  const changes = aligned(...keyedPair(before, after)).filter(({ line }) => line.kind !== "close");
  const dropped = new Set<Change>();
  const same: [Change, Change][] = [];
  for (const [old, now] of pairUp(changes, ({ anchor }) => anchor)) {
    if (now.line.mentions.some(({ element }) => isRecycled(element))) continue;
    dropped.add(old);
    now.mark = "~";
    if (old.line.text === now.line.text) same.push([old, now]);
  }
  const rebuilt = pairUp(
    changes.filter((change) => !dropped.has(change)),
    ({ kind, text }) => (kind === "control" ? undefined : text),
  );
  if (same.length + rebuilt.length === 0) return changes.filter((change) => !dropped.has(change));

  // A control also counts as changed when only the text before it has. Aligning on text alone tells that from a move.
  const plain = (lines: Line[]): Keyed[] => lines.map((line) => ({ line, key: line.text }));
  const displaced = new Set(aligned(plain(before), plain(after)).map(({ line }) => line));
  const moves = [...same, ...rebuilt].filter(([, now]) => displaced.has(now.line) || now.line.kind !== "control");
  for (const change of [...same, ...rebuilt].flat()) dropped.add(change);
  const moved =
    moves.length > 0
      ? describeMoves(
          moves.map(([old, now]) => [old.line, now.line]),
          before,
          after,
        )
      : [];
  const listed = new Set(moved.map(({ line }) => line));
  return [...changes.filter((change) => !dropped.has(change) && !listed.has(change.line)), ...moved];
}
