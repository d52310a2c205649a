import { resolve } from "node:path";
import envPaths from "env-paths";
import { Failure } from "../protocol/failure";
import { DEFAULT_PORT } from "../protocol/limits";

export function variable(name: `TABWIRE_${"HOME" | "PORT" | "BROWSER" | "TOOLSETS"}`): string | undefined {
  return process.env[name]?.trim() || undefined;
}

export function statePath(): string {
  return resolve(variable("TABWIRE_HOME") ?? envPaths("tabwire", { suffix: "" }).data);
}

export function brokerPort(setting = DEFAULT_PORT): number {
  const text = variable("TABWIRE_PORT") ?? String(setting);
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65535) return Number(text);
  throw new Failure("invalid_input", `the port "${text}" is not a number from 1 to 65535; correct TABWIRE_PORT`);
}
