import { once } from "node:events";
import type { Venue } from "../broker/host";
import { brokerPort, statePath } from "../store/environment";
import { StateFolder } from "../store/folder";

export const EXIT = { failed: 1, usage: 2 };

/** Standard output is for results, and in `mcp` for the protocol. */
export function log(message: string): void {
  process.stderr.write(`${message}\n`);
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function currentVenue(): Venue {
  return { port: brokerPort(), state: new StateFolder(statePath(), log) };
}

export function interrupted(): Promise<unknown> {
  return Promise.race(["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal)));
}
