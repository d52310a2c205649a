import type { Agent, Outcome } from "../../src/protocol/frames";
import { headline } from "../../src/protocol/wording";
import type { Deed, Snap } from "../shared/ui-api";

const MOST_DEEDS = 50;
const MOST_SNAPS = 6;
/** The badge stays lit this long after a call, so that it does not flicker through a task. */
const BUSY_MS = 2000;
/** The reply goes first: the badge is drawn by the same process that carries it. */
const REPLY_MS = 50;

/** What agents have just done, in memory only. */
class Recent {
  deeds: Deed[] = [];
  snaps: Snap[] = [];
  running = 0;
  isBusy = false;
  onChange = (): void => {};
  private lastId = 0;
  private calming: ReturnType<typeof setTimeout> | undefined;

  follow({ label }: Agent, method: string, ending: Promise<Outcome>): void {
    const at = Date.now();
    this.running++;
    void ending.then((outcome) => {
      const ms = Date.now() - at;
      setTimeout(() => this.note({ id: ++this.lastId, at, ms, agent: label, method }, outcome), REPLY_MS);
    });
  }

  private note(deed: Omit<Deed, "summary" | "failed">, outcome: Outcome): void {
    const failed = "error" in outcome;
    const summary = headline(failed ? outcome.error.message : outcome.reply.text);
    this.deeds = [{ ...deed, summary, failed }, ...this.deeds].slice(0, MOST_DEEDS);
    const { images: [image] = [], place } = failed ? {} : outcome.reply;
    if (image) {
      const dataUrl = `data:${image.mimeType};base64,${image.base64}`;
      const snap = { id: deed.id, at: deed.at, caption: place?.title || place?.url || summary, dataUrl };
      this.snaps = [snap, ...this.snaps].slice(0, MOST_SNAPS);
    }
    this.running--;
    this.setBusy(true);
    clearTimeout(this.calming);
    this.calming = setTimeout(() => this.setBusy(false), BUSY_MS);
  }

  private setBusy(isBusy: boolean): void {
    this.isBusy = isBusy;
    this.onChange();
  }
}

export const recent = new Recent();
