import assert from "node:assert/strict";
import { PNG } from "pngjs";

export function decode(image: Buffer | undefined): PNG {
  assert.ok(image, "No image came back.");
  return PNG.sync.read(image);
}

/** The box around the pixels of one colour, as someone looking at the image would find it. */
export function patchOf(image: Buffer | undefined, [red, green, blue]: number[]) {
  const { data, width } = decode(image);
  const box = { left: Infinity, top: Infinity, right: -1, bottom: -1, pixels: 0 };
  for (let at = 0; at < data.length; at += 4) {
    if (Math.abs(data[at]! - red!) + Math.abs(data[at + 1]! - green!) + Math.abs(data[at + 2]! - blue!) > 12) continue;
    const [x, y] = [(at / 4) % width, Math.floor(at / 4 / width)];
    Object.assign(box, {
      left: Math.min(box.left, x),
      top: Math.min(box.top, y),
      right: Math.max(box.right, x),
      bottom: y,
      pixels: box.pixels + 1,
    });
  }
  return { ...box, centre: { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 } };
}
