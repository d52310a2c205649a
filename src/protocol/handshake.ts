import type { Channel } from "./channel";
import { type FrameOf, PROTOCOL_VERSION, type Rejection, type Role } from "./frames";
import { prove, randomHex, type Transcript } from "./keys";

export interface Credentials {
  port: number;
  role: Role;
  keyId: string;
  key: string;
}

export type Refusal = Rejection | "impostor" | "dropped";

export const refusalText: Record<Refusal, string> = {
  update_client: "The broker is a newer Tabwire. Update this side, then reload it.",
  update_broker: "The broker is an older Tabwire. Update Tabwire in VS Code or on the command line, then restart it.",
  unknown_key: "The broker does not know this browser: it was unpaired, or uses another state folder. Pair again.",
  token_unknown: "The broker does not know this token. Check that it was copied whole, or copy a new one.",
  token_used: "This token was already used. Each works once: copy a new one.",
  token_expired: "This token is more than 10 minutes old. Copy a new one.",
  token_revoked: "This token was revoked when the keys were rotated. Copy a new one.",
  rate_limited: "There have been too many failed attempts to pair. Wait a minute, then try again.",
  bad_proof: "The broker refused the key. Pair again.",
  impostor:
    "The program on the port could not prove that it holds the key: it is not Tabwire, or uses another state folder.",
  dropped: "The program on the port did not complete Tabwire's handshake.",
};

/** The client's half. Nothing but a nonce and the key's name is sent until the broker has proved itself. */
export async function authenticate(
  channel: Channel,
  { port, role, keyId, key }: Credentials,
  introduce: () => Pick<FrameOf<"ready">, "agent" | "browser">,
): Promise<Transcript | Refusal> {
  const clientNonce = randomHex();
  channel.send({ type: "hello", version: PROTOCOL_VERSION, role, keyId, nonce: clientNonce });
  const challenge = await channel.next();
  if (challenge?.type !== "challenge") return challenge?.type === "rejected" ? challenge.reason : "dropped";

  const transcript = { port, role, clientNonce, brokerNonce: challenge.nonce };
  if (challenge.proof !== (await prove(key, "broker", transcript))) return "impostor";

  channel.send({ type: "ready", proof: await prove(key, "client", transcript), ...introduce() });
  const verdict = await channel.next();
  if (verdict?.type === "ready") return transcript;
  return verdict?.type === "rejected" ? verdict.reason : "dropped";
}
