import browser from "webextension-polyfill";
import { Channel } from "../../src/protocol/channel";
import type { BrowserState, Frame } from "../../src/protocol/frames";
import { authenticate, type Credentials, refusalText } from "../../src/protocol/handshake";
import { browserKey, pairingId, type Transcript } from "../../src/protocol/keys";
import { limits } from "../../src/protocol/limits";
import { type Pairing, parseToken } from "../../src/protocol/pairing";
import { Changes, within } from "../../src/protocol/timing";
import type { LinkStatus } from "../shared/ui-api";
import { TOO_OLD } from "./environment";
import { adoptPreset, savePairing, settings } from "./settings";

/** The worker is stopped after 30 s without traffic, and the socket's own pings do not count. */
const PING_MS = 20_000;
/** After a loss another process is about to take the port. Later, a slower pace costs next to no CPU. */
const EAGER_FOR_MS = 3000;
const EAGER_RETRY_MS = 50;
const RETRY_MS = 750;
const REFUSED_RETRY_MS = 3000;

type Dialled = { channel: Channel; transcript: Transcript } | { problem: string; isAbsent?: boolean };

/** The socket to the broker, which comes back by itself for as long as the browser runs. */
export class Link {
  status: LinkStatus = { state: "unpaired", message: "" };
  onStatus = (): void => {};
  private readonly changes = new Changes();
  private channel: Channel | undefined;
  /** The user's word for now, over the auto-connect setting. */
  private choice: boolean | undefined;

  constructor(
    private readonly describe: () => BrowserState,
    private readonly receive: (frame: Frame) => void,
  ) {}

  /** Gives `false` if there is no link. */
  send(frame: Frame): boolean {
    this.channel?.send(frame);
    return this.channel !== undefined;
  }

  get isWanted(): boolean {
    return this.choice ?? settings.autoConnect;
  }

  setWanted(isWanted: boolean): void {
    this.choice = isWanted;
    if (isWanted) this.changes.notify();
    else this.redial();
  }

  /** Drops the socket, so that the next dial uses the settings as they are now. */
  redial(): void {
    this.channel?.close();
    this.changes.notify();
  }

  async run(): Promise<void> {
    if (TOO_OLD) return this.setStatus("error", TOO_OLD);
    for (let lostAt = Date.now(); ;) {
      const { pairing } = settings;
      const isWanted = this.isWanted;
      const outcome = pairing && isWanted ? await this.hold(pairing) : undefined;
      if (!pairing) this.setStatus("unpaired", "Paste a pairing token to connect this browser.");
      else if (!isWanted) this.setStatus("off", "Agents cannot reach this browser until you connect.");
      if (outcome === "refused") await adoptPreset();
      if (outcome === "ended") lostAt = Date.now();
      // A call to an extension API keeps the worker alive while there is no socket.
      await browser.runtime.getPlatformInfo();
      const pause =
        outcome === "refused" ? REFUSED_RETRY_MS : Date.now() - lostAt < EAGER_FOR_MS ? EAGER_RETRY_MS : RETRY_MS;
      await this.changes.until(
        () => settings.pairing !== pairing || this.isWanted !== isWanted,
        outcome ? pause : PING_MS,
      );
    }
  }

  /** Resolves to what went wrong, if anything did. */
  async pair(pasted: string): Promise<string | undefined> {
    const token = parseToken(pasted);
    if (!token) return "That is not a whole pairing token. Copy it again.";
    const { port, secret } = token;
    const keyId = await pairingId(secret);
    const dialled = await this.dial({ port, role: "pairing", keyId, key: secret });
    if ("problem" in dialled) return dialled.problem;
    await savePairing({
      ...settings.pairing,
      version: 1,
      reusable: undefined,
      port,
      keyId,
      key: await browserKey(secret, dialled.transcript),
    });
    dialled.channel.close();
    this.choice = true;
    this.redial();
    return undefined;
  }

  private async hold(pairing: Pairing): Promise<"absent" | "refused" | "ended"> {
    const dialled = await this.dial({ ...pairing, role: "browser" });
    if ("problem" in dialled) {
      this.setStatus(dialled.isAbsent ? "waiting" : "error", dialled.problem);
      return dialled.isAbsent ? "absent" : "refused";
    }
    const { channel } = dialled;
    if (settings.pairing !== pairing || !this.isWanted) channel.close();
    this.channel = channel;
    this.setStatus("connected", `Connected on port ${pairing.port}.`);
    const pings = setInterval(() => channel.send({ type: "ping" }), PING_MS);
    channel.listen(this.receive);
    await channel.closed;
    clearInterval(pings);
    this.channel = undefined;
    this.setStatus("waiting", "Reconnecting…");
    return "ended";
  }

  private async dial(credentials: Credentials): Promise<Dialled> {
    const { port } = credentials;
    const absent = {
      problem: `No broker on port ${port}. Open VS Code with Tabwire, or start an agent that uses it.`,
      isAbsent: true,
    };
    // The browser delays a WebSocket by seconds after failed dials, but not a fetch.
    const probe = await fetch(`http://127.0.0.1:${port}/probe`, {
      cache: "no-store",
      credentials: "omit",
      redirect: "error",
      signal: AbortSignal.timeout(2000),
    })
      .then((response) => response.text())
      .catch(() => undefined);
    if (probe === undefined) return absent;
    if (probe !== "tabwire")
      return { problem: `Port ${port} belongs to another program. Stop it, or change Tabwire's port and pair again.` };
    const socket = new WebSocket(`ws://127.0.0.1:${port}/`);
    const channel = await within(limits.handshakeMs, Channel.open(socket));
    const verdict =
      channel &&
      (await within(
        limits.handshakeMs,
        authenticate(channel, credentials, () => ({ browser: this.describe() })),
      ));
    if (channel && typeof verdict === "object") return { channel, transcript: verdict };
    socket.close();
    return typeof verdict === "string" && verdict !== "dropped" ? { problem: refusalText[verdict] } : absent;
  }

  private setStatus(state: LinkStatus["state"], message: string): void {
    if (state === this.status.state && message === this.status.message) return;
    this.status = { state, message };
    this.onStatus();
  }
}
