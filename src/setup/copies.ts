import { mkdir, readdir, readFile, stat } from "node:fs/promises";
import { join, relative } from "node:path";
import { writeFile } from "atomically";
import isNewer from "semver/functions/gt";
import { quote } from "shell-quote";
import * as z from "zod";
import { version } from "../../package.json";
import type { Venue } from "../broker/host";
import { BROWSER_KINDS, type BrowserKind } from "../launcher/kinds";
import { type Pairing, PRESET_FILE } from "../protocol/pairing";
import { PairedBrowsers } from "../store/browsers";
import type { StateFolder } from "../store/folder";

/** An editor installs each version in a new folder, so what others must find again is copied to the state folder. */

const BUNDLE = __dirname;
const MANIFEST = "manifest.json";
const EDITOR_ONLY = /^(?:extension|webview)\b|\.(?:vsix|zip|tgz)$/;

const stamp = z.object({ release: z.string(), builtAt: z.number() });

async function copyFiles(from: string, to: string, skips: (name: string) => boolean): Promise<void> {
  await mkdir(to, { recursive: true, mode: 0o700 });
  for (const entry of await readdir(from, { recursive: true, withFileTypes: true })) {
    const name = relative(from, join(entry.parentPath, entry.name));
    if (entry.isFile() && !skips(name))
      await writeFile(join(to, name), await readFile(join(from, name)), { mode: 0o600, fsync: false, chown: false });
  }
}

/** Runs `copy` unless the copy is of this very build, or of a later release. */
async function renew(state: StateFolder, name: string, copy: () => Promise<void>): Promise<void> {
  const builtAt = (await stat(join(BUNDLE, "cli.js"))).mtimeMs;
  const old = await state.read(`copies/${name}`, stamp);
  const isThere = await stat(join(state.root, name)).then(Boolean, () => false);
  if (old && isThere && (isNewer(old.release, version) || (old.release === version && old.builtAt >= builtAt))) return;
  await copy();
  await state.write(`copies/${name}`, { release: version, builtAt });
}

function writePreset(folder: string, preset: Omit<Pairing, "version">): Promise<void> {
  return writeFile(join(folder, PRESET_FILE), JSON.stringify({ version: 1, ...preset }), { mode: 0o600, fsync: false });
}

/** An owner-only copy of the browser extension that already holds its key. */
export async function writeExtension(
  kind: BrowserKind,
  folder: string,
  preset: Omit<Pairing, "version">,
): Promise<void> {
  const source = join(BUNDLE, "browser", kind);
  await copyFiles(source, folder, (name) => name === MANIFEST);
  await writePreset(folder, preset);
  const manifest = JSON.parse(await readFile(join(source, MANIFEST), "utf8"));
  // In a browser that Tabwire launches there may be nobody to grant these.
  if (!preset.reusable) manifest.permissions.push(...manifest.optional_permissions.splice(0));
  // A running extension reloads when it sees a new manifest, so that comes last.
  await writeFile(join(folder, MANIFEST), JSON.stringify(manifest, undefined, 2), { mode: 0o600, fsync: false });
}

export function installedKeyId(kind: BrowserKind): string {
  return `installed-${kind}`;
}

/** The folder that the user loads into their own browser. */
export async function installExtension({ state, port }: Venue, kind: BrowserKind): Promise<string> {
  const [name, keyId] = [`${kind}-extension`, installedKeyId(kind)];
  const folder = join(state.root, name);
  const key = await new PairedBrowsers(state).keyFor(keyId, { label: `Your own ${kind}` });
  const preset = { port, keyId, key, reusable: true };
  await renew(state, name, () => writeExtension(kind, folder, preset));
  await writePreset(folder, preset);
  return folder;
}

function launcherScript(cli: string, { port, state }: Venue): string {
  if (process.platform === "win32") {
    const literal = (text: string): string => text.replaceAll("%", "%%");
    return [
      "@setlocal",
      `@if not defined TABWIRE_HOME set "TABWIRE_HOME=${literal(state.root)}"`,
      `@if not defined TABWIRE_PORT set TABWIRE_PORT=${port}`,
      "@set ELECTRON_RUN_AS_NODE=1",
      `@"${literal(process.execPath)}" "${literal(cli)}" %*\r\n`,
    ].join("\r\n");
  }
  return [
    "#!/bin/sh",
    `[ -n "$TABWIRE_HOME" ] || export TABWIRE_HOME=${quote([state.root])}`,
    `[ -n "$TABWIRE_PORT" ] || export TABWIRE_PORT=${port}`,
    `node=${quote([process.execPath])}`,
    '[ -x "$node" ] || node=node',
    `ELECTRON_RUN_AS_NODE=1 exec "$node" ${quote([cli])} "$@"\n`,
  ].join("\n");
}

/** A command that runs the CLI on the runtime of whoever wrote it last, so that the user needs no Node of their own. */
export async function installCli(venue: Venue): Promise<{ command: string; folder: string }> {
  const { state } = venue;
  const folder = join(state.root, "cli");
  if (folder !== BUNDLE) await renew(state, "cli", () => copyFiles(BUNDLE, folder, (name) => EDITOR_ONLY.test(name)));
  const name = join("bin", process.platform === "win32" ? "tabwire.cmd" : "tabwire");
  await state.writeFile(name, launcherScript(join(folder, "cli.js"), venue), { mode: 0o700 });
  return { command: join(state.root, name), folder };
}

/** Brings the copies that are in use up to this release. An unpaired one stays as it is. */
export async function refreshCopies(venue: Venue): Promise<void> {
  if (await venue.state.read("copies/cli", stamp)) await installCli(venue);
  for (const kind of BROWSER_KINDS)
    if (await new PairedBrowsers(venue.state).find(installedKeyId(kind))) await installExtension(venue, kind);
}

export const LOADING_STEPS: Record<BrowserKind, string[]> = {
  chromium: [
    "Open chrome://extensions (edge://extensions in Edge) and turn on Developer mode.",
    "Choose Load unpacked, and pick the folder. It pairs by itself.",
  ],
  firefox: [
    "Open about:debugging#/runtime/this-firefox and choose Load Temporary Add-on.",
    "Pick manifest.json in the folder. It pairs by itself.",
    "Release Firefox drops an unsigned add-on when it restarts. A Firefox that Tabwire launches gets it at every start.",
  ],
};
