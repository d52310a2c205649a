import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { World } from "./world";

/** Stores copies of an image as screenshots of an earlier day, titled "Shot 0" and on. */
export function fillGallery(world: World, image: Buffer, amount: number): void {
  const folder = join(world.home, "screenshots");
  mkdirSync(folder, { recursive: true });
  for (let index = 0; index < amount; index++) {
    const at = 1_700_000_000_000 + index;
    const id = `0${at}-0-${image.length}`;
    const place = { group: `Old ${index % 4}`, tabId: 1, url: "http://localhost/", title: `Shot ${index}` };
    writeFileSync(join(folder, `${id}.png`), image);
    writeFileSync(
      join(folder, `${id}.json`),
      JSON.stringify({ version: 1, at, agent: "Earlier", image: `${id}.png`, place }),
    );
  }
}
