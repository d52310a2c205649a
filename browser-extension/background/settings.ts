import browser from "webextension-polyfill";
import * as z from "zod";
import { type Pairing, pairing, PRESET_FILE } from "../../src/protocol/pairing";
import { type DriverChoice, driverChoice } from "../shared/popup-api";

const stored = z.object({ version: z.literal(1), driver: driverChoice, stopped: z.boolean() });

/** What this browser has been told, loaded before any event is handled. */
export const settings = {
  pairing: undefined as Pairing | undefined,
  driver: "auto" as DriverChoice,
  stopped: false,
};

async function readPreset(): Promise<unknown> {
  try {
    return await (await fetch(browser.runtime.getURL(PRESET_FILE))).json();
  } catch {
    // Only a copy that Tabwire wrote out has one.
    return undefined;
  }
}

export async function loadSettings(): Promise<void> {
  const [local, preset] = await Promise.all([browser.storage.local.get(["pairing", "settings"]), readPreset()]);
  settings.pairing = pairing.safeParse(local["pairing"] ?? preset).data;
  const { driver = "auto", stopped = false } = stored.safeParse(local["settings"]).data ?? {};
  Object.assign(settings, { driver, stopped });
}

export async function savePairing(chosen: Pairing): Promise<void> {
  await browser.storage.local.set({ pairing: chosen });
  settings.pairing = chosen;
}

export async function saveSettings(change: { driver?: DriverChoice; stopped?: boolean }): Promise<void> {
  const { driver, stopped } = Object.assign(settings, change);
  await browser.storage.local.set({ settings: { version: 1, driver, stopped } });
}
