import browser from "webextension-polyfill";
import { Failure } from "../../src/protocol/failure";
import type { GroupSummary } from "../../src/protocol/frames";
import { quote } from "../../src/protocol/wording";
import { consent } from "./consent";
import { undoSiteRules } from "./content-settings";
import { detachLeftovers } from "./drivers/debugger-session";
import { GRACE_MS, type Group, Ownership } from "./ownership";
import { crashed, Tab } from "./tab";
import { titles } from "./titles";

const COLOURS = ["purple", "blue", "cyan", "green", "orange", "pink", "red", "yellow"] as const;
const NO_GROUP = -1;
const RECONNECT_MS = 500;
/** Ref numbers are stored this far ahead, so that a restarted worker reuses none and few commands have to write. */
const REF_MARGIN = 200;

export function pausedFailure({ name }: Group): Failure {
  return new Failure(
    "paused",
    `the user has paused the group ${quote(name)}; ask them to resume it in the Tabwire popup`,
  );
}

/** The groups as the browser has them: their tabs, their native tab groups, and their record across worker restarts. */
class Groups {
  readonly ownership = new Ownership([], (group) => {
    consent.noteReleased(group);
    undoSiteRules(group.name);
    this.detach(group, new Failure("cancelled", "the group was released"));
  });
  onChange = (): void => {};
  private readonly tabs = new Map<number, Tab>();
  /** Tabs that are being moved by us, whose events must not be taken for the user's doing. */
  private readonly moving = new Set<number>();
  private readonly storedRefs = new WeakMap<Group, number>();
  private committed = "";
  private grouping: Promise<unknown> = Promise.resolve();

  /** Session storage ends with the browser, as tab ids do. Resolves to whether the browser has only just started. */
  async load(): Promise<boolean> {
    const { groups } = await browser.storage.session.get("groups");
    // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- written by this same code in this browser session
    this.ownership.groups = (groups ?? []) as Group[];
    const open = new Set((await browser.tabs.query({})).map(({ id }) => id));
    for (const tabId of this.ownership.groups.flatMap(({ tabIds }) => tabIds))
      if (!open.has(tabId)) this.drop(tabId, "closed");
    await detachLeftovers(this.ownership.groups.flatMap(({ tabIds }) => tabIds));
    if (groups === undefined) undoSiteRules();
    return groups === undefined;
  }

  /** A ref number that the group has not reached. */
  refCeiling(group: Group): number {
    if (group.nextRef >= (this.storedRefs.get(group) ?? 0)) this.storedRefs.set(group, group.nextRef + REF_MARGIN);
    return this.storedRefs.get(group) ?? 0;
  }

  /** Discarding a tab gives it a new id. */
  replace(oldId: number, newId: number): void {
    const group = this.ownership.holding(oldId);
    if (!group) return;
    this.tabs.get(oldId)?.interrupt(crashed());
    this.tabs.delete(oldId);
    group.tabIds = group.tabIds.map((id) => (id === oldId ? newId : id));
    if (group.currentTab === oldId) group.currentTab = newId;
    void this.commit();
  }

  /** The tab's controller, if it is in a group. */
  tab(tabId: number): Tab | undefined {
    const group = this.ownership.holding(tabId);
    if (!group) return undefined;
    const tab = this.tabs.get(tabId) ?? new Tab(tabId, group, () => this.setPaused(tab.group, true));
    this.tabs.set(tabId, tab);
    return tab;
  }

  summaries(): GroupSummary[] {
    return this.ownership.groups.map(({ name, owner, defaultOf, tabIds, currentTab, paused = false, recording }) => ({
      name,
      defaultOf,
      tabIds,
      currentTab,
      paused,
      isRecording: recording !== undefined,
      pages: tabIds.map((tabId) => titles.of(tabId)),
      owner: owner && { id: owner.id, label: owner.label },
    }));
  }

  /** Stores and announces the groups if anything about them has changed. */
  async commit(): Promise<void> {
    const { groups } = this.ownership;
    // The time of use is rounded, or every command would write.
    const record = groups.map((group) => ({
      ...group,
      nextRef: this.refCeiling(group),
      usedAt: Math.ceil(group.usedAt / 60_000) * 60_000,
    }));
    const text = JSON.stringify(record);
    if (text === this.committed) return;
    this.committed = text;
    this.onChange();
    await browser.storage.session.set({ groups: record });
  }

  /** Puts a tab into a group, and into the browser's own tab group of that name. */
  async add(group: Group, tabId: number, prepare?: (tab: Tab) => void): Promise<Tab> {
    this.enrol(group, tabId);
    const joined = this.tab(tabId);
    // The tab's events do not wait for the grouping.
    if (joined) prepare?.(joined);
    this.moving.add(tabId);
    // One at a time, or two first tabs would each make a native group.
    const grouped = this.grouping.then(() => this.groupNatively(group, tabId));
    this.grouping = grouped.catch(() => {});
    await this.grouping;
    this.moving.delete(tabId);
    await this.commit();
    const tab = this.tab(tabId);
    if (tab) return tab;
    throw new Failure("tab_closed", "the new tab was closed at once");
  }

  /** Forgets a tab. Unless its agent closed it, the next action is told so rather than falling on another tab. */
  drop(tabId: number, how: "closed" | "withdrawn"): void {
    const group = this.ownership.holding(tabId);
    if (!group) return;
    const loss = how === "withdrawn" ? `the user took tab ${tabId} out of the group` : `tab ${tabId} was closed`;
    const tab = this.tabs.get(tabId);
    this.tabs.delete(tabId);
    tab?.interrupt(new Failure("tab_closed", `${loss}; browser_tabs lists the rest`));
    void tab?.detach();
    group.tabIds = group.tabIds.filter((id) => id !== tabId);
    if (group.currentTab === tabId) {
      group.currentTab = tab?.isBeingClosed ? group.tabIds.at(-1) : undefined;
      group.loss = tab?.isBeingClosed ? undefined : loss;
    }
    if (group.tabIds.length === 0) {
      group.nativeId = undefined;
      if (!group.owner) this.ownership.remove(group);
    }
    void this.commit();
  }

  /** The user shares a tab by dragging it into a group, and withdraws it by dragging it out. */
  async noteRegrouped(tabId: number): Promise<Group | undefined> {
    if (this.moving.has(tabId)) return undefined;
    const { groupId = NO_GROUP } = await browser.tabs.get(tabId);
    const joined = this.ownership.groups.find(({ nativeId }) => nativeId === groupId);
    if (this.moving.has(tabId) || joined === this.ownership.holding(tabId)) return undefined;
    this.drop(tabId, "withdrawn");
    if (joined) this.enrol(joined, tabId);
    await this.commit();
    return joined;
  }

  /** This also comes when a group moves to another window, after which it exists again. */
  async noteNativeRemoved(nativeId: number): Promise<void> {
    const exists = await browser.tabGroups.get(nativeId).then(
      () => true,
      () => false,
    );
    for (const group of this.ownership.groups) if (!exists && group.nativeId === nativeId) group.nativeId = undefined;
  }

  setPaused(group: Group, isPaused: boolean): void {
    group.paused = isPaused;
    if (isPaused) this.detach(group, pausedFailure(group));
    void this.commit();
  }

  /** An agent that drops off loses control at once, and its groups once the grace period is over. */
  attend(agentIds: string[]): void {
    for (const group of this.ownership.attend(agentIds, Date.now())) {
      setTimeout(() => this.sweep(), GRACE_MS + 50);
      // Guests are absent for a moment after each change of host, and their commands run on until the grace is over.
      setTimeout(() => {
        const tabs = group.absentSince === undefined ? [] : group.tabIds.flatMap((tabId) => this.tabs.get(tabId) ?? []);
        for (const tab of tabs) if (tab.drivenUntil !== Infinity && !tab.dialog) void tab.detach();
      }, RECONNECT_MS);
    }
  }

  sweep(): void {
    this.ownership.releaseExpired(Date.now());
    void this.commit();
  }

  private enrol(group: Group, tabId: number): void {
    if (!group.tabIds.includes(tabId)) group.tabIds.push(tabId);
    if (group.loss === undefined) group.currentTab ??= tabId;
  }

  detach(group: Group, reason: Failure): void {
    for (const tabId of group.tabIds) {
      const tab = this.tabs.get(tabId);
      tab?.interrupt(reason);
      void tab?.detach();
    }
  }

  private async groupNatively(group: Group, tabId: number): Promise<void> {
    const { windowId } = await browser.tabs.get(tabId);
    // A popup window cannot hold a tab group, and its tab stops painting if it is moved out. It stays a plain member.
    if ((await browser.windows.get(windowId ?? -1)).type !== "normal") return;
    const isNew = group.nativeId === undefined;
    const place = isNew ? { createProperties: { windowId } } : { groupId: group.nativeId };
    group.nativeId = await browser.tabs.group({ tabIds: [tabId], ...place });
    if (!isNew) return;
    const color =
      COLOURS[Array.from(group.name).reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0) % COLOURS.length];
    await browser.tabGroups.update(group.nativeId, { title: group.name, color });
  }
}

export const groups = new Groups();
