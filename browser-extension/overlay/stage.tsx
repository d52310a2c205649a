import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { FromSurface, Shown } from "../shared/asking";
import type { Box, Point } from "../shared/input";

const STEPS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const SMALLEST_REGION = 6;

interface StageProps {
  shown: Shown;
  /** The page's viewport as it is now, which the stage covers at whatever scale. */
  measure: () => { width: number; height: number };
  send: (message: FromSurface) => void;
}

function between(a: Point, b: Point): Box {
  return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), width: Math.abs(a.x - b.x), height: Math.abs(a.y - b.y) };
}

/** Takes a point or a region, by pointer or by keyboard. */
export function Stage({ shown: { ask, mark, isWriting }, measure, send }: StageProps): JSX.Element {
  const [cross, setCross] = useState<Point>();
  const [, redraw] = useState<Point>();
  // Events can come faster than renders.
  const { current } = useRef<{ cursor?: Point; corner?: Point | undefined }>({});
  const takesRegion = ask.mode === "region" || ask.mode === "annotate";

  const moveTo = (point: Point, byKey = false): Point => {
    redraw((current.cursor = point));
    setCross(byKey ? point : undefined);
    if (!current.corner && ask.mode !== "region" && !isWriting) send({ type: "hover", point });
    return point;
  };
  const finish = (point: Point): void => {
    const region = current.corner && between(current.corner, point);
    current.corner = undefined;
    if (region && Math.min(region.width, region.height) >= SMALLEST_REGION) send({ type: "place", place: { region } });
    else if (ask.mode !== "region") send({ type: "place", place: { point } });
  };
  const onPointer = (event: PointerEvent): void => {
    const { currentTarget: stage, type, button } = event;
    if (!(stage instanceof Element) || (type !== "pointermove" && button !== 0)) return;
    const { x, y, width, height } = stage.getBoundingClientRect();
    const size = measure();
    const point = moveTo({
      x: ((event.clientX - x) * size.width) / width,
      y: ((event.clientY - y) * size.height) / height,
    });
    if (type === "pointerup" && stage.hasPointerCapture(event.pointerId)) finish(point);
    else if (type === "pointerdown") {
      stage.setPointerCapture(event.pointerId);
      current.corner = takesRegion ? point : undefined;
    }
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    const size = measure();
    const { x, y } = current.cursor ?? { x: size.width / 2, y: size.height / 2 };
    const pace = event.shiftKey ? 50 : 10;
    const within = (value: number, most: number): number => Math.max(0, Math.min(most - 1, value));
    if (step) moveTo({ x: within(x + step.x * pace, size.width), y: within(y + step.y * pace, size.height) }, true);
    else if (event.key !== "Enter" && event.key !== " ") return;
    else if (takesRegion && !current.corner && (ask.mode === "region" || event.key === " "))
      current.corner = moveTo({ x, y }, true);
    // A key that the user meant for something else must not answer.
    else if (current.cursor) finish({ x, y });
    event.preventDefault();
  };

  const size = measure();
  const placed = ({ x, y, width = 0, height = 0 }: Point & Partial<Box>) => ({
    left: `${(100 * x) / size.width}%`,
    top: `${(100 * y) / size.height}%`,
    width: `${(100 * width) / size.width}%`,
    height: `${(100 * height) / size.height}%`,
  });
  const outline = current.corner && current.cursor ? { box: between(current.corner, current.cursor), label: "" } : mark;
  return (
    <div
      class="stage"
      role="application"
      aria-label="The page. Arrow keys move the pointer, and Enter picks."
      tabIndex={0}
      onPointerMove={onPointer}
      onPointerDown={onPointer}
      onPointerUp={onPointer}
      onKeyDown={onKeyDown}
    >
      {outline && (
        <div class={outline.box.y < 30 ? "outline high" : "outline"} style={placed(outline.box)}>
          {outline.label && <span role="status">{outline.label}</span>}
        </div>
      )}
      {cross && <div class="cross" style={placed(cross)} />}
    </div>
  );
}
