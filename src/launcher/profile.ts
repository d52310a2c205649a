import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasCode } from "../protocol/failure";
import { randomHex } from "../protocol/keys";
import { writeExtension } from "../setup/copies";
import { PairedBrowsers } from "../store/browsers";
import type { StateFolder } from "../store/folder";
import type { LaunchRequest } from "./launch";

export interface Profile {
  browserId: string;
  profile: string;
  extension: string;
  scratch: string | undefined;
  discard(): Promise<void>;
}

const PRIVATE_PREFIX = "tabwire-browser-";

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, "ESRCH");
  }
}

/** A browser's helpers may still be writing for a moment after it has exited. */
function removeFolder(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 10 });
}

/** Removes what is left if a keeper itself was killed, or the machine lost power. */
async function sweep(state: StateFolder): Promise<void> {
  const isOrphan = (name: string, prefix: string): boolean =>
    name.startsWith(prefix) && !isRunning(Number.parseInt(name.slice(prefix.length), 10));
  for (const name of await readdir(tmpdir())) {
    // Another user's folder is not ours to remove.
    if (isOrphan(name, PRIVATE_PREFIX)) await removeFolder(join(tmpdir(), name)).catch(() => {});
  }
  for (const id of await state.list("browsers")) {
    if (isOrphan(id, "private-")) await new PairedBrowsers(state).remove(id);
  }
}

/** Makes a profile, and an owner-only copy of the extension that already holds this browser's key. */
export async function prepareProfile(request: LaunchRequest, state: StateFolder): Promise<Profile> {
  const { kind, privateTo, port, headless } = request;
  const browsers = new PairedBrowsers(state);
  await sweep(state);
  const browserId = privateTo ? `private-${process.pid}-${randomHex(4)}` : `launched-${kind}`;
  const root = privateTo
    ? await mkdtemp(join(tmpdir(), `${PRIVATE_PREFIX}${process.pid}-`))
    : await state.directory(`launched/${kind}`);
  const extension = join(root, "extension");
  const label = `${privateTo ? "Private" : "Launched"} ${kind}`;
  const key = await browsers.keyFor(browserId, { label, privateTo });
  const preset = { port, keyId: browserId, key, label, headless, temporary: privateTo !== undefined };
  await writeExtension(kind, extension, preset);

  return {
    browserId,
    extension,
    profile: join(root, "profile"),
    scratch: privateTo ? root : undefined,
    async discard() {
      if (!privateTo) return;
      await browsers.remove(browserId);
      await removeFolder(root);
    },
  };
}
