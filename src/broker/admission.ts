import type { Channel } from "../protocol/channel";
import { type Agent, type BrowserState, type FrameOf, PROTOCOL_VERSION, type Rejection } from "../protocol/frames";
import { browserKey, prove, randomHex } from "../protocol/keys";
import { sleep } from "../protocol/timing";
import { PairedBrowsers } from "../store/browsers";
import type { StateFolder } from "../store/folder";
import { loadKeys } from "../store/keys";
import { sameSecret } from "./guards";

export type Peer =
  | { role: "agent"; agent: Agent }
  | { role: "user" }
  | { role: "browser"; id: string; state: BrowserState; privateTo: string | undefined };

type Claim = Pick<FrameOf<"hello">, "role" | "keyId">;

const MOST_FAILURES = 10;
const FAILURE_WINDOW_MS = 60_000;
const PENALTY_MS = 1000;

/** The broker's half of the handshake, and its memory of who came in with which key. */
export class Admission {
  onBrowserRefused: (reason: Rejection) => void = () => {};
  private readonly admitted = new Map<Channel, Claim & { key: string }>();
  private readonly failures = { pairing: [] as number[], other: [] as number[] };

  constructor(
    private readonly port: number,
    private readonly state: StateFolder,
  ) {}

  /** Too many failures shut out further tokens, and slow down other failures. A right key is never held up. */
  async admit(channel: Channel): Promise<Peer | Rejection> {
    const hello = await channel.next();
    if (hello?.type !== "hello") return "bad_proof";
    const failures = this.failures[hello.role === "pairing" ? "pairing" : "other"];
    const isLimited = failures.length === MOST_FAILURES && Date.now() - (failures[0] ?? 0) < FAILURE_WINDOW_MS;
    const verdict = isLimited && hello.role === "pairing" ? "rate_limited" : await this.check(channel, hello);
    if (typeof verdict !== "string") return verdict;
    if (verdict !== "rate_limited" && failures.push(Date.now()) > MOST_FAILURES) failures.shift();
    if (hello.role === "browser" || hello.role === "pairing") this.onBrowserRefused(verdict);
    if (isLimited) await sleep(PENALTY_MS);
    return verdict;
  }

  /** Drops each peer whose key is no longer the stored one. Tabwire's own processes dial again with the new key. */
  async dropRevoked(): Promise<void> {
    for (const [channel, claim] of this.admitted) {
      const known = await this.keyFor(claim);
      if (typeof known === "string" || known.key !== claim.key) channel.close();
    }
  }

  private async keyFor({ role, keyId }: Claim): Promise<{ key: string; privateTo?: string | undefined } | Rejection> {
    if (role === "pairing") return new PairedBrowsers(this.state).tokenSecret(keyId);
    if (role === "browser") return (await new PairedBrowsers(this.state).find(keyId)) ?? "unknown_key";
    return { key: (await loadKeys(this.state))[role] };
  }

  private async check(channel: Channel, hello: FrameOf<"hello">): Promise<Peer | Rejection> {
    const { version, role, keyId, nonce } = hello;
    if (version !== PROTOCOL_VERSION) return version < PROTOCOL_VERSION ? "update_client" : "update_broker";
    const known = await this.keyFor(hello);
    if (typeof known === "string") return known;

    const transcript = { port: this.port, role, clientNonce: nonce, brokerNonce: randomHex() };
    channel.send({
      type: "challenge",
      nonce: transcript.brokerNonce,
      proof: await prove(known.key, "broker", transcript),
    });
    const ready = await channel.next();
    const expected = await prove(known.key, "client", transcript);
    if (ready?.type !== "ready" || !sameSecret(ready.proof ?? "", expected)) return "bad_proof";
    this.admitted.set(channel, { role, keyId, key: known.key });
    void channel.closed.then(() => this.admitted.delete(channel));

    if (role === "user") return { role };
    if (role === "agent") return ready.agent ? { role, agent: ready.agent } : "bad_proof";
    if (!ready.browser) return "bad_proof";
    if (role === "pairing") {
      const key = await browserKey(known.key, transcript);
      if (!(await new PairedBrowsers(this.state).redeem(keyId, key, ready.browser.label))) return "token_used";
    }
    const id = [keyId, ready.browser.instance].filter(Boolean).join("-");
    return { role: "browser", id, state: ready.browser, privateTo: known.privateTo };
  }
}
