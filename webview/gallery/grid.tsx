import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { when } from "../parts";
import { type Shot, titleOf } from "./shot";

const HEADING = 26;
const CAPTION = 44;
const SPARE = 300;

interface Row {
  top: number;
  height: number;
  heading?: string;
  shots: Shot[];
}

interface GridProps {
  shots: Shot[];
  tileWidth: number;
  selected: string[];
  onSelect: (ids: string[]) => void;
  onOpen: (id: string) => void;
  onDelete: () => void;
}

function layOut(shots: Shot[], columns: number, height: number): Row[] {
  const rows: Row[] = [];
  const add = (row: Omit<Row, "top">): unknown => rows.push({ ...row, top: bottomOf(rows.at(-1)) });
  for (const [group, own] of Map.groupBy(shots, ({ place, agent }) => place?.group ?? agent)) {
    add({ height: HEADING, heading: `${group} (${own.length})`, shots: [] });
    for (let start = 0; start < own.length; start += columns) add({ height, shots: own.slice(start, start + columns) });
  }
  return rows;
}

function bottomOf(row: Row | undefined): number {
  return row ? row.top + row.height : 0;
}

/** Thumbnails by group. Only the rows near the viewport exist, so thousands cost no more than a dozen. */
export function Grid({ shots, tileWidth, selected, onSelect, onOpen, onDelete }: GridProps): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const [view, setView] = useState({ top: 0, width: 0, height: 0 });
  const [cursor, setCursor] = useState(selected.at(-1));
  const measure = (): void => {
    if (box.current)
      setView({ top: box.current.scrollTop, width: box.current.clientWidth, height: box.current.clientHeight });
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    if (cursor) box.current?.focus();
    return () => observer.disconnect();
  }, []);
  const columns = Math.max(1, Math.floor(view.width / tileWidth));
  const height = Math.round((view.width / columns) * 0.56) + CAPTION;
  const rows = useMemo(() => layOut(shots, columns, height), [shots, columns, height]);
  const here = rows.find((row) => row.shots.some(({ id }) => id === cursor));
  useLayoutEffect(() => {
    if (!here || !box.current) return;
    box.current.scrollTop = Math.max(bottomOf(here) - view.height, Math.min(box.current.scrollTop, here.top - HEADING));
  }, [cursor, columns, view.height]);

  const toggle = (id: string): void =>
    onSelect(selected.includes(id) ? selected.filter((other) => other !== id) : [...selected, id]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const order = rows.flatMap((row) => row.shots);
    const steps = {
      ArrowRight: 1,
      ArrowLeft: -1,
      ArrowDown: columns,
      ArrowUp: -columns,
      End: Infinity,
      Home: -Infinity,
    };
    const step = new Map(Object.entries(steps)).get(event.key);
    const at = order.findIndex(({ id }) => id === cursor);
    const next = step && order[Math.max(0, Math.min(order.length - 1, at < 0 && step !== Infinity ? 0 : at + step))];
    if (next) {
      setCursor(next.id);
      if (!event.ctrlKey && !event.metaKey) onSelect([...new Set([...(event.shiftKey ? selected : []), next.id])]);
    } else if (event.key === " " && cursor) toggle(cursor);
    else if (event.key === "Enter" && cursor) onOpen(cursor);
    else if (event.key === "Delete") onDelete();
    else return;
    event.preventDefault();
  };
  const onClick = (event: MouseEvent, id: string): void => {
    setCursor(id);
    if (event.ctrlKey || event.metaKey || event.shiftKey) toggle(id);
    else onSelect([id]);
  };

  const near = rows.filter((row) => bottomOf(row) > view.top - SPARE && row.top < view.top + view.height + SPARE);
  return (
    <div
      ref={box}
      class="scroll grid"
      role="listbox"
      aria-label="Screenshots"
      aria-multiselectable
      aria-activedescendant={here && near.includes(here) ? cursor : undefined}
      tabIndex={0}
      onScroll={measure}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ height: `${bottomOf(rows.at(-1))}px` }}>
        {(view.width > 0 ? near : []).map((row) => (
          <div
            key={row.heading ?? row.shots[0]?.id}
            role="presentation"
            class="shelf"
            style={{ top: `${row.top}px`, height: `${row.height}px` }}
          >
            {row.heading && (
              <span class="heading" aria-hidden="true">
                {row.heading}
              </span>
            )}
            {row.shots.map((shot) => (
              <div
                key={shot.id}
                id={shot.id}
                role="option"
                class={shot.id === cursor ? "tile cursor" : "tile"}
                style={{ width: `${100 / columns}%` }}
                title={shot.place?.url}
                aria-description={shot.place?.group}
                aria-selected={selected.includes(shot.id)}
                onClick={(event) => onClick(event, shot.id)}
                onDblClick={() => onOpen(shot.id)}
              >
                <img src={shot.src} alt="" decoding="async" />
                <span class="name">{titleOf(shot)}</span>
                <span class="note">{when(shot.at)}</span>
              </div>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
