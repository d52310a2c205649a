import { watch } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type * as z from "zod";
import { messageOf } from "../protocol/failure";
import type { Image } from "../protocol/frames";
import type { Stored } from "../protocol/records";
import type { StateFolder } from "./folder";

const GATHER_MS = 40;
/** Under the number of files that a process may have open. */
const READ_AT_ONCE = 100;

export interface ShelfChange<T> {
  changed: Stored<T>[];
  removed: string[];
}

/** A folder of records of one kind, one file each, with an image beside it if it has one. Any process may write. */
export class Shelf<T extends object> {
  constructor(
    private readonly state: StateFolder,
    private readonly folder: string,
    private readonly schema: z.ZodType<T>,
  ) {}

  get path(): string {
    return join(this.state.root, this.folder);
  }

  /** Oldest first. */
  async ids(): Promise<string[]> {
    return (await this.state.list(this.folder)).toSorted();
  }

  async read(id: string): Promise<Stored<T> | undefined> {
    const record = /^[\w-]+$/.test(id) ? await this.state.read(`${this.folder}/${id}`, this.schema) : undefined;
    return record && { ...record, id };
  }

  async readAll(ids: string[]): Promise<Stored<T>[]> {
    const records = [];
    for (let start = 0; start < ids.length; start += READ_AT_ONCE)
      records.push(...(await Promise.all(ids.slice(start, start + READ_AT_ONCE).map((id) => this.read(id)))));
    return records.filter((record) => record !== undefined);
  }

  write(id: string, record: T, durable = false): Promise<void> {
    return this.state.write(`${this.folder}/${id}`, this.schema.parse(record), durable);
  }

  /** Comes before its record, so that no record is ever seen without its image. Gives the file's name. */
  async writeImage(id: string, { mimeType, base64 }: Image, durable = false): Promise<string> {
    const name = `${id}.${mimeType.replace("image/", "")}`;
    await this.state.writeFile(`${this.folder}/${name}`, Buffer.from(base64, "base64"), { fsync: durable });
    return name;
  }

  async remove(id: string): Promise<void> {
    for (const ending of ["json", "png", "jpeg"]) await rm(join(this.path, `${id}.${ending}`), { force: true });
  }

  /** Reports every record, and then each change by any process, until the signal aborts. */
  async follow(report: (change: ShelfChange<T>) => void, signal: AbortSignal): Promise<void> {
    const known = new Set<string>();
    const touched = new Set<string>();
    const scan = async (): Promise<void> => {
      const again = new Set(touched);
      touched.clear();
      const ids = new Set(await this.ids());
      const removed = [...known].filter((id) => !ids.has(id));
      const changed = await this.readAll([...ids].filter((id) => !known.has(id) || again.has(id)));
      for (const id of removed) known.delete(id);
      for (const { id } of changed) known.add(id);
      if (!signal.aborted) report({ changed, removed });
    };
    const complain = (error: unknown): void => this.state.log(messageOf(error));
    let scanning = Promise.resolve();
    let timer: NodeJS.Timeout | undefined;
    const rescan = (): void => {
      timer = undefined;
      scanning = scanning.then(scan).catch(complain);
    };
    watch(await this.state.directory(this.folder), { signal }, (_, name) => {
      if (name?.endsWith(".json")) touched.add(name.slice(0, -5));
      timer ??= setTimeout(rescan, GATHER_MS);
    }).on("error", complain);
    rescan();
  }
}
