import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Action } from "../parts";
import { Difference } from "./compare";
import { describe, type Shot } from "./shot";

interface ViewerProps {
  /** One to look at, or two to compare, the older first. */
  shots: Shot[];
  onStep: (step: number) => void;
  onClose: () => void;
  children: ComponentChildren;
}

const ZOOM_STEP = 1.5;

export function Viewer({ shots, onStep, onClose, children }: ViewerProps): JSX.Element {
  const stage = useRef<HTMLDivElement>(null);
  /** Nothing means that it fits. */
  const [scale, setScale] = useState<number>();
  const [showsDifference, setShowsDifference] = useState(false);
  useEffect(() => stage.current?.focus(), []);
  const zoomBy = (factor: number): void => {
    const picture = stage.current?.querySelector("img,canvas");
    const natural = picture instanceof HTMLImageElement ? picture.naturalWidth : Number(picture?.getAttribute("width"));
    setScale(Math.min(8, Math.max(0.1, (scale ?? ((picture?.clientWidth ?? 1) / natural || 1)) * factor)));
  };
  const keys: Record<string, (() => void) | false> = {
    Escape: onClose,
    "+": () => zoomBy(ZOOM_STEP),
    "=": () => zoomBy(ZOOM_STEP),
    "-": () => zoomBy(1 / ZOOM_STEP),
    0: () => setScale(undefined),
    // Zoomed in, the arrows scroll.
    ArrowRight: !scale && (() => onStep(1)),
    ArrowLeft: !scale && (() => onStep(-1)),
  };
  const onKeyDown = ({ key }: KeyboardEvent): void => {
    const run = keys[key];
    if (run) run();
  };
  const zoom = scale ? { zoom: scale, maxWidth: "none" } : {};
  const [before, after] = shots;
  return (
    <div class="pane" onKeyDown={onKeyDown}>
      <div class="toolbar">
        <Action icon="arrow-left" label="Back to all screenshots" run={onClose} />
        <span class="grow" />
        {after && (
          <Action
            icon="diff-single"
            label="Show the changed pixels"
            pressed={showsDifference}
            run={() => setShowsDifference(!showsDifference)}
          />
        )}
        <Action icon="zoom-out" label="Zoom out" run={() => zoomBy(1 / ZOOM_STEP)} />
        <button
          class="action figure"
          title="Switch between fitted and actual size"
          onClick={() => setScale(scale ? undefined : 1)}
        >
          {scale ? `${Math.round(scale * 100)}%` : "Fit"}
        </button>
        <Action icon="zoom-in" label="Zoom in" run={() => zoomBy(ZOOM_STEP)} />
        {children}
      </div>
      <div
        ref={stage}
        class={scale ? "scroll stage zoomed" : "scroll stage"}
        role="group"
        aria-label="Screenshot"
        tabIndex={0}
      >
        {showsDifference && before && after ? (
          <Difference before={before} after={after} zoom={zoom} />
        ) : (
          shots.map((shot) => (
            <figure key={shot.id}>
              <figcaption title={shot.place?.url}>{describe(shot)}</figcaption>
              <img src={shot.src} alt={`By ${shot.agent}, of ${shot.place?.url ?? "a page"}`} style={zoom} />
            </figure>
          ))
        )}
      </div>
    </div>
  );
}
