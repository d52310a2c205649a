import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Failure } from "../protocol/failure";
import type { Image, Reply } from "../protocol/frames";
import { limits } from "../protocol/limits";
import { disarm } from "../protocol/notation";
import type { Annotation, Stored } from "../protocol/records";
import { estimateTokens } from "../protocol/tokens";
import { count, joinLines, pageContent, quote } from "../protocol/wording";
import { Inbox } from "../store/inbox";
import { noteKept } from "../store/journal";
import type { WorkspaceFiles } from "./files";
import { locateSource } from "./sources";
import type { ToolContext } from "./tool";

const MOST_SHOWN = 5;

/** The random end of a record's id, which is all that an agent needs to type. */
function shortId({ id }: Stored<Annotation>): string {
  return id.slice(-8);
}

export async function describeAnnotation(note: Stored<Annotation>, files: WorkspaceFiles): Promise<string> {
  const { url, label, selector, text, styles, source } = note;
  const found = source && (await locateSource(source, files));
  const place = source && [found?.shown ?? source.path, found ? found.line : source.line].filter(Boolean).join(":");
  const facts = [
    `${label} on ${quote(url, 300)}`,
    `selector ${quote(selector, 300)}`,
    text && `text ${quote(text, 300)}`,
    `styles ${quote(
      Object.entries(styles)
        .map((entry) => entry.join(": "))
        .join("; "),
      500,
    )}`,
    place && `source ${quote(place, 300)}${found ? "" : " (not in the workspace)"}`,
  ];
  return joinLines(
    `annotation ${shortId(note)}: the user wrote ${quote(note.note, 5000)}`,
    pageContent(facts.flatMap((fact) => (fact ? disarm(fact) : []))),
  );
}

async function imageOf({ shelf }: Inbox, name: string): Promise<Image> {
  const path = join(shelf.path, name);
  return noteKept(
    { mimeType: name.endsWith("png") ? "image/png" : "image/jpeg", base64: await readFile(path, "base64") },
    path,
  );
}

export async function useAnnotations(
  { resolve, skip = 0 }: { resolve?: string[] | undefined; skip?: number | undefined },
  { client, files }: ToolContext,
): Promise<Reply> {
  const inbox = new Inbox(client.state);
  const open = await inbox.open();
  if (resolve?.length) {
    const meant = [...new Set(resolve.map((id) => id.trim().toLowerCase()))].map((id) => {
      const note = open.find((candidate) => shortId(candidate) === id);
      if (note) return note;
      throw new Failure("not_found", `no open annotation has the id ${quote(id)}. None was resolved; list them first`);
    });
    for (const note of meant) await inbox.resolve(note);
    return { text: `resolved ${meant.map(shortId).join(", ")}; ${open.length - meant.length} still open` };
  }
  const shown: { note: Stored<Annotation>; text: string }[] = [];
  let left: number = limits.defaultTokens;
  for (const note of open.slice(skip, skip + MOST_SHOWN)) {
    const text = await describeAnnotation(note, files);
    if ((left -= estimateTokens(text)) < 0 && shown.length > 0) break;
    shown.push({ note, text });
  }
  const next = skip + shown.length;
  return {
    text: joinLines(
      count(open.length, "open annotation"),
      ...shown.map(({ text }) => text),
      next < open.length && `For the rest, pass skip: ${next}.`,
    ),
    images: await Promise.all(shown.flatMap(({ note }) => (note.image ? imageOf(inbox, note.image) : []))),
    data: shown.map(({ note }) => ({
      id: shortId(note),
      note: note.note,
      url: note.url,
      selector: note.selector,
      text: note.text,
    })),
  };
}
