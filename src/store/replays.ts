import type { Image } from "../protocol/frames";
import { limits } from "../protocol/limits";
import { type Step, step, type Stored } from "../protocol/records";
import type { StateFolder } from "./folder";
import { Shelf } from "./shelf";

/** The steps of every recording. */
export class Replays {
  readonly shelf: Shelf<Step>;

  constructor(state: StateFolder) {
    this.shelf = new Shelf(state, "replays", step);
  }

  /** Older recordings go whole to make room, and one that fills it all by itself takes no more steps. */
  async receive(id: string, record: Step, image: Image | undefined): Promise<void> {
    const ids = await this.shelf.ids();
    if (ids.length >= limits.replaySteps) {
      const oldest = ids.map((each) => each.split("-").at(-1)).find((recording) => recording !== record.recording);
      if (!oldest) return;
      for (const old of ids) if (old.endsWith(`-${oldest}`)) await this.shelf.remove(old);
    }
    await this.shelf.write(id, { ...record, image: image && (await this.shelf.writeImage(id, image)) });
  }

  /** By default, those of the latest recording. */
  async stepsOf(recording?: string): Promise<Stored<Step>[]> {
    const all = await this.shelf.readAll(await this.shelf.ids());
    return all.filter((each) => each.recording === (recording ?? all.at(-1)?.recording));
  }
}
