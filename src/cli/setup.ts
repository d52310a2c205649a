import { join } from "node:path";
import { Connection } from "../broker/connection";
import { rotate, unpair } from "../broker/revocation";
import type { BrowserKind } from "../launcher/kinds";
import { takeSeat } from "../mcp/seat";
import { Failure } from "../protocol/failure";
import { CLIENTS, isClientId, setupFor } from "../setup/clients";
import { installCli, installExtension, LOADING_STEPS } from "../setup/copies";
import { describeChecks, examine } from "../setup/doctor";
import { PairedBrowsers } from "../store/browsers";
import { variable } from "../store/environment";
import { storedPolicy, withEnvironment } from "../store/policy";
import { currentVenue, EXIT, log, print } from "./terminal";

export async function pair(): Promise<void> {
  const { port, state } = currentVenue();
  print(await new PairedBrowsers(state).issueToken(port));
  log("Paste this into the Tabwire popup in your browser while VS Code, `tabwire serve` or `tabwire mcp` runs.");
  log("It works once, within 10 minutes.");
}

export async function listBrowsers(): Promise<void> {
  const browsers = await new PairedBrowsers(currentVenue().state).list();
  const lines = browsers.map(
    ({ id, label, pairedAt }) => `${id}  ${label}, paired ${new Date(pairedAt).toISOString().slice(0, 10)}`,
  );
  print(lines.join("\n") || "No browser is paired. `tabwire pair` prints a token.");
}

export async function config(name: string, { http }: { http?: boolean }): Promise<void> {
  const client = name.toLowerCase().replace(/[- ](?:code|cli)$/, "");
  if (!isClientId(client))
    throw new Failure("invalid_input", `name one of these clients: ${Object.keys(CLIENTS).join(", ")}`);
  const { text, advice } = await setupFor(currentVenue(), client, http ? "http" : "stdio");
  print(text);
  log(advice);
}

export async function extensionPath(kind: BrowserKind): Promise<void> {
  print(await installExtension(currentVenue(), kind));
  LOADING_STEPS[kind].forEach(log);
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const seat = takeSeat(currentVenue());
  const user = new Connection(seat);
  const policy = async () => withEnvironment(await storedPolicy(seat.venue.state));
  const checks = await examine({ seat, user, policy, executable: variable("TABWIRE_BROWSER") });
  await user.close();
  await seat.leave();
  const ok = checks.every(({ status }) => status !== "failed");
  print(json ? JSON.stringify({ ok, checks }, undefined, 2) : describeChecks(checks));
  if (!ok) process.exitCode = EXIT.failed;
}

export async function skillPath(): Promise<void> {
  print(join((await installCli(currentVenue())).folder, "skills", "tabwire"));
}

export async function unpairBrowser(id: string): Promise<void> {
  print(await unpair(currentVenue(), id));
}

export async function rotateKeys(): Promise<void> {
  print(await rotate(currentVenue()));
}
