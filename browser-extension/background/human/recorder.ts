import type { EventOf, Image, Place } from "../../../src/protocol/frames";
import { idAt } from "../../../src/protocol/keys";
import type { Gesture } from "../../../src/protocol/records";
import { maskAll } from "../../../src/protocol/secrets";
import { sleep } from "../../../src/protocol/timing";
import { clip } from "../../../src/protocol/wording";
import { captureView } from "../commands/screenshot";
import type { Tab } from "../tab";
import { sideTask } from "./looking";

const CAPTION_LENGTH = 1500;
/** The reply goes first. */
const DELAY_MS = 5;

const PATIENCE_MS = 60_000;

interface Deed {
  agent: string;
  place: Place;
  urlBefore: string;
  caption: string;
  gestures: Gesture[];
}

class Recorder {
  send: (event: EventOf<"step">) => boolean = () => false;
  private queue = Promise.resolve();
  private lastAt = 0;

  /** The frame is taken after the reply, and the tab's next command does not wait for it. */
  keep(tab: Tab, recording: string, deed: Deed): void {
    // Steps are ordered by their time.
    const at = (this.lastAt = Math.max(Date.now(), this.lastAt + 1));
    const take = (): Promise<Image | undefined> =>
      tab.dialog ? Promise.resolve(undefined) : captureView(sideTask(tab, false)).catch(() => undefined);
    const record = async (): Promise<void> => {
      await sleep(DELAY_MS);
      // The next command may have taken the page away in mid-capture.
      const image = (await take()) ?? (await take());
      const masked = maskAll(deed, tab.secrets);
      const step = { ...masked, caption: clip(masked.caption, CAPTION_LENGTH), recording, at };
      // The broker may be between two hosts.
      while (
        !this.send({ name: "step", id: `${idAt(at)}-${recording}`, image, record: step }) &&
        Date.now() < at + PATIENCE_MS
      )
        await sleep(100);
    };
    this.queue = this.queue.then(record).catch(console.warn);
  }
}

export const recorder = new Recorder();
