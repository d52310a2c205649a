import browser from "webextension-polyfill";
import * as z from "zod";
import { type EventOf, parcel } from "../../../src/protocol/frames";
import { Changes } from "../../../src/protocol/timing";

type Parcel = z.infer<typeof parcel>;

const PREFIX = "note-";
const RECEIPT_MS = 2000;

const stored = z.object({ version: z.literal(1), parcel });

/** Annotations wait here, each under a key of its own, until a broker has said that it has them. */
class Outbox {
  /** Gives `false` if there is no link. */
  send: (event: EventOf<"annotation">) => boolean = () => false;
  onChange = (): void => {};
  private readonly waiting = new Set<string>();
  private readonly changes = new Changes();

  get size(): number {
    return this.waiting.size;
  }

  /** Resolves to whether it was delivered, or only stored. */
  async post(item: Parcel): Promise<boolean> {
    await browser.storage.local.set({ [PREFIX + item.id]: { version: 1, parcel: item } });
    this.waiting.add(item.id);
    const isDelivered =
      this.send({ name: "annotation", ...item }) &&
      (await this.changes.until(() => !this.waiting.has(item.id), RECEIPT_MS));
    this.onChange();
    return isDelivered === true;
  }

  /** The broker stores each id once, so sending again is safe. */
  async resend(): Promise<void> {
    for (const value of Object.values(await browser.storage.local.get())) {
      const item = stored.safeParse(value).data?.parcel;
      if (!item) continue;
      this.waiting.add(item.id);
      this.send({ name: "annotation", ...item });
    }
    if (this.size > 0) this.onChange();
  }

  async noteDelivered(id: string): Promise<void> {
    await browser.storage.local.remove(PREFIX + id);
    this.waiting.delete(id);
    this.changes.notify();
    this.onChange();
  }
}

export const outbox = new Outbox();
