import browser from "webextension-polyfill";
import type { Address } from "../../src/protocol/commands";
import { Failure } from "../../src/protocol/failure";
import type { Agent, FrameOf, Place, Reply } from "../../src/protocol/frames";
import { unlessAborted, within } from "../../src/protocol/timing";
import { joinLines, quote } from "../../src/protocol/wording";
import { consent, shownUrl } from "./consent";
import { TOP } from "./journeys";
import { groups, pausedFailure } from "./groups";
import { inquiries } from "./human/inquiries";
import { recorder } from "./human/recorder";
import type { Group } from "./ownership";
import { PageGone } from "./page-frame";
import { allowsDebug } from "./settings";
import { AFTERGLOW_MS, crashed, type Tab } from "./tab";
import { Task } from "./task";
import { unhide } from "./windows";

/** Left of the deadline for saying that the user has not answered. */
const CONSENT_MARGIN_MS = 1000;
const CRASH_NEWS_MS = 2000;
const HALTED_MS = 1500;

export interface Needs {
  /** The command replaces the page, and so works on one that has crashed or is off limits. */
  leavesPage?: boolean;
  answersDialog?: boolean;
}

/** A reply about one tab, with its title where the command has learnt that. */
export type TabReply = Reply & { title?: string };

/** One command from one agent. It holds its tab's queue until it ends. */
export class Call {
  readonly deadline: number;
  readonly method: string;
  readonly keepsDetails: boolean;
  /** The agent has asked for secret values in so many words, and may have them. */
  revealsSecrets = false;
  readonly touched = new Set<Tab>();
  private readonly held = new Map<Tab, () => void>();

  constructor(
    readonly agent: Agent,
    readonly signal: AbortSignal,
    { deadline, method, debug = false }: FrameOf<"command">,
  ) {
    this.deadline = deadline;
    this.method = method;
    this.keepsDetails = debug && allowsDebug();
  }

  /** The group that an address means, if it exists. */
  findGroup({ group: name, tabId }: Address): Group | undefined {
    const holder = name === undefined && tabId !== undefined ? groups.ownership.holding(tabId) : undefined;
    const group = groups.ownership.claim(this.agent, name ?? holder?.name, Date.now());
    if (group?.paused) throw pausedFailure(group);
    return group;
  }

  tabAt(address: Address): Tab {
    const group = this.findGroup(address);
    const tabId = address.tabId ?? group?.currentTab;
    const tab = tabId !== undefined && group?.tabIds.includes(tabId) ? groups.tab(tabId) : undefined;
    if (tab) return tab;
    if (address.tabId !== undefined)
      throw new Failure(
        "no_tab",
        `tab ${address.tabId} is not in ${group ? "that group" : "a group of yours"}; browser_tabs lists them`,
      );
    if (group?.loss) {
      const choice = group.tabIds.length > 0 ? `pass tabId (${group.tabIds.join(", ")}), or ` : "";
      throw new Failure("tab_closed", `${group.loss}. Nothing was done; ${choice}browser_open a new tab`);
    }
    const others = groups.ownership
      .ownedBy(this.agent)
      .filter(({ tabIds }) => tabIds.length > 0)
      .map(({ name }) => quote(name));
    const where = address.group === undefined ? "your default group" : `the group ${quote(address.group)}`;
    throw new Failure(
      "no_tab",
      `${where} has no tab; browser_open one${others.length > 0 ? `, or pass group: ${others.join(" or ")}` : ""}`,
    );
  }

  checkSite(group: Group, address: string, signal = this.signal): Promise<void> {
    return consent.require(group, address, this.deadline - Date.now() - CONSENT_MARGIN_MS, signal);
  }

  async awaitTurn(tab: Tab): Promise<void> {
    if (!this.held.has(tab)) {
      // A batch lets go of the tab that it leaves, or two that cross could each wait for the other.
      this.end();
      const { turn, leave } = tab.enqueue();
      this.held.set(tab, leave);
      await unlessAborted(this.signal, turn);
    }
    // Much can happen in the queue.
    this.signal.throwIfAborted();
    if (groups.tab(tab.id) !== tab)
      throw new Failure("tab_closed", `tab ${tab.id} is gone. Nothing was done; browser_tabs lists the rest`);
    if (tab.group.owner?.id !== this.agent.id)
      throw new Failure("cancelled", "the group was released. Nothing was done");
    if (tab.group.paused) throw pausedFailure(tab.group);
    this.touched.add(tab);
  }

  /** Runs `work` when it is the tab's turn, and stops it if the tab closes, crashes or shows a dialog. */
  async onTab(tab: Tab, work: (task: Task) => Promise<TabReply | string>, needs: Needs = {}): Promise<Reply> {
    await this.awaitTurn(tab);
    if (needs.leavesPage) inquiries.refuseLeaving(tab.id);
    // One that is held must be answered. One that is the user's cannot be, but goes with its page.
    const getsPast = tab.dialog ? needs.answersDialog : needs.leavesPage && !needs.answersDialog;
    if (tab.openDialog && !getsPast) throw tab.openDialog;

    const stopper = new AbortController();
    const task = new Task(this, tab, AbortSignal.any([this.signal, stopper.signal]));
    tab.interrupt = (reason) => stopper.abort(reason);
    tab.drivenSince = Date.now();
    tab.drivenUntil = Infinity;
    watchForOthersDialog(task).catch(() => {});
    let urlBefore = "";
    const placeNow = (): Place => ({ group: tab.group.name, tabId: tab.id, url: shownUrl(tab.group, tab.url ?? "") });
    const record = (caption: string): void => {
      const [{ recording }, { gestures }] = [tab.group, task];
      if (recording && gestures.length > 0)
        recorder.keep(tab, recording, { agent: this.agent.label, place: placeNow(), urlBefore, caption, gestures });
    };
    try {
      await task.guard(prepare(task, needs, this.keepsDetails));
      urlBefore = shownUrl(tab.group, tab.url ?? "");
      const result = await unlessCrashed(task, work);
      const reply: TabReply = typeof result === "string" ? { text: result } : result;
      record(reply.text);
      return {
        ...reply,
        text: joinLines(reply.text, ...tab.answering.tell([]), ...tab.news.splice(0)),
        place: { ...placeNow(), title: reply.title },
      };
    } catch (error) {
      // A test cannot repeat a journey that led nowhere.
      if (!needs.leavesPage || needs.answersDialog) record(Failure.from(error).toString());
      throw error;
    } finally {
      if (task.signal.aborted) for (const frame of tab.frames.live) frame.abort();
      stopper.abort(new Failure("cancelled", "the command has ended"));
      tab.answering.endCommand();
      tab.blockedPopups.length = 0;
      if (tab.isFollowed) tab.drivenUntil = Date.now() + AFTERGLOW_MS;
    }
  }

  timedOut(): Failure {
    const [tab] = this.held.keys();
    const pending = tab?.journeys.top.pending;
    const cause =
      tab && pending !== undefined
        ? `Its tab is still waiting for ${quote(shownUrl(tab.group, pending), 300)}; browser_reload gives that up`
        : "It may be busy, or show a dialog that only the user can close; try browser_snapshot or browser_reload";
    return new Failure("timeout", `the page did not respond in time. ${cause}`);
  }

  end(): void {
    for (const leave of this.held.values()) leave();
    this.held.clear();
  }
}

/** A page and its popup may share a thread, which a dialog in either halts. */
async function watchForOthersDialog(task: Task): Promise<void> {
  const { tab } = task;
  for (;;) {
    await task.sleep(HALTED_MS);
    const other = tab.group.tabIds.map((id) => groups.tab(id)).find((each) => each !== tab && each?.openDialog);
    if (!other) continue;
    const answering = tab.frames
      .get(TOP)
      .then((top) => top.call("hasRef", ""))
      .catch(() => false);
    const isHalted = (await task.guard(within(HALTED_MS, answering))) === undefined;
    if (isHalted && other.openDialog) {
      const { code, message } = other.openDialog;
      tab.interrupt(
        new Failure(code, `this page is halted along with tab ${other.id} (pass that tabId), where ${message}`),
      );
    }
  }
}

/** A crash closes the page's port before the browser reports it, and until then looks like a navigation. */
async function unlessCrashed<T>(task: Task, work: (task: Task) => Promise<T>): Promise<T> {
  const { frames, journeys } = task.tab;
  const journey = journeys.top;
  const { arrivals } = journey;
  try {
    return await work(task);
  } catch (error) {
    // The report stops the task, and so ends this wait with its own failure.
    if (error instanceof PageGone && frames.live[0]?.id !== TOP)
      await task.until(() => journey.pending ?? journey.arrivals > arrivals, CRASH_NEWS_MS);
    throw error;
  }
}

async function prepare(task: Task, { leavesPage, answersDialog }: Needs, keepsDetails: boolean): Promise<void> {
  const { tab } = task;
  if (tab.url === undefined) {
    const { url = "", discarded = false, status } = await browser.tabs.get(tab.id);
    tab.journeys.noteShift(TOP, url);
    tab.isCrashed ||= discarded || status === "unloaded";
  }
  if (!leavesPage && tab.isCrashed) throw crashed();
  // A tab that a page has just opened is blank only until its first page arrives.
  if (!leavesPage && task.isBlank) await task.until(() => tab.journeys.top.pending === undefined, task.remainingMs / 2);
  if (!leavesPage) await task.checkSite();
  // A crashed page is not there to attach to, and one with a dialog would take up no change until that is answered.
  if (!tab.isCrashed && !tab.dialog) {
    const [isResponsive] = await Promise.all([tab.attach(keepsDetails), unhide(tab.id, tab.group)]);
    // Leaving takes no debugger, and ends a dialog that was open before it came.
    if (!isResponsive && (!leavesPage || answersDialog))
      throw new Failure(
        "timeout",
        "the page does not respond. It may be busy, or show a dialog that only the user can answer. Ask them to, or browser_reload the page",
      );
  }
  tab.answering.update();
}
