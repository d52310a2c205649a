import browser from "webextension-polyfill";
import type { Params } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import type { Reply } from "../../../src/protocol/frames";
import { unlessAborted, within } from "../../../src/protocol/timing";
import { BLANK } from "../../../src/protocol/urls";
import { count, joinLines, quote } from "../../../src/protocol/wording";
import type { Call } from "../call";
import { consent, offLimits } from "../consent";
import { groups } from "../groups";
import { inquiries } from "../human/inquiries";
import type { Group } from "../ownership";
import type { Tab } from "../tab";
import type { Task } from "../task";
import { bringForward } from "../windows";
import { changeSurroundings } from "./action";
import { titleLine } from "./read";

const CLOSE_MS = 3000;

async function describeTab(tabId: number): Promise<string> {
  const { title = "", url = "" } = await browser.tabs.get(tabId);
  const group = groups.ownership.holding(tabId);
  return `tab ${tabId} ${group && consent.allows(group, url) ? titleLine({ title, url: url || BLANK }) : offLimits(url)}`;
}

async function describeGroup({ name, tabIds, currentTab, paused }: Group): Promise<string> {
  const lines = tabIds.map(async (tabId) => {
    const states = [tabId === currentTab && "current", groups.tab(tabId)?.openDialog && "dialog open"]
      .filter(Boolean)
      .join(", ");
    return (await describeTab(tabId)) + (states && ` (${states})`);
  });
  return joinLines(`group ${quote(name)}${paused ? " (paused by the user)" : ""}`, ...(await Promise.all(lines)));
}

function groupsMeant(name: string | undefined, call: Call): Group[] {
  if (name === undefined) return groups.ownership.ownedBy(call.agent);
  const group = groups.ownership.claim(call.agent, name, Date.now());
  if (group) return [group];
  throw new Failure("no_tab", `there is no group ${quote(name)}; browser_tabs lists the groups`);
}

export async function listTabs({ group: name }: Params<"tabs">, call: Call): Promise<Reply> {
  const own = groupsMeant(name, call).filter(({ tabIds }) => tabIds.length > 0);
  // Another agent's pages are none of this one's business.
  const others = groups.ownership.groups
    .filter((group) => name === undefined && !own.includes(group) && group.tabIds.length > 0)
    .map((group) => {
      const state =
        group.owner && !groups.ownership.isFree(group, Date.now())
          ? `owned by ${quote(group.owner.label)}`
          : "free: pass its name as group to use it";
      return `group ${quote(group.name)}: ${count(group.tabIds.length, "tab")}, ${state}`;
    });
  return {
    data: own.flatMap((group) =>
      group.tabIds.map((tabId) => ({ group: group.name, tabId, current: tabId === group.currentTab })),
    ),
    text: joinLines(
      ...(await Promise.all(own.map(describeGroup))),
      own.length === 0 && "you have no tabs; browser_open one",
      ...others,
    ),
  };
}

export async function activate(params: Params<"activate">, call: Call): Promise<Reply> {
  const { id, group } = call.tabAt(params);
  Object.assign(group, { currentTab: id, loss: undefined });
  if (params.focus !== false) await bringForward(id);
  return { text: `${await describeTab(id)} is current${params.focus === false ? "" : ", and in front"}` };
}

async function closeTab(tab: Tab, call: Call): Promise<void> {
  await call.awaitTurn(tab);
  inquiries.refuseLeaving(tab.id);
  tab.isBeingClosed = true;
  const asked = new Promise<"asked">(
    (resolve) => (tab.interrupt = ({ code }) => code === "dialog_open" && resolve("asked")),
  );
  const isGone = (): Promise<boolean> =>
    browser.tabs.get(tab.id).then(
      () => false,
      () => true,
    );
  try {
    await unlessAborted(
      call.signal,
      within(CLOSE_MS, Promise.race([browser.tabs.remove(tab.id).catch(() => {}), asked])),
    );
    if (await isGone()) return groups.drop(tab.id, "closed");
  } finally {
    tab.isBeingClosed = false;
  }
  const how = tab.dialog ? "answer with browser_handle_dialog" : "the user must answer it";
  throw new Failure(
    "dialog_open",
    `tab ${tab.id} is still open: the page asks before it is left, as it may have unsaved changes; ${how}`,
  );
}

export async function close(params: Params<"close">, call: Call): Promise<Reply> {
  const ids = params.all ? (call.findGroup(params)?.tabIds ?? []) : [];
  const tabs = ids.length > 0 ? ids.map((tabId) => call.tabAt({ ...params, tabId })) : [call.tabAt(params)];
  for (const tab of tabs) await closeTab(tab, call);
  const current = tabs[0]?.group.currentTab;
  const closed = `closed ${tabs.length === 1 ? "tab" : "tabs"} ${tabs.map(({ id }) => id).join(", ")}`;
  return { text: current === undefined ? closed : `${closed}; ${await describeTab(current)} is current` };
}

export async function release({ group: name }: Params<"release">, call: Call): Promise<Reply> {
  const meant = groupsMeant(name, call);
  const tabs = meant.flatMap(({ tabIds }) => tabIds.flatMap((tabId) => groups.tab(tabId) ?? []));
  for (const group of meant) groups.ownership.release(group);
  await Promise.all(tabs.map((tab) => tab.detach()));
  const names = meant.map((group) => quote(group.name)).join(", ");
  return {
    text: tabs.length > 0 ? `released ${names}; ${count(tabs.length, "tab")} left open` : "you have no tabs to release",
  };
}

export function setViewport(
  task: Task,
  { width, height, mobile, deviceScaleFactor }: Params<"set_viewport">,
): Promise<string> {
  if ((width === undefined) !== (height === undefined) || (width === undefined && (mobile || deviceScaleFactor))) {
    throw new Failure("invalid_input", "give both width and height, or nothing to restore the viewport");
  }
  const { tab } = task;
  const apply = async (): Promise<string> => {
    tab.viewport = width && height ? { width, height, mobile, deviceScaleFactor } : undefined;
    tab.lastImage = undefined;
    await task.guard(tab.applyViewport());
    if (width && height) task.gestures.push({ do: "viewport", width, height });
    return tab.viewport ? `set the viewport to ${width}×${height}${mobile ? ", mobile" : ""}` : "restored the viewport";
  };
  return changeSurroundings(task, apply);
}
