import browser from "webextension-polyfill";
import * as z from "zod";
import { randomHex } from "../../src/protocol/keys";
import { type Pairing, pairing, PRESET_FILE } from "../../src/protocol/pairing";
import { preferences } from "../shared/ui-api";
import { PRODUCT } from "./environment";

const stored = preferences.extend({ version: z.literal(1), stopped: z.boolean(), instance: z.string() });
type Stored = z.infer<typeof stored>;

/** What this browser has been told, loaded before any event is handled. */
export const settings: Stored & { pairing?: Pairing | undefined } = {
  version: 1,
  label: "",
  driver: "auto",
  autoConnect: true,
  allowDebug: false,
  stopped: false,
  instance: randomHex(4),
};

/** An unpacked extension reads its files as they are on disk now. Resolves to nothing if there is no such file. */
export function readOwnFile(name: string): Promise<unknown> {
  return fetch(browser.runtime.getURL(name), { cache: "no-store" })
    .then((response): unknown => response.json())
    .catch(() => undefined);
}

export async function loadSettings(): Promise<void> {
  const [local, preset] = await Promise.all([
    browser.storage.local.get(["pairing", "settings"]),
    readOwnFile(PRESET_FILE),
  ]);
  const known = stored.safeParse(local["settings"]).data;
  Object.assign(settings, known, { pairing: pairing.safeParse(local["pairing"] ?? preset).data });
  if (!known) void saveSettings({});
}

/** Follows a key or port that Tabwire has written into this copy since it was loaded, unless the user chose their own. */
export async function adoptPreset(): Promise<void> {
  if (!settings.pairing?.reusable) return;
  const preset = pairing.safeParse(await readOwnFile(PRESET_FILE)).data;
  if (!preset || preset.key === settings.pairing.key) {
    const { pairing: chosen } = await browser.storage.local.get("pairing");
    if (!preset || chosen || preset.port === settings.pairing.port) return;
  }
  await browser.storage.local.remove("pairing");
  settings.pairing = preset;
}

export async function savePairing(chosen: Pairing): Promise<void> {
  await browser.storage.local.set({ pairing: chosen });
  settings.pairing = chosen;
}

export async function saveSettings(change: Partial<Stored>): Promise<void> {
  await browser.storage.local.set({ settings: stored.parse(Object.assign(settings, change)) });
}

/** A repository's MCP file can turn the toolset on, so a profile that holds anything must agree as well. */
export function allowsDebug(): boolean {
  return settings.allowDebug || settings.pairing?.temporary === true;
}

export function defaultLabel(): string {
  return settings.pairing?.label ?? PRODUCT;
}

export function browserLabel(): string {
  return settings.label || defaultLabel();
}
