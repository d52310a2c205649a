import browser from "webextension-polyfill";
import type { Agent, GroupControl } from "../../src/protocol/frames";
import { randomHex } from "../../src/protocol/keys";
import { consent } from "./consent";
import { groups } from "./groups";
import type { Group } from "./ownership";
import { bringForward } from "./windows";

function handOver(group: Group, agent: Agent): void {
  const { ownership } = groups;
  if (group.owner?.id !== agent.id) ownership.release(group);
  for (const other of ownership.groups) if (other.defaultOf === agent.id) other.defaultOf = null;
  ownership.claim(agent, group.name, Date.now());
  Object.assign(group, { defaultOf: agent.id, paused: false });
}

/** Does what the user has asked for a group. `agent` is the one that takes it over. */
export async function control({ action, group: name, tabId }: GroupControl, agent?: Agent): Promise<void> {
  const group = groups.ownership.named(name);
  if (!group || (tabId !== undefined && !group.tabIds.includes(tabId))) return;
  const shown = tabId ?? group.currentTab ?? group.tabIds[0];
  if (action === "show" && shown !== undefined) await bringForward(shown);
  else if (action === "take" && agent) handOver(group, agent);
  else if (action === "release") groups.ownership.release(group);
  else if (action === "pause" || action === "resume") groups.setPaused(group, action === "pause");
  else if (action === "record") group.recording ??= randomHex(8);
  else if (action === "stopRecording") group.recording = undefined;
  else if (action === "close") await browser.tabs.remove(tabId ?? group.tabIds);
  await groups.commit();
}

export async function activeTab(): Promise<browser.Tabs.Tab | undefined> {
  return (await browser.tabs.query({ active: true, lastFocusedWindow: true, windowType: "normal" }))[0];
}

export async function shareActiveTab(name: string | undefined): Promise<void> {
  const tab = await activeTab();
  if (tab?.id === undefined || !tab.url?.startsWith("http")) return;
  const { ownership } = groups;
  const group = (name !== undefined && ownership.named(name)) || ownership.create(null, undefined, Date.now());
  await consent.grantShared(group, tab.url);
  if (ownership.holding(tab.id) === group) return;
  groups.drop(tab.id, "withdrawn");
  await groups.add(group, tab.id);
}
