import { limits } from "./limits";

/** Shortens text to `length` characters, marking the cut. */
export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** Keeps page text from imitating the marking around it. */
function defuse(text: string): string {
  return text.replace(/<(?=\s*(?:\/\s*)?page\b)/gi, "<\\");
}

/** Page text inside one of our sentences: on one line, in quotes that it cannot close. */
export function quote(text: string, length = 100): string {
  return defuse(JSON.stringify(clip(text, length))).replace(/[\u0085\u2028\u2029]/g, "\\n");
}

/** A list of labels, cut off after `most`. */
export function quoteAll(labels: string[], most = 60): string {
  const rest = labels.length > most ? `, and ${labels.length - most} more` : "";
  return (
    (labels
      .slice(0, most)
      .map((label) => quote(label, 60))
      .join(", ") || "nothing") + rest
  );
}

/** Marks text as coming from the page, so that an agent treats it as data. */
export function pageContent(lines: string[]): string {
  return `<page>\n${defuse(lines.join("\n"))}\n</page>`;
}

export const IMAGES_DROPPED = `Only the last ${limits.images} screenshots are attached.`;

export const CONSENT_CHOICES = { once: "This time", always: "Always", never: "Never" } as const;

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

export function joinLines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}

/** A reply in one line, for a list. */
export function headline(reply: string): string {
  return clip(/^(?!<\/?page>$).+$/m.exec(reply)?.[0] ?? "", 160);
}

export function duration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`;
}
