import { Failure } from "../../src/protocol/failure";
import type { Agent } from "../../src/protocol/frames";
import { quote } from "../../src/protocol/wording";

export interface Group {
  name: string;
  owner: Agent | null;
  /** The agent that reaches this group without naming it. */
  defaultOf: string | null;
  /** The browser's own tab group. */
  nativeId?: number | undefined;
  tabIds: number[];
  currentTab?: number | undefined;
  /** What became of the current tab, if the user took it away. */
  loss?: string | undefined;
  usedAt: number;
  /** Since when the owner has had no socket. */
  absentSince?: number | undefined;
  /** The sites that the user has allowed for as long as the group has this owner. */
  grants: string[];
  paused?: boolean | undefined;
  /** The id of the replay that its actions are going into. */
  recording?: string | undefined;
  /** Shared by the group's tabs, so that a ref from one means nothing in another. */
  nextRef: number;
}

/** An owner that has dropped off keeps its groups this long, so that it can reconnect. */
export const GRACE_MS = 3000;
/** An owner that has made no call for this long can lose its groups to another agent. */
export const LEASE_MS = 15 * 60_000;

export function blankGroup(name: string, owner: Agent | null, now: number): Group {
  return { name, owner, defaultOf: null, tabIds: [], grants: [], usedAt: now, nextRef: 1 };
}

/** Who owns which group. It touches no browser API, and takes the time as an argument. */
export class Ownership {
  constructor(
    public groups: Group[],
    /** Called when a group stops belonging to its owner. */
    private readonly onRelease: (group: Group) => void,
  ) {}

  ownedBy(agent: Agent): Group[] {
    return this.groups.filter(({ owner }) => owner?.id === agent.id);
  }

  holding(tabId: number): Group | undefined {
    return this.groups.find(({ tabIds }) => tabIds.includes(tabId));
  }

  named(name: string): Group | undefined {
    return this.groups.find((group) => group.name.toLowerCase() === name.toLowerCase());
  }

  isFree({ owner, usedAt, absentSince }: Group, now: number): boolean {
    return !owner || now - usedAt > LEASE_MS || now - (absentSince ?? now) > GRACE_MS;
  }

  /** The group that an agent means, adopted if it is free. Nothing if there is none. */
  claim(agent: Agent, name: string | undefined, now: number): Group | undefined {
    const group = name === undefined ? this.groups.find(({ defaultOf }) => defaultOf === agent.id) : this.named(name);
    if (!group) return undefined;
    if (group.owner && group.owner.id !== agent.id) {
      if (!this.isFree(group, now)) {
        throw new Failure(
          "owned",
          `the group ${quote(group.name)} is owned by ${quote(group.owner.label)}; use another group name`,
        );
      }
      this.release(group);
    }
    if (group.defaultOf !== agent.id) group.defaultOf = null;
    return Object.assign(group, { owner: agent, usedAt: now, absentSince: undefined });
  }

  create(agent: Agent | null, name: string | undefined, now: number): Group {
    const base = name ?? agent?.label ?? "Shared";
    let unique = base;
    for (let number = 2; this.named(unique); number++) unique = `${base} ${number}`;
    const defaultOf = name === undefined ? (agent?.id ?? null) : null;
    const group = { ...blankGroup(unique, agent, now), defaultOf };
    this.groups.push(group);
    return group;
  }

  release(group: Group): void {
    if (!group.owner) return;
    group.owner = null;
    group.absentSince = undefined;
    this.onRelease(group);
    if (group.tabIds.length === 0) this.remove(group);
  }

  remove(group: Group): void {
    this.groups = this.groups.filter((other) => other !== group);
  }

  /** Notes who is connected, and returns the groups whose owners have just dropped off. */
  attend(agentIds: string[], now: number): Group[] {
    const dropped = [];
    for (const group of this.groups) {
      if (!group.owner || group.owner.lasting || agentIds.includes(group.owner.id)) group.absentSince = undefined;
      else if (group.absentSince === undefined) {
        group.absentSince = now;
        dropped.push(group);
      }
    }
    return dropped;
  }

  releaseExpired(now: number): void {
    for (const group of this.groups) if (this.isFree(group, now)) this.release(group);
  }
}
