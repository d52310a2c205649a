import type { Params } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import type { Trace } from "../../../src/protocol/records";
import { isModifier, parseChord } from "../../shared/keys";
import type { FieldState } from "../../shared/page-api";
import { IS_MAC } from "../environment";
import { type PageFrame, PageGone } from "../page-frame";
import type { Task } from "../task";
import { act, type Action } from "./action";
import { find, type Found, hasTarget } from "./find";
import { type Aimed, aimAt } from "./pointer";
import { Typist } from "./typist";

/** Text up to this length is typed again, a key at a time, if the field did not take it as one edit. */
const RETYPE_LENGTH = 100;
const MOST_CROSSINGS = 20;

export async function sendChord({ task }: Action, frame: PageFrame, chord: string, on?: Trace): Promise<void> {
  const { modifiers, key } = parseChord(chord, IS_MAC);
  task.gestures.push({ do: "press", on, key: [...modifiers, key === " " ? "Space" : key].join("+") });
  await new Typist(task, frame, "any-keys").press(chord);
}

function pressEnter(action: Action, frame: PageFrame): Promise<void> {
  action.sending = "pressed Enter";
  return sendChord(action, frame, "Enter");
}

/** The page may have replaced the field since it was typed into, or moved the focus to a button. */
export async function pressEnterIn(action: Action, field: Found): Promise<void> {
  try {
    await aimAt(action.task, field, "field");
    await action.task.ask(field.frame, "focus");
  } catch (error) {
    if (error instanceof PageGone) throw error;
    const { code, message } = Failure.from(error);
    throw new Failure(code, `Enter was not pressed: ${message.replace(/\. Nothing was \w+/, "")}`);
  }
  await pressEnter(action, field.frame);
}

function essence(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** How a field's value differs from what was meant, in words. Empty if it does not. */
export function discrepancy(meant: string, { value, shown }: FieldState, isEditor: boolean): string {
  const normal = (text: string): string => (isEditor ? text.replace(/\s+/g, " ").trim() : text);
  if (value === undefined || normal(value) === normal(meant)) return "";
  if (value === "") return ", but it is empty";
  if (meant.startsWith(value))
    return `, but it was cut short to ${value.length} of ${meant.length} characters: ${shown}`;
  return essence(value) === essence(meant) ? `, and the page reformatted it to ${shown}` : `, but it holds ${shown}`;
}

/** Types into the aimed field, and returns the value that it should now hold. */
export async function typeInto(
  action: Action,
  found: Found,
  aimed: Aimed,
  typed: string,
  append: boolean,
): Promise<string> {
  const { task } = action;
  const { frame } = found;
  const text = typed.replace(/\r\n?/g, "\n");
  action.watch(frame);
  if (aimed.kind === "value") {
    const value = await task.ask(frame, "setValue", text);
    task.gestures.push({ do: "fill", on: aimed.trace, text: value });
    return value;
  }
  if (/toggle|radio|select|file/.test(aimed.kind)) {
    const tool =
      aimed.kind === "select" ? "browser_select" : aimed.kind === "file" ? "browser_upload" : "browser_click";
    throw new Failure("not_editable", `${aimed.name} takes no text; use ${tool}`);
  }
  const typist = new Typist(task, frame, "keys");
  const plan = await typist.prepare(text.length, append);
  if (plan.secret) task.tab.noteSecret(text);
  const meant = append ? plan.before + text : text;
  const byKeys = plan.isBoxed || aimed.kind === "other" || aimed.kind === "choice";
  task.gestures.push({
    do: byKeys ? "pressSequentially" : "fill",
    on: aimed.trace,
    text: plan.secret ? undefined : byKeys ? text : meant,
  });
  // An editor keeps its own selection, and may not have all of its text in the page.
  if (aimed.kind === "editor") {
    await typist.press(append ? (IS_MAC ? "Meta+ArrowDown" : "Control+End") : "Mod+a");
    await task.ask(frame, "frames", 1);
  }
  const mustClear = text === "" || (plan.how !== "insert" && aimed.kind === "text" && !plan.isBoxed);
  if (mustClear && !append && plan.before !== "") await typist.press("Backspace");
  await typist.enter(plan.hasCaret ? text : meant, plan);
  if (aimed.kind === "other" || aimed.kind === "choice") {
    action.unlessChanged = new Failure(
      "not_editable",
      `${aimed.name} is not a text field, and the keys changed nothing; pick a field`,
    );
  }
  if (aimed.kind !== "text" || append || plan.how === "steps" || text.length > RETYPE_LENGTH) return meant;

  if (essence(typist.value ?? "").includes(essence(text))) return meant;
  // A mask may reject a whole edit, or scramble fast keys. A field that passed its text on must not get it twice.
  const { value = "", maxLength, pageChanged } = await task.ask(frame, "fieldState");
  if (essence(value).includes(essence(text)) || value.length === maxLength || pageChanged) return meant;
  await typist.prepare(0, false);
  if (value !== "") await typist.press("Backspace");
  await typist.enter(text, { ...plan, how: "steps" });
  return meant;
}

export function type(task: Task, params: Params<"type">): Promise<string> {
  const { text, append = false, submit } = params;
  return act(task, params.waitFor, async (action) => {
    const found = await find(task, params);
    const aimed = await aimAt(task, found, "field");
    const typed = `typed into ${aimed.name}`;
    action.sending = typed;
    const meant = await typeInto(action, found, aimed, text, append);
    action.done.push(typed);
    action.sending = undefined;
    const readBack = async (): Promise<FieldState> => {
      const state = await task.ask(found.frame, "fieldState");
      const difference = discrepancy(meant, state, aimed.kind === "editor");
      action.done[0] = typed + difference;
      if (difference)
        action.unlessChanged = new Failure(
          "not_applied",
          `${aimed.name} did not take the text${difference.replace(/^, \w+/, ":")}; check what it accepts`,
        );
      return state;
    };
    if (!submit) return void (action.conclude = async () => void (await readBack()));
    const { value = meant } = await readBack();
    if (!essence(value).includes(essence(meant)))
      throw new Failure(
        "not_applied",
        `${aimed.name} does not hold the text, so Enter was not pressed; use browser_press_key if you still want it`,
      );
    if (aimed.kind === "other" || aimed.kind === "choice") await pressEnter(action, found.frame);
    else await pressEnterIn(action, { frame: found.frame, locator: { ref: aimed.ref } });
    action.done[0] += ", then pressed Enter";
  });
}

/** A synthetic Tab moves the focus only within its frame, and is carried on into the next from here. */
async function followTab(action: Action, start: PageFrame, step: number): Promise<void> {
  const { task } = action;
  const { frames } = task.tab;
  for (let frame = start, hops = 0; hops < MOST_CROSSINGS; hops++) {
    const crossing = await task.ask(frame, "takeCrossing");
    if (crossing === null) return;
    const host = crossing === "parent" ? await task.guard(frames.hostOf(frame)) : undefined;
    const next = crossing === "parent" ? host?.parent : await task.guard(frames.childOf(frame, crossing));
    if (!next || !task.mayUse(next)) return;
    action.watch(next);
    await task.ask(next, "tabOn", step, host?.handle ?? "parent");
    frame = next;
  }
}

export function pressKey(task: Task, params: Params<"press_key">): Promise<string> {
  const { key, modifiers } = parseChord(params.key, IS_MAC);
  const shown = [
    ...modifiers.filter(
      (modifier) =>
        modifier !== key && (modifier !== "Shift" || isModifier(key) || key.length > 1 || modifiers.length > 1),
    ),
    key === " " ? "Space" : key,
  ];
  return act(task, params.waitFor, async (action) => {
    const found = await find(task, params);
    const aimed = hasTarget(params) ? await aimAt(task, found, "field") : undefined;
    const place = aimed ? ` on ${aimed.name}` : "";
    action.watch(found.frame);
    if (aimed) await task.ask(found.frame, "focus");
    const { arrivals } = found.frame;
    action.hasPressed = true;
    action.sending = `pressed ${shown.join("+")}${place}`;
    await sendChord(action, found.frame, params.key, aimed?.trace).catch((error: unknown) => {
      if (!(error instanceof PageGone) || found.frame.arrivals === arrivals) throw error;
    });
    action.done.push(action.sending);
    if (key === "Tab" && task.tab.driver.kind === "content" && found.frame.isOpen)
      await followTab(action, found.frame, modifiers.includes("Shift") ? -1 : 1);
  });
}
