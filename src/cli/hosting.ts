import { once } from "node:events";
import { Connection } from "../broker/connection";
import type { BrowserKind } from "../launcher/kinds";
import { launchBrowser, PrivateBrowser } from "../launcher/launch";
import { takeSeat } from "../mcp/seat";
import { Failure, messageOf } from "../protocol/failure";
import { randomHex } from "../protocol/keys";
import { variable } from "../store/environment";
import { DEBUG_WARNING, storedPolicy, withEnvironment } from "../store/policy";
import { currentVenue, interrupted, log, print } from "./terminal";

/** The commands that run until they are stopped. */

export async function serve({ idle }: { idle?: number }): Promise<void> {
  const seat = takeSeat(currentVenue());
  const stopped = interrupted();
  const connection = new Connection(seat);
  try {
    await connection.changes.until(() => connection.online || connection.problem, 60_000);
    if (!connection.online) throw new Failure("no_broker", "the broker could not be started");
    const role = seat.hosting ? "Serving" : "Standing by for the running broker";
    print(`${role} at http://127.0.0.1:${seat.venue.port}/mcp. Stop with Ctrl+C.`);
    await Promise.race([stopped, ...(idle ? [seat.untilIdle(idle * 1000)] : [])]);
  } finally {
    await connection.close();
    await seat.leave();
  }
}

export async function mcp({
  launch: kind,
  headless = false,
}: {
  launch?: BrowserKind;
  headless?: boolean;
}): Promise<void> {
  if (headless && !kind)
    throw new Failure("invalid_input", "--headless applies to a launched browser; add --launch chromium");
  const seat = takeSeat(currentVenue());
  const policy = withEnvironment(await storedPolicy(seat.venue.state));
  if (policy.toolsets.includes("debug")) log(DEBUG_WARNING);
  const agentId = `stdio-${randomHex(8)}`;
  const executable = variable("TABWIRE_BROWSER");
  const browser = kind && new PrivateBrowser(seat.venue, { kind, headless, executable, privateTo: agentId });
  const stopped = Promise.race([interrupted(), once(process.stdin, "end"), once(process.stdout, "error")]);
  // The browser starts ahead of the first call. If that fails, the call tries again and tells the agent why.
  browser?.id().catch((error: unknown) => log(messageOf(error)));
  const { serveStdio } = await import("../mcp/stdio");
  const leave = await serveStdio({ seat, policy, agentId, privateBrowser: browser && (() => browser.id()) });
  await stopped;
  await leave();
  await Promise.all([seat.leave(), browser?.close()]);
}

export async function launch(kind: BrowserKind, { headless = false }: { headless?: boolean }): Promise<void> {
  const venue = currentVenue();
  const stopped = interrupted();
  const browser = await launchBrowser(venue, { kind, headless, executable: variable("TABWIRE_BROWSER") });
  print(`Launched ${kind}, paired for port ${venue.port}. Stop with Ctrl+C.`);
  await Promise.race([stopped, browser.exited]);
  await browser.close();
}
