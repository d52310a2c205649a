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

  async receive(id: string, record: Step, image: Image | undefined): Promise<void> {
    await this.shelf.write(id, { ...record, image: image && (await this.shelf.writeImage(id, image)) });
    for (const old of (await this.shelf.ids()).slice(0, -limits.replaySteps)) await this.shelf.remove(old);
  }

  /** By default, those of the latest recording. */
  async stepsOf(recording?: string): Promise<Stored<Step>[]> {
    const all = await this.shelf.readAll(await this.shelf.ids());
    return all.filter((each) => each.recording === (recording ?? all.at(-1)?.recording));
  }
}
