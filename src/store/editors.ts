import * as z from "zod";
import { fingerprint } from "../protocol/keys";
import type { StateFolder } from "./folder";

const editor = z.object({ origin: z.string() });

/** An editor that runs in a browser has a terminal, so its origin is recorded as one that no agent may open. */
export async function reserveEditorOrigin(state: StateFolder, origin: string): Promise<void> {
  await state.create(`editors/${await fingerprint(origin)}`, { origin });
}

export async function editorOrigins(state: StateFolder): Promise<string[]> {
  const records = await Promise.all((await state.list("editors")).map((name) => state.read(`editors/${name}`, editor)));
  return records.flatMap((record) => record?.origin ?? []);
}
