import type { Image } from "../protocol/frames";
import { type Annotation, annotation, type Stored } from "../protocol/records";
import type { StateFolder } from "./folder";
import { Shelf } from "./shelf";

/** Longer than any browser could take to send a note a second time. */
const RESOLVED_LIFE_MS = 90 * 24 * 3600_000;

/** The notes that the user has left on pages. An open one is never dropped. */
export class Inbox {
  readonly shelf: Shelf<Annotation>;

  constructor(state: StateFolder) {
    this.shelf = new Shelf(state, "annotations", annotation);
  }

  /** Does nothing if the note has been here before. */
  async receive(id: string, record: Annotation, image: Image | undefined): Promise<void> {
    if (await this.shelf.read(id)) return;
    await this.shelf.write(id, { ...record, image: image && (await this.shelf.writeImage(id, image, true)) }, true);
  }

  async open(): Promise<Stored<Annotation>[]> {
    const all = await this.shelf.readAll(await this.shelf.ids());
    for (const { id, resolvedAt = Infinity } of all)
      if (resolvedAt + RESOLVED_LIFE_MS < Date.now()) await this.shelf.remove(id);
    return all.filter(({ resolvedAt }) => resolvedAt === undefined);
  }

  resolve(note: Stored<Annotation>): Promise<void> {
    return this.shelf.write(note.id, { ...note, resolvedAt: Date.now() }, true);
  }
}
