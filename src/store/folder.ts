import { chmod, link, mkdir, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { writeFile } from "atomically";
import type * as z from "zod";
import { Failure, hasCode } from "../protocol/failure";
import { randomHex } from "../protocol/keys";

export type Log = (message: string) => void;

const FORMAT_VERSION = 1;

function ifMissing<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (hasCode(error, "ENOENT")) return fallback;
    throw error;
  };
}

function parseJson(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** Versioned JSON records that several processes share. Everything is owner-only and appears whole or not at all. */
export class StateFolder {
  constructor(
    readonly root: string,
    readonly log: Log,
  ) {}

  /** Makes a folder inside the state folder, and returns its path. */
  async directory(name: string): Promise<string> {
    const path = join(this.root, name);
    await mkdir(path, { recursive: true, mode: 0o700 });
    await chmod(this.root, 0o700);
    return path;
  }

  async read<T>(name: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const path = this.pathOf(name);
    const bytes = await readFile(path).catch(ifMissing(undefined));
    if (!bytes) return undefined;
    const record = parseJson(bytes);
    const version = record instanceof Object && "version" in record ? record.version : undefined;
    if (typeof version === "number" && version > FORMAT_VERSION) {
      throw new Failure("bad_state", `${path} was written by a newer Tabwire; update this one`);
    }
    const parsed = schema.safeParse(record);
    if (parsed.success) return parsed.data;
    const aside = `${path}.corrupt-${Date.now()}`;
    await rename(path, aside).catch(ifMissing(undefined));
    this.log(`${path} is damaged and was set aside as ${aside}. What it held starts afresh.`);
    return undefined;
  }

  /** A record that is not `durable` may be lost in a power cut, and is much quicker to write. */
  write(name: string, record: object, durable = true): Promise<void> {
    const text = JSON.stringify({ version: FORMAT_VERSION, ...record }, undefined, 2);
    return this.writeFile(`${name}.json`, `${text}\n`, { fsync: durable });
  }

  async writeFile(path: string, content: string | Uint8Array, { fsync = false, mode = 0o600 } = {}): Promise<void> {
    await this.directory(dirname(path));
    await writeFile(join(this.root, path), content, { mode, fsync, chown: false });
  }

  /** Writes a record unless it exists. Of several processes that try at once, exactly one gets `true`. */
  async create(name: string, record: object): Promise<boolean> {
    const draft = `${name}.${randomHex(8)}`;
    await this.write(draft, record);
    try {
      await link(this.pathOf(draft), this.pathOf(name));
      return true;
    } catch (error) {
      if (hasCode(error, "EEXIST")) return false;
      throw error;
    } finally {
      await this.remove(draft);
    }
  }

  async remove(name: string): Promise<void> {
    await rm(this.pathOf(name), { force: true });
  }

  /** The names of the records in a folder, without the folder. */
  async list(folder: string): Promise<string[]> {
    const files = await readdir(join(this.root, folder)).catch(ifMissing([]));
    return files.flatMap((file) => /^([\w-]+)\.json$/.exec(file)?.[1] ?? []);
  }

  private pathOf(name: string): string {
    return join(this.root, `${name}.json`);
  }
}
