import type { Params } from "../../../src/protocol/commands";
import { ASK } from "../../shared/main-world";
import type { DebuggerSession } from "./debugger-session";

export type Emulation = Omit<Params<"emulate">, "group" | "tabId">;

/** Round-trip milliseconds, and kilobits a second down and up. */
const THROTTLES = {
  none: [0, 0, 0],
  "3g": [2000, 400, 400],
  "slow-4g": [560, 1440, 675],
  "4g": [165, 8100, 1350],
} as const;

/** Applies an emulation to the sessions of one tab. */
export class Emulator {
  private readonly locationScripts = new Map<string | undefined, string>();

  constructor(private readonly session: DebuggerSession) {}

  async apply(emulation: Emulation, sessionId: string | undefined): Promise<void> {
    const { session } = this;
    const { colorScheme = "", reducedMotion, offline = false, throttle = "none", locale } = emulation;
    const motion = reducedMotion === undefined ? "" : reducedMotion ? "reduce" : "no-preference";
    const features = [
      { name: "prefers-color-scheme", value: colorScheme },
      { name: "prefers-reduced-motion", value: motion },
    ];
    const [latency, down, up] = THROTTLES[throttle];
    const conditions = { offline, latency, downloadThroughput: down * 125 || -1, uploadThroughput: up * 125 || -1 };
    await Promise.all([
      session.send("Emulation.setEmulatedMedia", { features }, sessionId),
      session.send("Network.emulateNetworkConditions", conditions, sessionId),
      session.send(
        "Emulation.setUserAgentOverride",
        { userAgent: locale ? navigator.userAgent : "", acceptLanguage: locale },
        sessionId,
      ),
      // A process has one locale, which another of its frames may have set already.
      session
        .send("Emulation.setLocaleOverride", { locale }, sessionId)
        .catch((error: unknown) => (sessionId || !locale ? {} : Promise.reject(error))),
      this.locate(emulation, sessionId),
    ]);
  }

  private async locate({ latitude, longitude }: Emulation, sessionId: string | undefined): Promise<void> {
    const { session, locationScripts } = this;
    const old = locationScripts.get(sessionId);
    if (old === undefined && latitude === undefined) return;
    if (old !== undefined)
      await session.send("Page.removeScriptToEvaluateOnNewDocument", { identifier: old }, sessionId);
    const detail = JSON.stringify(["pretendLocation", latitude === undefined ? null : { latitude, longitude }]);
    const source = `dispatchEvent(new CustomEvent("${ASK}", ${JSON.stringify({ detail })}))`;
    const { identifier } = await session.send(
      "Page.addScriptToEvaluateOnNewDocument",
      { source, runImmediately: true },
      sessionId,
    );
    locationScripts.set(sessionId, identifier);
  }
}
