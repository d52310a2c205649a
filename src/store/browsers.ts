import * as z from "zod";
import type { Rejection } from "../protocol/frames";
import { pairingId, randomHex } from "../protocol/keys";
import { formatToken } from "../protocol/pairing";
import type { StateFolder } from "./folder";

const TOKEN_LIFE_MS = 10 * 60_000;
/** Spent tokens are remembered this long, to tell "used" and "expired" from "mistyped". */
const TOKEN_MEMORY_MS = 24 * 3600_000;

const token = z.object({ secret: z.string().optional(), revoked: z.boolean().optional(), expiresAt: z.number() });
const browser = z.object({
  key: z.string(),
  label: z.string(),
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
    if (!record.secret) return record.revoked ? "token_revoked" : "token_used";
    return record.expiresAt < Date.now() ? "token_expired" : { key: record.secret };
  }

  /** Spends a token. Returns `false` if another browser got there first. */
  async redeem(id: string, key: string, label: string): Promise<boolean> {
    if (!(await this.add(id, { key, label }))) return false;
    await this.state.write(`tokens/${id}`, { expiresAt: Date.now() });
    return true;
  }

  private add(id: string, record: Omit<BrowserRecord, "pairedAt">): Promise<boolean> {
    return this.state.create(`browsers/${id}`, { ...record, pairedAt: Date.now() });
  }

  /** The key of a browser that Tabwire itself sets up, made on first use. */
  async keyFor(id: string, about: Pick<BrowserRecord, "label" | "privateTo">): Promise<string> {
    for (;;) {
      const known = await this.find(id);
      if (known) return known.key;
      await this.add(id, { ...about, key: randomHex() });
    }
  }

  async revokeTokens(): Promise<void> {
    for (const id of await this.state.list("tokens")) {
      if (typeof (await this.tokenSecret(id)) !== "string")
        await this.state.write(`tokens/${id}`, { revoked: true, expiresAt: Date.now() });
    }
  }

  /** The user's browsers. A private one is its agent's business. */
  async list(): Promise<{ id: string; label: string; pairedAt: number }[]> {
    const records = await Promise.all(
      (await this.state.list("browsers")).map(async (id) => ({ id, record: await this.find(id) })),
    );
    return records.flatMap(({ id, record }) =>
      record && !record.privateTo ? { id, label: record.label, pairedAt: record.pairedAt } : [],
    );
  }

  find(id: string): Promise<BrowserRecord | undefined> {
    return this.state.read(`browsers/${id}`, browser);
  }

  remove(id: string): Promise<void> {
    return this.state.remove(`browsers/${id}`);
  }
}
