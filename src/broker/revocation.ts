import { Failure } from "../protocol/failure";
import { within } from "../protocol/timing";
import { quote } from "../protocol/wording";
import { PairedBrowsers } from "../store/browsers";
import { StateFolder } from "../store/folder";
import { rotateKeys } from "../store/keys";
import { Connection } from "./connection";
import type { Venue } from "./host";

const ANSWER_MS = 3000;

/** Has a running broker drop whoever holds an old key. With none running there is nobody to drop. */
async function enforce({ port, state }: Venue): Promise<void> {
  const user = new Connection({ venue: { port, state: new StateFolder(state.root, () => {}) } });
  await user.changes.until(() => user.online || user.problem, ANSWER_MS);
  if (user.online) {
    const enforced = new Promise((resolve) => (user.onFrame = resolve));
    user.send({ type: "event", event: { name: "keys" } });
    await within(ANSWER_MS, enforced);
  }
  await user.close();
}

export async function unpair(venue: Venue, id: string): Promise<string> {
  const browsers = new PairedBrowsers(venue.state);
  const browser = (await browsers.list()).find((paired) => paired.id === id.trim().toLowerCase());
  if (!browser)
    throw new Failure("invalid_input", `no paired browser has the id ${quote(id)}; \`tabwire browsers\` lists them`);
  await browsers.remove(browser.id);
  await enforce(venue);
  return `Unpaired ${browser.label}.`;
}

export async function rotate(venue: Venue): Promise<string> {
  await rotateKeys(venue.state);
  await new PairedBrowsers(venue.state).revokeTokens();
  await enforce(venue);
  return "Rotated the agent key and the bearer token, and revoked unused pairing tokens. HTTP clients need the new configuration.";
}
