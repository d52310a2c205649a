import { stat } from "node:fs/promises";
import { join } from "node:path";
import { version } from "../../package.json";
import { REDIAL_MS } from "../broker/client";
import type { Connection } from "../broker/connection";
import type { Seat } from "../broker/seat";
import { findBrowser } from "../launcher/find";
import { messageOf } from "../protocol/failure";
import { refusalText } from "../protocol/handshake";
import { count } from "../protocol/wording";
import { PairedBrowsers } from "../store/browsers";
import { loadKeys } from "../store/keys";
import { DEBUG_WARNING, type Policy } from "../store/policy";

export interface Check {
  name: string;
  status: "ok" | "warning" | "failed";
  detail: string;
  fix?: string;
}

/** The process that is being examined. */
export interface Patient {
  seat: Seat;
  user: Connection;
  policy(): Policy | Promise<Policy>;
  executable: string | undefined;
}

type Finding = Omit<Check, "name">;

const CONNECT_MS = 12_000;
const GET_A_BROWSER =
  'Run "Tabwire: Launch Browser" (`tabwire launch chromium`), or "Tabwire: Install Browser Extension" (`tabwire extension-path`).';

const ok = (detail: string): Finding => ({ status: "ok", detail });
const warning = (detail: string, fix: string): Finding => ({ status: "warning", detail, fix });
const failed = (detail: string, fix: string): Finding => ({ status: "failed", detail, fix });

async function port({ seat: { venue } }: Patient): Promise<Finding> {
  const answer = await fetch(`http://127.0.0.1:${venue.port}/probe`, { signal: AbortSignal.timeout(2000) })
    .then((response) => response.text())
    .catch(() => undefined);
  if (answer === "tabwire") return ok(`Tabwire answers on 127.0.0.1:${venue.port}.`);
  return failed(
    `Tabwire does not answer on port ${venue.port}.`,
    "Stop the program that holds it, or choose another with the tabwire.port setting or TABWIRE_PORT.",
  );
}

function host({ seat, user }: Patient): Finding {
  if (user.online) return ok(seat.hosting ? "This process hosts the broker." : "Another process hosts the broker.");
  return failed(
    user.problem ?? "The broker's host does not answer.",
    "Restart whatever hosts it, and give every process the same TABWIRE_HOME.",
  );
}

async function keys({ seat: { venue } }: Patient): Promise<Finding> {
  await loadKeys(venue.state);
  const path = join(venue.state.root, "keys.json");
  if (process.platform === "win32" || ((await stat(path)).mode & 0o077) === 0) return ok(`${path} is yours alone.`);
  return failed(`Other users may read ${path}.`, 'Run "Tabwire: Rotate Keys" (`tabwire rotate`).');
}

async function browsers({ seat, user, executable }: Patient): Promise<Finding> {
  const labels = user.browsers.map(({ label }) => label).join(", ");
  if (user.isStopped)
    return failed("Agents are stopped.", 'Run "Tabwire: Resume Agents", or resume in any browser\'s Tabwire popup.');
  if (labels) return ok(`Connected: ${labels}.`);
  if (user.refused) return failed("A browser tries to connect, and is refused.", refusalText[user.refused.reason]);
  const paired = await new PairedBrowsers(seat.venue.state).list();
  if (paired.length > 0)
    return failed(`${count(paired.length, "browser")} paired, none connected.`, `Start that browser. ${GET_A_BROWSER}`);
  const trouble = await findBrowser("chromium", executable).then(() => undefined, messageOf);
  return failed("No browser is paired.", trouble ? `Launching needs a browser, but ${trouble}.` : GET_A_BROWSER);
}

function versions({ user }: Patient): Finding {
  if (user.online && user.hostVersion !== version)
    return warning(`This is ${version}, and the host ${user.hostVersion}.`, "Update the older one, then restart it.");
  const odd = user.browsers.find((browser) => browser.version !== version);
  if (!odd) return ok(`Tabwire ${version} throughout, on Node ${process.versions.node}.`);
  return warning(
    `This is ${version}, and the extension in ${odd.label} is ${odd.version}.`,
    "Update the older one. For the browser, reload the extension, or launch the browser again.",
  );
}

async function toolsets(patient: Patient): Promise<Finding> {
  const { toolsets: names } = await patient.policy();
  const detail = `On: ${names.join(", ") || "none"}.`;
  const where = 'with "Tabwire: Choose Toolsets" or TABWIRE_TOOLSETS';
  if (!names.includes("control") && !names.includes("execute"))
    return warning(`${detail} Agents cannot open a page.`, `Add control ${where}.`);
  return names.includes("debug")
    ? warning(`${detail} ${DEBUG_WARNING}`, `When you are done, drop it ${where}.`)
    : ok(detail);
}

export async function examine(patient: Patient): Promise<Check[]> {
  const { user } = patient;
  await user.changes.until(() => user.online || user.problem, CONNECT_MS);
  await user.changes.until(() => user.browsers.length > 0, user.hostStartedAt + REDIAL_MS - Date.now());
  const checks = Object.entries({ port, host, keys, browsers, versions, toolsets }).map(async ([name, check]) => {
    try {
      return { name, ...(await check(patient)) };
    } catch (error) {
      return { name, ...failed(messageOf(error), "Correct that, then run the doctor again.") };
    }
  });
  return Promise.all(checks);
}

export function describeChecks(checks: Check[]): string {
  const marks = { ok: "✓", warning: "!", failed: "✗" };
  return checks
    .map(
      ({ name, status, detail, fix }) => `${marks[status]} ${name.padEnd(9)}${detail}${fix ? `\n  Fix: ${fix}` : ""}`,
    )
    .join("\n");
}
