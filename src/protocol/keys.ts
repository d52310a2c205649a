const encoder = new TextEncoder();

function toHex(bytes: ArrayBuffer | Uint8Array): string {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function randomHex(bytes = 32): string {
  return toHex(crypto.getRandomValues(new Uint8Array(bytes)));
}

async function derive(secret: string, purpose: string, salt: string, bits: number): Promise<string> {
  const material = await crypto.subtle.importKey("raw", encoder.encode(secret), "HKDF", false, ["deriveBits"]);
  const params = { name: "HKDF", hash: "SHA-256", salt: encoder.encode(salt), info: encoder.encode(purpose) };
  return toHex(await crypto.subtle.deriveBits(params, material, bits));
}

/** What both ends of one handshake have seen. The port stops a squatter from relaying to a broker elsewhere. */
export interface Transcript {
  port: number;
  role: string;
  clientNonce: string;
  brokerNonce: string;
}

function digestOf({ port, role, clientNonce, brokerNonce }: Transcript): string {
  return [port, role, clientNonce, brokerNonce].join(" ");
}

export function prove(key: string, side: "broker" | "client", transcript: Transcript): Promise<string> {
  return derive(key, `tabwire ${side} proof`, digestOf(transcript), 256);
}

/** The public name of a pairing secret, and later of the browser that used it. */
export function pairingId(secret: string): Promise<string> {
  return derive(secret, "tabwire pairing id", "", 64);
}

export async function fingerprint(text: string): Promise<string> {
  return toHex(await crypto.subtle.digest("SHA-256", encoder.encode(text)));
}

/** Salted with the handshake, so a token that leaks after its use does not give the key. */
export function browserKey(secret: string, transcript: Transcript): Promise<string> {
  return derive(secret, "tabwire browser key", digestOf(transcript), 256);
}

/** An id that sorts by time. */
export function idAt(at: number): string {
  return `${String(at).padStart(14, "0")}-${randomHex(4)}`;
}
