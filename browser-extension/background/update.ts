import browser from "webextension-polyfill";
import * as z from "zod";
import { VERSION } from "./environment";
import { recent } from "./recent";
import { readOwnFile, settings } from "./settings";

const manifest = z.object({ version: z.string() });

/** Tabwire refreshes the folder that it wrote out, manifest last. The new version takes over between calls. */
export async function reloadIfUpdated(): Promise<void> {
  if (!settings.pairing?.reusable) return;
  const onDisk = manifest.safeParse(await readOwnFile("manifest.json")).data;
  if (onDisk && onDisk.version !== VERSION && recent.running === 0) browser.runtime.reload();
}
