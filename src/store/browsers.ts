import * as z from "zod";
import type { Rejection } from "../protocol/frames";
import { pairingId, randomHex } from "../protocol/keys";
import { formatToken } from "../protocol/pairing";
import type { StateFolder } from "./folder";

const TOKEN_LIFE_MS = 10 * 60_000;
/** Spent tokens are remembered this long, to tell "used" and "expired" from "mistyped". */
const TOKEN_MEMORY_MS = 24 * 3600_000;

const token = z.object({ secret: z.string().optional(), expiresAt: z.number() });
const browser = z.object({
  key: z.string(),
  pairedAt: z.number(),
  /** The one agent that may see a private browser. */
  privateTo: z.string().optional(),
});
export type BrowserRecord = z.infer<typeof browser>;

/** Pairing tokens that wait for a browser, and the key of each paired browser. */
export class PairedBrowsers {
  constructor(private readonly state: StateFolder) {}

  async issueToken(port: number): Promise<string> {
    for (const id of await this.state.list("tokens")) {
      const old = await this.state.read(`tokens/${id}`, token);
      if (old && old.expiresAt + TOKEN_MEMORY_MS < Date.now()) await this.state.remove(`tokens/${id}`);
    }
    const secret = randomHex(16);
    await this.state.write(`tokens/${await pairingId(secret)}`, { secret, expiresAt: Date.now() + TOKEN_LIFE_MS });
    return formatToken({ port, secret });
  }

  async tokenSecret(id: string): Promise<{ key: string } | Rejection> {
    const record = await this.state.read(`tokens/${id}`, token);
    if (!record) return "token_unknown";
    if (!record.secret) return "token_used";
    return record.expiresAt < Date.now() ? "token_expired" : { key: record.secret };
  }

  /** Spends a token. Returns `false` if another browser got there first. */
  async redeem(id: string, key: string): Promise<boolean> {
    if (!(await this.add(id, key))) return false;
    await this.state.write(`tokens/${id}`, { expiresAt: Date.now() });
    return true;
  }

  add(id: string, key: string, privateTo?: string): Promise<boolean> {
    return this.state.create(`browsers/${id}`, { key, pairedAt: Date.now(), privateTo });
  }

  find(id: string): Promise<BrowserRecord | undefined> {
    return this.state.read(`browsers/${id}`, browser);
  }

  remove(id: string): Promise<void> {
    return this.state.remove(`browsers/${id}`);
  }
}
