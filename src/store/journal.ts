import { join } from "node:path";
import { messageOf } from "../protocol/failure";
import type { Image, Reply } from "../protocol/frames";
import { idAt } from "../protocol/keys";
import { limits } from "../protocol/limits";
import { type Activity, activity, type Screenshot, screenshot } from "../protocol/records";
import { Changes } from "../protocol/timing";
import { clip } from "../protocol/wording";
import type { StateFolder } from "./folder";
import { Shelf } from "./shelf";

const REPLY_LENGTH = 4000;
/** Records wait for a lull of this length, or at most a second, so that writing them slows no call down. */
const LULL_MS = 100;
const LONGEST_WAIT_MS = 1000;

let writing: Promise<unknown> = Promise.resolve();
let notedAt = 0;
let readers = 0;
const demand = new Changes();
const imagePaths = new WeakMap<Image, string>();

async function lull(latest: number): Promise<void> {
  const left = (): number => (readers > 0 ? 0 : Math.min(notedAt + LULL_MS, latest) - Date.now());
  while (left() > 0) await demand.until(() => readers > 0, left());
}

/** Resolves when all that this process has noted is on disk. */
export async function journalWritten(): Promise<void> {
  readers++;
  demand.notify();
  await writing;
  readers--;
}

/** Where the gallery keeps an image of a reply. */
export async function keptImage(image: Image): Promise<string | undefined> {
  await journalWritten();
  return imagePaths.get(image);
}

/** Marks an image that is already on disk, so that the gallery does not get a copy. */
export function noteKept(image: Image, path: string): Image {
  imagePaths.set(image, path);
  return image;
}

/** What agents have done and the screenshots that they took, each within its cap. */
export class Journal {
  readonly activity: Shelf<Activity>;
  readonly screenshots: Shelf<Screenshot>;

  constructor(private readonly state: StateFolder) {
    this.activity = new Shelf(state, "activity", activity);
    this.screenshots = new Shelf(state, "screenshots", screenshot);
  }

  /** A call's input is never kept, since it may hold a password. Its reply has been masked. */
  note(
    call: Pick<Activity, "at" | "ms" | "agent" | "tool">,
    { text, images = [], place, code }: Reply & { code?: string },
  ): void {
    const record = { ...call, failed: code !== undefined, reply: clip(text, REPLY_LENGTH), place };
    const write = async (): Promise<void> => {
      for (const image of images) await this.keep(image, record);
      await this.activity.write(idAt(call.at), record);
      for (const id of (await this.activity.ids()).slice(0, -limits.activityRecords)) await this.activity.remove(id);
    };
    notedAt = Date.now();
    const latest = notedAt + LONGEST_WAIT_MS;
    writing = writing
      .then(() => lull(latest))
      .then(write)
      .catch((error: unknown) => this.state.log(`A call could not be recorded: ${messageOf(error)}`));
  }

  private async keep(image: Image, { at, agent, place }: Activity): Promise<void> {
    if (imagePaths.has(image)) return;
    const { screenshots } = this;
    // With the size in its name, the cap needs no look at any file.
    const id = `${idAt(at)}-${Buffer.byteLength(image.base64, "base64")}`;
    const name = await screenshots.writeImage(id, image);
    await screenshots.write(id, { at, agent, place, image: name });
    noteKept(image, join(screenshots.path, name));
    let bytes = 0;
    for (const [index, kept] of (await screenshots.ids()).toReversed().entries()) {
      bytes += Number(kept.split("-")[2]) || 0;
      if (index >= limits.screenshots || bytes > limits.screenshotBytes) await screenshots.remove(kept);
    }
  }
}
