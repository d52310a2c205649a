import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import type { FromView } from "../../protocol/sidebar";
import { count, joinLines, quote } from "../../protocol/wording";
import { exportReplay } from "../../replay/export";
import { Inbox } from "../../store/inbox";
import { Journal } from "../../store/journal";
import { Replays } from "../../store/replays";
import { describeAnnotation } from "../../tools/annotations";
import type { App } from "../app";
import { attachToChat } from "../chat/attach";
import { openSource } from "../commands/picking";
import { saveAs } from "../workspace";

/** What the webview's buttons do to stored records. */

type Message<T extends FromView["type"]> = Extract<FromView, { type: T }>;

async function deleteAll(
  shelf: { remove(id: string): Promise<void> },
  records: { id: string }[],
  what: string,
): Promise<void> {
  if (await vscode.window.showWarningMessage(`Delete ${what}?`, { modal: true }, "Delete"))
    for (const { id } of records) await shelf.remove(id);
}

export async function useScreenshots({ state }: App, { action, ids }: Message<"screenshots">): Promise<unknown> {
  const shelf = new Journal(state).screenshots;
  const shots = await shelf.readAll(ids);
  const [first] = shots;
  if (!first) return undefined;
  if (action === "delete") return deleteAll(shelf, shots, count(shots.length, "screenshot"));
  const name = `screenshot-${new Date(first.at).toISOString().slice(0, 19).replaceAll(":", "-")}`;
  if (action === "save")
    return saveAs(first.image.replace(/^[^.]+/, name), await readFile(join(shelf.path, first.image)));
  const lines = shots.map(
    ({ at, place }) => `A screenshot of ${quote(place?.url ?? "a page", 300)}, taken ${new Date(at).toISOString()}.`,
  );
  return attachToChat(
    state,
    name,
    joinLines(...lines),
    shots.map(({ image }) => join(shelf.path, image)),
  );
}

export async function useAnnotation(app: App, { action, id }: Message<"annotation">): Promise<unknown> {
  const inbox = new Inbox(app.state);
  const note = await inbox.shelf.read(id);
  if (!note) return undefined;
  if (action === "resolve") return inbox.resolve(note);
  const service = await app.running();
  if (action === "source") return openSource(service, note);
  const text = await describeAnnotation(note, service.pipeline.files);
  return attachToChat(
    app.state,
    `annotation-${id.slice(-8)}`,
    text,
    note.image ? [join(inbox.shelf.path, note.image)] : [],
  );
}

export async function useReplay({ state }: App, { action, recording }: Message<"replay">): Promise<void> {
  const replays = new Replays(state);
  if (action === "delete") return deleteAll(replays.shelf, await replays.stepsOf(recording), "this replay");
  const { name, text } = await exportReplay(state, action, recording);
  const saved = await saveAs(name, Buffer.from(text));
  if (saved && action === "test") await vscode.window.showTextDocument(saved);
}
