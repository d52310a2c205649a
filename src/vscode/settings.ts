import * as vscode from "vscode";
import { DEFAULT_PORT, DEFAULT_TIMEOUT_MS } from "../protocol/limits";
import { brokerPort, variable } from "../store/environment";
import { DEFAULT_TOOLSETS, type Policy, type Toolset, TOOLSETS } from "../store/policy";

function setting<T>(name: string, fallback: T): T {
  return vscode.workspace.getConfiguration("tabwire").get(name, fallback);
}

export const settings = {
  enabled: (): boolean => setting("enabled", true),
  port: (): number => brokerPort(setting("port", DEFAULT_PORT)),
  browserPath: (): string | undefined =>
    variable("TABWIRE_BROWSER") ?? (setting("browserPath", "").trim() || undefined),
  policy(): Policy {
    const chosen = setting<Toolset[]>("toolsets", DEFAULT_TOOLSETS);
    const timeoutMs = Math.max(1000, Math.round(setting("timeoutMs", DEFAULT_TIMEOUT_MS)) || DEFAULT_TIMEOUT_MS);
    return { toolsets: TOOLSETS.filter((name) => chosen.includes(name)), timeoutMs };
  },
};
