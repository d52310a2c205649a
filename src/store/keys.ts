import * as z from "zod";
import { randomHex } from "../protocol/keys";
import type { StateFolder } from "./folder";

const secret = z.string().min(32);
const keys = z.object({ agent: secret, user: secret, bearer: secret });
export type Keys = z.infer<typeof keys>;

/** The keys of the agent role, the user role and `/mcp`, made on first use. */
export async function loadKeys(state: StateFolder): Promise<Keys> {
  for (;;) {
    const stored = await state.read("keys", keys);
    if (stored) return stored;
    await state.create("keys", { agent: randomHex(), user: randomHex(), bearer: randomHex() });
  }
}

/** Replaces what an agent may have seen or been given. */
export async function rotateKeys(state: StateFolder): Promise<void> {
  await state.write("keys", { ...(await loadKeys(state)), agent: randomHex(), bearer: randomHex() });
}
