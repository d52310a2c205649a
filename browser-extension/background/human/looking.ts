import browser from "webextension-polyfill";
import { Failure } from "../../../src/protocol/failure";
import type { Backdrop, Place } from "../../shared/asking";
import type { Box, Point } from "../../shared/input";
import type { Sighting } from "../../shared/page-api";
import { descend } from "../commands/find";
import { inTopFrame } from "../commands/screenshot";
import { offLimits } from "../consent";
import { TOP } from "../journeys";
import type { Tab } from "../tab";
import { Task } from "../task";
import type { Inquiry } from "./inquiries";

const LOOK_MS = 10_000;

/** A look at a tab that no command is waiting for, and that waits in no queue. Only the user's own needs no consent. */
export function sideTask(tab: Tab, isUsersOwn: boolean): Task {
  const checkSite = async (): Promise<void> => {};
  const task = new Task({ deadline: Date.now() + LOOK_MS, checkSite }, tab, AbortSignal.timeout(LOOK_MS));
  if (isUsersOwn) task.mayUse = () => true;
  else
    task.checkSite = async (address = tab.url ?? "") =>
      task.mayUse({ origin: address }) ? undefined : Promise.reject(notAllowed(address));
  return task;
}

function notAllowed(address: string): Failure {
  return new Failure("no_consent", `that is on ${offLimits(address)}`);
}

export async function photograph(tab: Tab): Promise<Backdrop> {
  const [base64, { width = 0, height = 0 }, zoom] = await Promise.all([
    tab.driver.capture("jpeg"),
    browser.tabs.get(tab.id),
    browser.tabs.getZoom(tab.id).catch(() => 1),
  ]);
  return {
    dataUrl: `data:image/jpeg;base64,${base64}`,
    ...(tab.viewport ?? { width: width / zoom, height: height / zoom }),
  };
}

/** What is at a place, in whichever frame, with its box in the tab's viewport. */
export async function sightAt(
  task: Task,
  { point, region }: Place,
  withRef: boolean,
): Promise<Sighting & { isInFrame: boolean }> {
  const top = await task.top();
  const { frame, locator } = point
    ? await descend(task, { frame: top, locator: { point } })
    : { frame: top, locator: {} };
  const sighting = await task.ask(frame, "sight", region ?? locator.point ?? point, withRef);
  const [box = sighting.box] = await inTopFrame(task, frame, [sighting.box]);
  return { ...sighting, box, isInFrame: frame.id !== TOP };
}

/** Outlines what the pointer is over. A move that comes while one is being looked up replaces those before it. */
export function outliner(inquiry: Inquiry, tab: Tab): (point: Point) => void {
  let latest: Point | undefined;
  let isBusy = false;
  const outline = async (point: Point): Promise<{ box: Box; label: string } | undefined> => {
    const task = sideTask(tab, true);
    const { frame, locator } = await descend(task, { frame: await task.top(), locator: { point } });
    const { box, label } = await task.ask(frame, "outlineAt", locator.point ?? point);
    return { label, box: (await inTopFrame(task, frame, [box]))[0] ?? box };
  };
  const work = async (): Promise<void> => {
    isBusy = true;
    for (let point; (point = latest);) {
      latest = undefined;
      const mark = await outline(point).catch(() => undefined);
      if (inquiry.isOpen && !inquiry.shown.isWriting) inquiry.show({ mark });
    }
    isBusy = false;
  };
  return (point) => {
    latest = point;
    if (!isBusy) void work();
  };
}
