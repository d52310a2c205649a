import browser from "webextension-polyfill";
import type { Params } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import type { Reply } from "../../../src/protocol/frames";
import { limits } from "../../../src/protocol/limits";
import { BLANK, openableUrl } from "../../../src/protocol/urls";
import { joinLines, quote } from "../../../src/protocol/wording";
import type { Call } from "../call";
import { shownUrl } from "../consent";
import { describeDownload } from "../downloads";
import { TOP } from "../journeys";
import { groups } from "../groups";
import type { Group } from "../ownership";
import type { Tab } from "../tab";
import type { Task } from "../task";
import { bringForward, createBlankTab } from "../windows";
import { act } from "./action";
import { describeArrival, followOwnNavigation, markOf } from "./arrival";
import { read } from "./read";

const LEAVES = { leavesPage: true };

/** Starts a navigation, to `destination` if that is known, and tells how it ended. */
function travel(
  task: Task,
  lead: string,
  waitFor: string | undefined,
  start: () => Promise<unknown>,
  destination?: string,
): Promise<string> {
  const { tab } = task;
  const go = async (): Promise<string> => {
    const { pending } = tab.journeys.top;
    if (pending !== undefined) tab.journeys.noteGivenUp(pending);
    const mark = markOf(task, TOP);
    tab.answering.startDriving();
    // A move within the document has no load to follow, so the page follows it as it would a click.
    const [top] = tab.frames.live;
    if (top?.id === TOP) top.tell("follow");
    const starting = start();
    starting.catch(() => top?.tell("endLoad"));
    const outcome = await Promise.race([
      starting.then(() => new Promise<never>(() => {})),
      followOwnNavigation(task, mark, destination),
    ]);
    if (outcome === "arrived" || outcome === "shifted") return describeArrival(task, lead, mark.at, waitFor);
    top?.tell("endLoad");
    if (outcome === "stayed")
      throw new Failure(
        "navigation_failed",
        "the browser did not go anywhere; there may be no page that way, or it is asking the user whether to send a form again",
      );
    const url = tab.journeys.top.abandoned?.url ?? "";
    const download = await describeDownload(task, url, mark.at);
    if (download) return `${download}; the tab stays where it was`;
    throw new Failure(
      "navigation_failed",
      `${quote(url, 300)} gave no page to show, or the navigation was stopped; the tab stays where it was`,
    );
  };
  return go().catch((error: unknown) => {
    if (!tab.dialog) throw error;
    const where =
      tab.dialog.type === "beforeunload"
        ? "the page asks before it is left"
        : lead + shownUrl(tab.group, tab.url ?? "");
    return joinLines(where, Failure.from(error).message);
  });
}

async function visit(task: Task, url: string, lead: string, waitFor: string | undefined): Promise<string> {
  await task.checkSite(url);
  task.gestures.push({ do: "goto", url });
  if (url === BLANK && task.isBlank) return read(task, "snapshot", {}, lead);
  const start = async (): Promise<void> => {
    const staysPut = url === task.tab.url && url.includes("#") && task.tab.journeys.isShowingPage;
    await task.drive((driver) => driver.navigate(url));
    // Firefox reports no move to the fragment that a page is at already.
    if (staysPut) task.tab.journeys.noteShift(TOP, url);
  };
  return travel(task, lead, waitFor, start, url);
}

async function newTab(group: Group): Promise<Tab> {
  if (group.tabIds.length >= limits.tabsPerGroup) {
    throw new Failure(
      "too_large",
      `a group may hold ${limits.tabsPerGroup} tabs; browser_close some, or use browser_navigate`,
    );
  }
  const tabId = await createBlankTab(group);
  const tab = await groups.add(group, tabId, ({ journeys }) => (journeys.isNew = true));
  Object.assign(group, { currentTab: tab.id, loss: undefined });
  return tab;
}

export async function open({ url: typed, focus, waitFor, group: name }: Params<"open">, call: Call): Promise<Reply> {
  const url = openableUrl(typed);
  const group = call.findGroup({ group: name }) ?? groups.ownership.create(call.agent, name, Date.now());
  await call.checkSite(group, url);
  const tab = await newTab(group);
  if (focus) await bringForward(tab.id);
  const lead = `opened tab ${tab.id}: `;
  return call.onTab(tab, (task) => visit(task, url, lead, waitFor), LEAVES);
}

export async function navigate(params: Params<"navigate">, call: Call): Promise<Reply> {
  const url = openableUrl(params.url);
  const group = call.findGroup(params);
  if (params.tabId === undefined && group?.currentTab === undefined && group?.loss === undefined)
    return open(params, call);
  return call.onTab(call.tabAt(params), (task) => visit(task, url, "now at ", params.waitFor), LEAVES);
}

export function traverse(params: Params<"back">, call: Call, step: -1 | 1): Promise<Reply> {
  const start = async (task: Task): Promise<void> => {
    task.gestures.push({ do: step < 0 ? "goBack" : "goForward" });
    if (await task.drive((driver) => driver.traverse(step))) return;
    task.gestures.pop();
    throw new Failure(
      "navigation_failed",
      `this tab has no ${step < 0 ? "earlier" : "later"} page; use browser_navigate`,
    );
  };
  return call.onTab(
    call.tabAt(params),
    (task) => travel(task, `went ${step < 0 ? "back" : "forward"} to `, params.waitFor, () => start(task)),
    LEAVES,
  );
}

export function reload(params: Params<"reload">, call: Call): Promise<Reply> {
  const work = async (task: Task): Promise<string> => {
    // The browser would ask the user whether to send it again, and its prompt takes the page's input.
    if (task.tab.network.documentAt(task.tab.url)?.method === "POST") {
      throw new Failure(
        "navigation_failed",
        "this page is the answer to a form, which a reload would send again. Nothing was done; browser_navigate to a page, or send the form anew",
      );
    }
    return travel(task, "reloaded ", params.waitFor, () => {
      task.gestures.push({ do: "reload" });
      return browser.tabs.reload(task.tab.id);
    });
  };
  return call.onTab(call.tabAt(params), work, LEAVES);
}

export function handleDialog(
  task: Task,
  { accept, promptText, waitFor }: Params<"handle_dialog">,
): Promise<string> | string {
  const { tab } = task;
  const { dialog } = tab;
  const verb = accept ? "accepted" : "dismissed";
  if (!dialog && tab.driver.kind === "content") {
    const armed = tab.answering.arm({ accept, promptText });
    return `no dialog is open; the next ${armed > 1 ? armed : "one"} in this tab will be ${verb}, so repeat the action that opens it`;
  }
  if (!dialog) throw new Failure("no_dialog", "no dialog is open; an action's reply says when one is");
  const done = `${verb} the ${dialog.type} dialog`;
  const answer = async (): Promise<void> => {
    tab.dialog = undefined;
    task.gestures.push({ do: "dialog", accept, text: promptText });
    await task.drive((driver) => driver.answerDialog({ accept, promptText: promptText ?? dialog.defaultPrompt }));
  };
  if (tab.watching.length === 0) {
    // No action was watching, so there is nothing to compare with.
    if (dialog.type === "beforeunload" && accept) return travel(task, `${done}; now at `, waitFor, answer);
    return answer()
      .then(async () =>
        joinLines(
          done,
          await describeArrival(task, dialog.type === "beforeunload" ? "still at " : "now at ", Date.now(), waitFor),
        ),
      )
      .catch((error: unknown) => {
        if (!tab.dialog) throw error;
        return joinLines(done, Failure.from(error).message);
      });
  }
  return act(task, waitFor, async (action) => {
    action.resume();
    action.sending = done;
    await answer();
    action.done.push(done);
  });
}
