import browser from "webextension-polyfill";
import * as z from "zod";
import { fingerprint } from "../../src/protocol/keys";
import { groups } from "./groups";

/**
 * Tab and group ids end with the browser, and a title alone could be that of a group of the user's. So a restored
 * group is taken back only if it is the one group whose title, colour and pages all match what was recorded.
 */
const entry = z.object({
  name: z.string(),
  /** A hash, since URLs can hold secrets. */
  likeness: z.string(),
  defaultOf: z.string().nullable(),
  currentIndex: z.int(),
  nextRef: z.int(),
  paused: z.boolean(),
});
const record = z.object({ version: z.literal(1), groups: z.array(entry) });

/** Long enough that the tabs which close as the browser quits are never recorded as gone. */
const RECORD_DELAY_MS = 1000;
/** A user may take a while to choose "Restore". */
const RESTORE_MS = 10 * 60_000;

let missing: z.infer<typeof entry>[] = [];
let missingUntil = 0;
let restoring = Promise.resolve();
let timer: ReturnType<typeof setTimeout> | undefined;

async function look(nativeId: number): Promise<{ likeness: string; tabIds: number[] }> {
  const [{ title, color }, tabs] = await Promise.all([
    browser.tabGroups.get(nativeId),
    browser.tabs.query({ groupId: nativeId }),
  ]);
  const likeness = await fingerprint(
    JSON.stringify([title, color, tabs.map(({ url, pendingUrl }) => url || pendingUrl)]),
  );
  return { likeness, tabIds: tabs.flatMap(({ id }) => id ?? []) };
}

async function write(): Promise<void> {
  const entries = groups.ownership.groups.map(async (group) => {
    const { name, nativeId, defaultOf, currentTab = -1, paused = false } = group;
    const seen = nativeId === undefined ? undefined : await look(nativeId).catch(() => undefined);
    const nextRef = groups.refCeiling(group);
    return seen
      ? [{ name, likeness: seen.likeness, defaultOf, currentIndex: seen.tabIds.indexOf(currentTab), nextRef, paused }]
      : [];
  });
  await browser.storage.local.set({
    groups: { version: 1, groups: [...(await Promise.all(entries)).flat(), ...missing] },
  });
}

export function recordGroups(): void {
  timer ??= setTimeout(() => {
    timer = undefined;
    void write();
  }, RECORD_DELAY_MS);
}

export async function loadRecord(isNewSession: boolean): Promise<void> {
  if (!isNewSession) return;
  missing = record.safeParse((await browser.storage.local.get("groups"))["groups"]).data?.groups ?? [];
  missingUntil = Date.now() + RESTORE_MS;
  await restoreGroups();
}

async function restore(): Promise<void> {
  const { ownership } = groups;
  const natives = (await browser.tabGroups.query({})).filter(
    ({ id }) => !ownership.groups.some(({ nativeId }) => nativeId === id),
  );
  const candidates = await Promise.all(natives.map(async ({ id }) => ({ nativeId: id, ...(await look(id)) })));
  missing = missing.filter(({ name, likeness, currentIndex, ...kept }) => {
    if (Date.now() > missingUntil || ownership.named(name)) return false;
    const [match, twin] = candidates.filter((candidate) => candidate.likeness === likeness);
    if (!match || twin) return true;
    const { nativeId, tabIds } = match;
    Object.assign(ownership.create(null, name, Date.now()), kept, {
      nativeId,
      tabIds,
      currentTab: tabIds[currentIndex],
    });
    return false;
  });
  await groups.commit();
}

/** The browser restores its windows at its own pace, so this is tried again before each command until all are back. */
export function restoreGroups(): Promise<void> {
  if (missing.length > 0) restoring = restoring.then(restore).catch(console.warn);
  return restoring;
}
