import { dropLeast, type LogBatch, type LogEntry } from "../../shared/main-world";
import type { SourceMaps } from "./sources";

const MOST = 1000;

export interface Message extends LogEntry {
  /** The origin of the frame that logged it. */
  origin: string;
  maps: SourceMaps;
  /** How many of its repeats no reply has shown. */
  unseen: number;
}

/** A tab's console, across its frames and navigations. */
export class ConsoleLog {
  readonly messages: Message[] = [];
  /** How many messages were pushed out before any reply showed them. */
  dropped = 0;

  add({ entries, dropped }: LogBatch, origin: string, maps: SourceMaps): void {
    this.dropped += dropped;
    for (const entry of entries) {
      const last = this.messages.at(-1);
      if (last?.text === entry.text && last.level === entry.level && last.maps === maps && last.origin === origin) {
        last.times += entry.times;
        last.unseen += entry.times;
      } else this.messages.push({ ...entry, origin, maps, unseen: entry.times });
    }
    while (this.messages.length > MOST) this.dropped += dropLeast(this.messages)?.unseen ?? 0;
  }
}
