// Compiling is a third of what starting costs, so V8's bytecode is kept from one start to the next.
// `module.enableCompileCache` leaves out the functions that are compiled at their first call.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { statePath } from "./environment";

/** V8 checks only the length of the source, so the file starts with the source itself. */
function keptBytecode(path: string, source: Buffer): Buffer | undefined {
  try {
    const kept = readFileSync(path);
    return source.equals(kept.subarray(0, source.length)) ? kept.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

/** Not through `StateFolder`: that is asynchronous, and whatever this file imports is compiled at every start. */
function keepBytecode(path: string, source: Buffer, script: Script): void {
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, Buffer.concat([source, script.createCachedData()]), { mode: 0o600, flush: true });
    renameSync(draft, path);
  } catch {
    // With no state folder yet, or a full disk, the next start is merely slower.
  }
}

/** Runs the bundle `<name>.main.js` in place of the calling module. */
export function runBundle(name: "cli" | "extension", caller: NodeJS.Module): void {
  const filename = join(__dirname, `${name}.main.js`);
  const source = readFileSync(filename);
  const path = join(statePath(), `bytecode-${name}-${process.versions.v8}`);
  const script = new Script(`(function (module, require, __filename, __dirname) {${source.toString()}\n})`, {
    filename,
    cachedData: keptBytecode(path, source),
  });
  if (script.cachedDataRejected !== false) process.once("exit", () => keepBytecode(path, source, script));
  script.runInThisContext()(caller, require, __filename, __dirname);
}
