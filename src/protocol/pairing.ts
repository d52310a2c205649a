import * as z from "zod";

export interface PairingToken {
  port: number;
  secret: string;
}

export function formatToken({ port, secret }: PairingToken): string {
  return `tabwire-${port}-${secret}`;
}

/** Accepts the spaces, quotes and line breaks that come along with a paste. */
export function parseToken(pasted: string): PairingToken | undefined {
  const cleaned = pasted.replace(/[\s"'`“”‘’\u200b]/g, "").toLowerCase();
  const [, port, secret] = /^tabwire-(\d{1,5})-([\da-f]{32})$/.exec(cleaned) ?? [];
  return secret && Number(port) >= 1 && Number(port) <= 65535 ? { port: Number(port), secret } : undefined;
}

/** What a paired browser keeps. A copy of the extension that Tabwire wrote out holds it as `PRESET_FILE`. */
export const pairing = z.object({
  version: z.literal(1),
  port: z.int(),
  keyId: z.string(),
  key: z.string(),
  label: z.string().optional(),
  /** A temporary profile holds nothing of the user's, so it asks no consent. */
  temporary: z.boolean().optional(),
  headless: z.boolean().optional(),
  /** The copy that holds this key may be loaded into several profiles. */
  reusable: z.boolean().optional(),
});
export type Pairing = z.infer<typeof pairing>;

export const PRESET_FILE = "pairing.json";
