import type { Box } from "../shared/input";
import type { ImageFormat } from "./drivers/driver";

export interface Label {
  ref: string;
  box: Box;
}

/** All boxes are in CSS pixels, relative to the viewport. */
export interface Darkroom {
  format: ImageFormat;
  /** What the capture covers, whatever its resolution. */
  shows: Box;
  area: Box;
  scale: number;
  labels: Label[];
  blanks: Box[];
}

export interface Picture {
  base64: string;
  format: ImageFormat;
  width: number;
  height: number;
}

const LABEL_COLOUR = "#c4006b";

function pngWidth(base64: string): number | undefined {
  const header = Uint8Array.from(atob(base64.slice(0, 32)), (character) => character.charCodeAt(0));
  return base64.startsWith("iVBOR") ? new DataView(header.buffer).getUint32(16) : undefined;
}

function encode(blob: Blob): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(blob);
  return new Promise((resolve) =>
    reader.addEventListener("load", () =>
      resolve(typeof reader.result === "string" ? reader.result.replace(/^.*?,/, "") : ""),
    ),
  );
}

function drawLabel(pen: OffscreenCanvasRenderingContext2D, ref: string, { x, y, width, height }: Box): void {
  pen.strokeStyle = pen.fillStyle = LABEL_COLOUR;
  pen.strokeRect(x, y, width, height);
  const [left, top] = [Math.max(0, x), y >= 13 ? y - 13 : Math.max(0, y)];
  pen.fillRect(left, top, pen.measureText(ref).width + 4, 13);
  pen.fillStyle = "#fff";
  pen.fillText(ref, left + 2, top + 10.5);
}

/** Crops, scales and marks a capture. It is drawn here, not in the page, so the page never sees the marks. */
export async function develop(
  base64: string,
  { format, shows, area, scale, labels, blanks }: Darkroom,
): Promise<Picture> {
  const [width, height] = [Math.max(1, Math.round(area.width * scale)), Math.max(1, Math.round(area.height * scale))];
  if (shows === area && labels.length + blanks.length === 0 && pngWidth(base64) === width)
    return { base64, format, width, height };

  const bitmap = await createImageBitmap(await (await fetch(`data:image/${format};base64,${base64}`)).blob());
  const canvas = new OffscreenCanvas(width, height);
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("The browser has no canvas to draw on.");
  const place = (box: Box): Box => ({
    x: (box.x - area.x) * scale,
    y: (box.y - area.y) * scale,
    width: box.width * scale,
    height: box.height * scale,
  });
  const whole = place(shows);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(bitmap, whole.x, whole.y, whole.width, whole.height);
  bitmap.close();
  pen.fillStyle = "#555";
  for (const box of blanks.map(place)) pen.fillRect(box.x - 1, box.y - 1, box.width + 2, box.height + 2);
  pen.font = "bold 11px sans-serif";
  for (const { ref, box } of labels) drawLabel(pen, ref, place(box));
  return {
    base64: await encode(await canvas.convertToBlob({ type: `image/${format}`, quality: 0.85 })),
    format,
    width,
    height,
  };
}
