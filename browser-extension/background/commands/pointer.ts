import type { Params } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import type { Gesture, Trace } from "../../../src/protocol/records";
import type { Button, Point, PointerStep } from "../../shared/input";
import { type Modifier, parseModifiers } from "../../shared/keys";
import type { Aim, Purpose, Receipt } from "../../shared/page-api";
import { attention } from "../attention";
import type { Spot } from "../drivers/driver";
import { IS_MAC } from "../environment";
import { TOP } from "../journeys";
import { type PageFrame, PageGone } from "../page-frame";
import { settings } from "../settings";
import type { Task } from "../task";
import { act, type Action } from "./action";
import { find, type Found, hasTarget, PATIENCE_MS, requireTarget, type Target } from "./find";

const POINT_NAMES = "ref, selector, or x and y";
const DRAG_MOVES = 6;

type Guard = "pointer" | "release" | "hover";

export interface Aimed extends Aim {
  spot: Spot;
  /** The target's frame and those around it. */
  chain: PageFrame[];
  /** Empty unless the group is being recorded. */
  trace: Trace;
}

/** The selectors that lead down to a frame, if the group is being recorded. */
export async function framePath(task: Task, frame: PageFrame): Promise<string[]> {
  const host = task.tab.group.recording && frame.id !== TOP && (await task.guard(task.tab.frames.hostOf(frame)));
  return host
    ? [...(await framePath(task, host.parent)), await task.ask(host.parent, "frameSelector", host.handle)]
    : [];
}

/** Makes the target reachable in its own frame, and then through every frame around it. */
export async function aimAt(
  task: Task,
  { frame, locator }: Found,
  purpose: Purpose,
  patienceMs = PATIENCE_MS,
): Promise<Aimed> {
  const aim = await task.ask(frame, "aim", locator, purpose, patienceMs);
  const chain = [frame];
  const trace = {
    frames: await framePath(task, frame),
    ...(task.tab.group.recording ? await task.ask(frame, "trace") : { css: "" }),
  };
  let { point, scrolled } = aim;
  for (let inner = frame; inner.id !== TOP;) {
    const host = await task.guard(task.tab.frames.hostOf(inner));
    if (!host)
      throw new Failure("unreadable", `the frame of ${aim.name} cannot be placed on the page. Nothing was done`);
    // Scrolling reaches a parent in another process a little later, and so does the map by which input is routed.
    if (scrolled) await task.ask(host.parent, "frames", 2);
    const lifted = await task.ask(host.parent, "liftPoint", host.handle, point);
    if (lifted.scrolled) await task.ask(host.parent, "frames", 2);
    ({ point } = lifted);
    scrolled ||= lifted.scrolled;
    inner = host.parent;
    chain.push(inner);
  }
  const aimed = { ...aim, chain, trace, spot: { frame, local: aim.point, top: point } };
  // A press shows its cursor once it has landed.
  if (purpose === "field") showCursor(task, aimed, true);
  return aimed;
}

function showCursor(task: Task, { chain, spot }: Aimed, isPress: boolean): void {
  if (settings.pairing?.headless || !attention.isInFront(task.tab.id)) return;
  task.tab.mayShowCursor = true;
  chain.at(-1)?.tell("showCursor", spot.top, isPress);
}

/** Sends pointer steps under guard, and finds out from the page what arrived. */
async function deliver(action: Action, aimed: Aimed, steps: PointerStep[], kind: Guard): Promise<Receipt> {
  const { task } = action;
  const { spot, chain } = aimed;
  const { arrivals } = spot.frame;
  action.watch(spot.frame);
  action.hasPressed ||= kind !== "hover";
  await Promise.all(chain.map((frame) => task.ask(frame, "guard", kind, frame === spot.frame)));
  try {
    await task.drive((driver) => driver.pointer(spot, steps));
    const [own, ...outer] = await Promise.all(chain.map((frame) => task.ask(frame, "receipt")));
    return { arrived: 0, released: false, clicked: false, ...outer.find(({ stoppedAt }) => stoppedAt), ...own };
  } catch (error) {
    if (error instanceof PageGone && spot.frame.arrivals > arrivals)
      return { arrived: 1, released: true, clicked: true };
    if (error instanceof PageGone) action.sending = undefined;
    throw error;
  }
}

export interface Press {
  verb: string;
  button?: Button | undefined;
  modifiers?: Modifier[];
  clicks?: number;
}

/** Aims and sends until the page confirms. Only input that provably reached nothing is sent again. */
async function land(
  action: Action,
  found: Found,
  verb: string,
  steps: PointerStep[],
  kind: Guard,
  recorded?: (on: Trace) => Gesture,
): Promise<[Aimed, Receipt]> {
  const { task } = action;
  for (const end = Date.now() + PATIENCE_MS; ; await task.ask(found.frame, "frames", 1)) {
    const aimed = await aimAt(task, found, kind === "hover" ? "point" : "press", Math.max(0, end - Date.now()));
    action.sending = `${verb} ${aimed.name}`;
    // Noted first, since a dialog ends the command in mid-press.
    const noted = recorded && task.gestures.push(recorded(aimed.trace));
    const receipt = await deliver(action, aimed, steps, kind);
    action.sending = undefined;
    if (noted && receipt.arrived === 0) task.gestures.pop();
    if (receipt.arrived > 0) {
      showCursor(task, aimed, kind !== "hover");
      return [aimed, receipt];
    }
    if (receipt.stoppedAt === undefined && receipt.mayHaveArrived) {
      throw new Failure(
        "outcome_unknown",
        `the page hid whether the pointer reached ${aimed.name}; look at it before trying again`,
      );
    }
    if (Date.now() < end) continue;
    throw receipt.stoppedAt === undefined
      ? new Failure(
          "not_delivered",
          `the page did not receive the pointer on ${aimed.name}. Nothing was done; it may still be loading`,
        )
      : new Failure(
          "covered",
          `${receipt.stoppedAt} gets in the way of ${aimed.name} when the pointer comes. Nothing was pressed; close it, or use the keyboard`,
        );
  }
}

export async function press(
  action: Action,
  found: Found,
  { verb, button = "left", modifiers = [], clicks = 1 }: Press,
): Promise<Aimed & { note: string }> {
  const { task } = action;
  const step = (type: PointerStep["type"], clickCount: number): PointerStep => ({
    type,
    button,
    clickCount,
    modifiers,
  });
  const steps = [
    step("move", 0),
    ...Array.from({ length: clicks }, (_, index) => [step("down", index + 1), step("up", index + 1)]).flat(),
  ];
  const { kind } = task.tab.driver;
  const [aimed, first] = await land(action, found, verb, steps, "pointer", (on) => ({
    do: clicks === 2 ? "dblclick" : "click",
    on,
    button: button === "left" ? undefined : button,
    modifiers: modifiers.length > 0 ? modifiers : undefined,
  }));
  const receipt = first.slipped
    ? (await land(action, found, verb, steps, "release").catch(() => [aimed, first] as const))[1]
    : first;
  let note = "";
  // The debugger was lost with the button down. The content driver sends only what is missing.
  if (
    kind !== task.tab.driver.kind &&
    found.frame.isOpen &&
    !receipt.slipped &&
    !(receipt.released && receipt.arrived >= clicks)
  ) {
    await task.drive((driver) =>
      driver.pointer(aimed.spot, steps.slice(2 * receipt.arrived + (receipt.released ? 1 : 0))),
    );
  } else if (!receipt.clicked) {
    note = " (the press changed the page, so no click event followed it)";
    action.unlessChanged = new Failure(
      "not_delivered",
      `${aimed.name} was pressed, but moved or was replaced before the release, so it got no click; try again`,
    );
  }
  return { ...aimed, note };
}

export function click(task: Task, params: Params<"click">, clicks = 1): Promise<string> {
  const { button = "left" } = params;
  const modifiers = parseModifiers(params.modifiers ?? [], IS_MAC);
  const verb = clicks === 2 ? "double-clicked" : button === "left" ? "clicked" : `${button}-clicked`;
  return act(task, params.waitFor, async (action) => {
    const found = await find(task, requireTarget(params, POINT_NAMES));
    const { name, note, kind } = await press(action, found, { verb, button, modifiers, clicks });
    if (kind === "select" || kind === "value")
      action.hint = `a click does not set it; use browser_${kind === "select" ? "select" : "type"}`;
    action.done.push(`${verb} ${name}${note}`);
  });
}

const MOVE: PointerStep = { type: "move", button: "left", clickCount: 0, modifiers: [] };

export function hover(task: Task, params: Params<"hover">): Promise<string> {
  return act(task, params.waitFor, async (action) => {
    const [{ name }] = await land(
      action,
      await find(task, requireTarget(params, POINT_NAMES)),
      "hovered over",
      [MOVE],
      "hover",
      (on) => ({ do: "hover", on }),
    );
    action.done.push(`hovered over ${name}`);
    if (task.tab.driver.kind === "content") task.tab.news.push("Synthetic events do not trigger CSS :hover.");
  });
}

function between(from: Spot, to: Spot, share: number): Spot {
  const mix = (a: Point, b: Point): Point => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });
  return from.frame === to.frame
    ? { frame: to.frame, local: mix(from.local, to.local), top: mix(from.top, to.top) }
    : { ...to, top: mix(from.top, to.top) };
}

function shifted({ frame, local, top }: Spot, right: number): Spot {
  return { frame, local: { ...local, x: local.x + right }, top: { ...top, x: top.x + right } };
}

export function drag(task: Task, params: Params<"drag">): Promise<string> {
  const source: Target = { ref: params.fromRef, selector: params.fromSelector, x: params.fromX, y: params.fromY };
  return act(task, params.waitFor, async (action) => {
    const from = await find(task, requireTarget(source, "fromRef, fromSelector, or fromX and fromY"));
    const to = await find(task, requireTarget(params, POINT_NAMES));
    // The destination is checked first, so that nothing is picked up that cannot be put down.
    const planned = await aimAt(task, to, "point");
    const [start] = await land(action, from, "picked up", [MOVE, { ...MOVE, type: "down", clickCount: 1 }], "pointer");
    const move = async (spot: Spot): Promise<void> => {
      await task.drive((driver) => driver.pointer(spot, [{ ...MOVE, held: true }]));
      await task.ask(spot.frame, "frames", 1);
    };
    let end = start.spot;
    try {
      // Libraries start a drag after a few pixels, or after the button has been held for a moment.
      await action.settle(from.frame, 400);
      // The drag must have begun before the page scrolls to a far destination, or it would take what comes under it.
      const { top: origin } = start.spot;
      const distance = Math.hypot(planned.spot.top.x - origin.x, planned.spot.top.y - origin.y) || 1;
      const heading = start.scrolled ? shifted(start.spot, 20) : planned.spot;
      for (const pixels of [4, 12])
        await move(between(start.spot, heading, Math.min(0.6, pixels / (start.scrolled ? 20 : distance))));
      const destination = start.scrolled ? await aimAt(task, to, "point", 0) : planned;
      for (let index = 1; index <= DRAG_MOVES; index++)
        await move(between(start.spot, destination.spot, 0.3 + (0.7 * index) / DRAG_MOVES));
      await move((end = destination.spot));
      await action.settle(to.frame, 400);
      action.sending = `dragged ${start.name} to ${planned.name}`;
    } finally {
      // The button must not stay down, whatever happened.
      await task.guard(task.tab.driver.pointer(end, [{ ...MOVE, type: "up", clickCount: 1 }]));
    }
    action.done.push(action.sending);
    task.gestures.push({ do: "drag", on: start.trace, to: planned.trace });
  });
}

export function scroll(task: Task, params: Params<"scroll">): Promise<string> {
  const { deltaX, deltaY, to } = params;
  return act(task, params.waitFor, async (action) => {
    const { frame, locator } = hasTarget(params)
      ? await find(task, params)
      : { frame: await task.top(), locator: undefined };
    action.watch(frame);
    const done = await task.ask(frame, "scroll", locator, { deltaX, deltaY, to });
    action.done.push(done);
    // Scroll events come with the next frame, and observers with the one after.
    await task.ask(frame, "frames", 1);
    action.conclude = async () => void (action.done[0] = `${done}, at ${await task.ask(frame, "scrollPosition")}`);
  });
}
