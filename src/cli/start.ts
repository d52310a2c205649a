// Compiling is a third of what a command costs, so V8's bytecode is kept from one command to the next.
// `module.enableCompileCache` needs Node 22, and leaves out the functions that are compiled at their first call.
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { statePath } from "../store/environment";

const filename = join(__dirname, "program.js");
const source = readFileSync(filename);
const cachePath = join(statePath(), `bytecode-${process.versions.v8}`);

/** V8 checks only the length of the source, so the file starts with the source itself. */
function cachedBytecode(): Buffer | undefined {
  try {
    const cache = readFileSync(cachePath);
    return source.equals(cache.subarray(0, source.length)) ? cache.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

function keepBytecode(): void {
  const draft = `${cachePath}.${process.pid}`;
  try {
    writeFileSync(draft, Buffer.concat([source, script.createCachedData()]), { mode: 0o600, flush: true });
    renameSync(draft, cachePath);
  } catch {
    // With no state folder yet, or a full disk, the next command is merely slower.
  }
}

const script = new Script(`(function (require, __filename, __dirname) {${source.toString()}\n})`, {
  filename,
  cachedData: cachedBytecode(),
});
if (script.cachedDataRejected !== false) process.once("exit", keepBytecode);
script.runInThisContext()(require, __filename, __dirname);
