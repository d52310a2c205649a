import type { Channel } from "../protocol/channel";
import { type Agent, type BrowserState, type FrameOf, PROTOCOL_VERSION, type Rejection } from "../protocol/frames";
import { browserKey, prove, randomHex } from "../protocol/keys";
import { PairedBrowsers } from "../store/browsers";
import type { StateFolder } from "../store/folder";
import { loadKeys } from "../store/keys";
import { sameSecret } from "./guards";

export type Peer =
  | { role: "agent"; agent: Agent }
  | { role: "user" }
  | { role: "browser"; id: string; state: BrowserState; privateTo: string | undefined };

async function keyFor(
  { role, keyId }: FrameOf<"hello">,
  state: StateFolder,
): Promise<{ key: string; privateTo?: string | undefined } | Rejection> {
  if (role === "pairing") return new PairedBrowsers(state).tokenSecret(keyId);
  if (role === "browser") return (await new PairedBrowsers(state).find(keyId)) ?? "unknown_key";
  return { key: (await loadKeys(state))[role] };
}

/** The broker's half of the handshake. */
export async function admit(channel: Channel, port: number, state: StateFolder): Promise<Peer | Rejection> {
  const hello = await channel.next();
  if (hello?.type !== "hello") return "bad_proof";
  if (hello.version !== PROTOCOL_VERSION) return hello.version < PROTOCOL_VERSION ? "update_client" : "update_broker";
  const known = await keyFor(hello, state);
  if (typeof known === "string") return known;

  const { role, keyId } = hello;
  const transcript = { port, role, clientNonce: hello.nonce, brokerNonce: randomHex() };
  const proof = await prove(known.key, "broker", transcript);
  channel.send({ type: "challenge", nonce: transcript.brokerNonce, proof });
  const ready = await channel.next();
  const expected = await prove(known.key, "client", transcript);
  if (ready?.type !== "ready" || !sameSecret(ready.proof ?? "", expected)) return "bad_proof";

  if (role === "user") return { role };
  if (role === "agent") return ready.agent ? { role, agent: ready.agent } : "bad_proof";
  if (!ready.browser) return "bad_proof";
  if (role === "pairing") {
    const first = await new PairedBrowsers(state).redeem(keyId, await browserKey(known.key, transcript));
    if (!first) return "token_used";
  }
  return { role: "browser", id: keyId, state: ready.browser, privateTo: known.privateTo };
}
