import type { Place, Reply } from "../protocol/frames";
import { contentOf, type Control, controlsIn } from "../protocol/notation";

export interface Structured extends Partial<Omit<Place, "title">> {
  text: string;
  content: string;
  refs: Control[];
  data: unknown;
}

/** A reply for programs: scripts, and the CLI's `--json`. */
export function structured({ text, data, place }: Reply): Structured {
  const content = contentOf(text);
  return { text, content, refs: controlsIn(content), data, url: place?.url, tabId: place?.tabId, group: place?.group };
}
