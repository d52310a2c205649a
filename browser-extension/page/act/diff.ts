import { diffArrays } from "diff";
import type { Line } from "../read/lines";
import { isRecycled } from "../refs";

export interface Change {
  mark: "+" | "-" | "~";
  line: Line;
}

/** Aligning is quadratic in the number of changes. Past this many the order is not compared. */
const MOST_EDITS = 300;

interface Keyed {
  key: string;
  line: Line;
}

/** Like controls repeat in every row, so each is keyed with the text before it. */
function keyed(lines: Line[]): Keyed[] {
  let context = "";
  return lines.map((line) => {
    if (line.kind !== "control") context = line.text;
    return { line, key: line.kind === "control" ? `${context}\n${line.text}` : line.text };
  });
}

function unordered(before: Keyed[], after: Keyed[]): Change[] {
  const missingFrom = (others: Keyed[], mark: Change["mark"], own: Keyed[]): Change[] => {
    const keys = new Set(others.map(({ key }) => key));
    return own.filter(({ key }) => !keys.has(key)).map(({ line }) => ({ mark, line }));
  };
  return [...missingFrom(after, "-", before), ...missingFrom(before, "+", after)];
}

function aligned(before: Keyed[], after: Keyed[]): Change[] {
  const parts = diffArrays(before, after, { comparator: (a, b) => a.key === b.key, maxEditLength: MOST_EDITS });
  if (!parts) return unordered(before, after);
  return parts.flatMap(({ added, removed, value }) =>
    added || removed ? value.map(({ line }): Change => ({ mark: added ? "+" : "-", line })) : [],
  );
}

/** What differs between two readings. A line that left and came back from the same element has changed (`~`). */
export function changesBetween(before: Line[], after: Line[]): Change[] {
  const changes = aligned(keyed(before), keyed(after)).filter(({ line }) => line.kind !== "close");
  const gone = new Map<Element, Change[]>();
  for (const change of changes) {
    if (change.mark === "-") gone.set(change.line.anchor, [...(gone.get(change.line.anchor) ?? []), change]);
  }
  const dropped = new Set<Change>();
  for (const change of changes) {
    const { line } = change;
    const twin =
      change.mark === "+"
        ? gone.get(line.anchor)?.find((old) => old.line.kind === line.kind && !dropped.has(old))
        : undefined;
    if (!twin || line.mentions.some(({ element }) => isRecycled(element))) continue;
    dropped.add(twin);
    change.mark = "~";
    // Only the text before this control changed. The same line of text in another place has moved, which does count.
    if (twin.line.text === line.text && line.kind === "control") dropped.add(change);
  }
  return changes.filter((change) => !dropped.has(change));
}
