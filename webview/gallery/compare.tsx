import pixelmatch from "pixelmatch";
import type { CSSProperties, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../src/protocol/failure";
import { bitmapOf, describe, drawn, type Shot } from "./shot";

async function paintDifference(canvas: HTMLCanvasElement, before: Shot, after: Shot): Promise<string> {
  const [a, b] = await Promise.all([bitmapOf(before), bitmapOf(after)]);
  const [width, height] = [Math.max(a.width, b.width), Math.max(a.height, b.height)];
  const pixels = (bitmap: ImageBitmap): Uint8ClampedArray =>
    drawn(bitmap, width, height).getImageData(0, 0, width, height).data;
  const output = new ImageData(width, height);
  const changed = pixelmatch(pixels(a), pixels(b), output.data, width, height, {
    threshold: 0.05,
    includeAA: true,
    alpha: 0.25,
  });
  Object.assign(canvas, { width, height }).getContext("2d")?.putImageData(output, 0, 0);
  const sizes = a.width === b.width && a.height === b.height ? "" : " The two differ in size.";
  const share = ((100 * changed) / (width * height)).toFixed(2);
  return (changed === 0 ? "No pixel changed." : `${changed.toLocaleString()} pixels changed (${share}%).`) + sizes;
}

export function Difference({ before, after, zoom }: { before: Shot; after: Shot; zoom: CSSProperties }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [verdict, setVerdict] = useState("Comparing…");
  useEffect(() => {
    if (canvas.current) void paintDifference(canvas.current, before, after).catch(messageOf).then(setVerdict);
  }, [before.id, after.id]);
  return (
    <figure>
      <figcaption aria-live="polite">{verdict}</figcaption>
      <canvas
        ref={canvas}
        role="img"
        aria-label={`What changed from ${describe(before)} to ${describe(after)}`}
        style={zoom}
      />
    </figure>
  );
}
