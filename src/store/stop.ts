import * as z from "zod";
import type { StateFolder } from "./folder";

const stop = z.object({ stopped: z.boolean() });

/** Each browser keeps the user's stop for itself. This record is for those that connect only afterwards. */
export async function storedStop(state: StateFolder): Promise<boolean> {
  return (await state.read("stop", stop))?.stopped ?? false;
}

export function storeStop(state: StateFolder, stopped: boolean): Promise<void> {
  return state.write("stop", { stopped });
}
