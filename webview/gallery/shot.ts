import type { Screenshot, Stored } from "../../src/protocol/records";
import { when } from "../parts";

export type Shot = Stored<Screenshot> & { src: string };

export function titleOf({ place }: Shot): string {
  return place?.title || place?.url || "Screenshot";
}

export function describe(shot: Shot): string {
  return `${titleOf(shot)}, ${when(shot.at)}`;
}

export async function bitmapOf({ src }: Shot): Promise<ImageBitmap> {
  return createImageBitmap(await (await fetch(src)).blob());
}

/** The image at the top left of a canvas of the given size. */
export function drawn(
  bitmap: ImageBitmap,
  width = bitmap.width,
  height = bitmap.height,
): OffscreenCanvasRenderingContext2D {
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("There is no canvas to draw on.");
  pen.drawImage(bitmap, 0, 0);
  return pen;
}

/** The clipboard takes only PNG. */
export function copy(shot: Shot): Promise<void> {
  const png = bitmapOf(shot).then((bitmap) => drawn(bitmap).canvas.convertToBlob());
  return navigator.clipboard.write([new ClipboardItem({ "image/png": png })]);
}
