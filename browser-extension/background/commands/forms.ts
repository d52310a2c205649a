import type { FieldValue, Params } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import { quote, quoteAll } from "../../../src/protocol/wording";
import { PageGone } from "../page-frame";
import type { Task } from "../task";
import { act, type Action } from "./action";
import { find, type Found, requireTarget } from "./find";
import { type Aimed, aimAt, press } from "./pointer";
import { discrepancy, pressEnterIn, sendChord, typeInto } from "./typing";

function asBoolean(value: FieldValue): boolean | undefined {
  const word = String(value).trim().toLowerCase();
  return /^(?:true|on|yes|checked|1)$/.test(word)
    ? true
    : /^(?:false|off|no|unchecked|0|)$/.test(word)
      ? false
      : undefined;
}

async function setTicked(action: Action, found: Found, aimed: Aimed, wanted: boolean): Promise<string> {
  const word = wanted ? "checked" : "unchecked";
  let state = aimed.checked;
  if (state === wanted) return `${aimed.name} was already ${word}`;
  if (aimed.kind === "radio" && !wanted)
    throw new Failure("invalid_input", `${aimed.name} is unchecked by choosing another radio button`);
  // A mixed box goes to one of the two states first, and it may be the other one.
  for (let tries = state === "mixed" ? 2 : 1; tries > 0 && state !== wanted; tries--) {
    await press(action, { ...found, locator: { ref: aimed.ref } }, { verb: "clicked" });
    state = (await action.task.ask(found.frame, "fieldState")).checked;
    if (state !== wanted) await action.settle(found.frame);
    if (state !== wanted) state = (await action.task.ask(found.frame, "fieldState")).checked;
  }
  if (state === wanted) return `${word} ${aimed.name}`;
  throw new Failure(
    "not_applied",
    `${aimed.name} was clicked, but the page did not leave it ${word}; take a browser_snapshot`,
  );
}

/** Opens an ARIA combobox or listbox, filters it if it takes text, and clicks the option. */
async function pickOption(action: Action, found: Found, aimed: Aimed, wanted: string): Promise<string> {
  const { task } = action;
  const { frame } = found;
  const owner = { frame, locator: { ref: aimed.ref } };
  const look = async () => {
    await action.settle(frame);
    return task.ask(frame, "findOption", aimed.ref, wanted, true);
  };
  action.watch(frame);
  let match = await task.ask(frame, "findOption", aimed.ref, wanted, false);
  const wasOpen = match.options.length > 0;
  if (!wasOpen) {
    await press(action, owner, { verb: "opened" });
    match = await look();
  }
  let offered = match.options;
  const isFiltered = !match.ref && aimed.kind === "text";
  if (isFiltered) {
    const { value: before = "" } = await task.ask(frame, "fieldState");
    await typeInto(action, owner, await aimAt(task, owner, "field"), wanted, false);
    match = await look();
    if (offered.length === 0) offered = match.options;
    if (!match.ref) await typeInto(action, owner, aimed, before, false);
  }
  if (!match.ref) {
    if (!wasOpen && (await look()).options.length > 0) await sendChord(action, frame, "Escape");
    if (offered.length === 0)
      throw new Failure(
        "no_option",
        `${aimed.name} offers no options for ${quote(wanted)}; click it to see what it shows`,
      );
    throw new Failure("no_option", `${aimed.name} has no option ${quote(wanted)}; choose from ${quoteAll(offered)}`);
  }
  if (!match.selected) await press(action, { frame, locator: { ref: match.ref } }, { verb: "clicked" });
  await action.settle(frame);
  action.unlessChanged = undefined;
  return match.label;
}

/** What was done to a field, and a check that says if the page has since undone or changed it. */
interface Setting {
  said: string;
  recheck?: () => Promise<string>;
  isTyped?: boolean;
}

async function tick(action: Action, found: Found, aimed: Aimed, wanted: boolean): Promise<Setting> {
  const recheck = async (): Promise<string> => {
    const { checked } = await action.task.ask(found.frame, "fieldState", aimed.ref);
    return checked === wanted ? "" : `, but the page ${wanted ? "unchecked" : "checked"} it again`;
  };
  return { said: await setTicked(action, found, aimed, wanted), recheck };
}

async function choose(action: Action, found: Found, aimed: Aimed, values: string[]): Promise<Setting> {
  const { task } = action;
  const { frame } = found;
  if (/toggle|file|value|editor/.test(aimed.kind))
    throw new Failure("invalid_input", `${aimed.name} has no options; use browser_fill`);
  if (aimed.kind === "radio") {
    const radio = { frame, locator: { ref: await task.ask(frame, "findRadio", values.join()) } };
    return tick(action, radio, await aimAt(task, radio, "field"), true);
  }
  const labels: string[] = [];
  const said = (): string => `selected ${quoteAll(labels)} in ${aimed.name}`;
  if (aimed.kind !== "select" && !aimed.hasDatalist) {
    for (const value of values) labels.push(await pickOption(action, found, aimed, value));
    return { said: said() };
  }
  action.watch(frame);
  labels.push(...(await task.ask(frame, "selectNative", values)));
  const on = aimed.trace;
  task.gestures.push(
    aimed.hasDatalist ? { do: "fill", on, text: labels.join() } : { do: "selectOption", on, values: labels },
  );
  const recheck = async (): Promise<string> => {
    const { value, shown } = await task.ask(frame, "fieldState", aimed.ref);
    return value === labels.join(", ") ? "" : `, but the page changed it to ${shown}`;
  };
  return { said: said(), recheck };
}

export function select(task: Task, params: Params<"select">): Promise<string> {
  const values = params.values ?? (params.value === undefined ? undefined : [params.value]);
  if (!values) throw new Failure("invalid_input", "say what to choose, with value or values");
  return act(task, params.waitFor, async (action) => {
    const found = await find(task, requireTarget(params));
    const aimed = await aimAt(task, found, "field");
    action.sending = `selected ${quoteAll(values)} in ${aimed.name}`;
    const { said, recheck } = await choose(action, found, aimed, values);
    action.done.push(said);
    action.conclude = async () => void (action.done[0] = said + ((await recheck?.()) ?? ""));
  });
}

async function setField(action: Action, found: Found, aimed: Aimed, value: FieldValue): Promise<Setting> {
  const ticked = asBoolean(value);
  const values = [value].flat().map(String);
  if (aimed.kind === "toggle" && ticked === undefined)
    throw new Failure("invalid_input", `${aimed.name} takes true or false`);
  const isTick = aimed.kind === "toggle" || (aimed.kind === "radio" && /^(?:true|false)$/i.test(String(value)));
  if (isTick) return tick(action, found, aimed, ticked === true);
  if (/radio|select|choice/.test(aimed.kind) || aimed.isPicker) return choose(action, found, aimed, values);
  if (values.length !== 1) throw new Failure("invalid_input", `${aimed.name} takes one value`);
  const meant = await typeInto(action, found, aimed, values.join(), false);
  const recheck = async (): Promise<string> =>
    discrepancy(meant, await action.task.ask(found.frame, "fieldState", aimed.ref), aimed.kind === "editor");
  return { said: `filled ${aimed.name}`, recheck, isTyped: true };
}

/** What a field's failure may owe to the field before it, whose change has yet to take effect. */
const MAY_DEPEND = /^(?:no_option|not_found|hidden|disabled|not_focused)$/;

async function fillField(
  action: Action,
  field: Params<"fill">["fields"][number],
  place: string,
  previous: Found | undefined,
): Promise<Setting & Found> {
  const { task } = action;
  const attempt = async (): Promise<Setting & Found> => {
    const found = await find(task, field);
    const aimed = await aimAt(task, found, "field");
    action.sending = `was setting ${aimed.name}, ${place}`;
    return { ...(await setField(action, found, aimed, field.value)), frame: found.frame, locator: { ref: aimed.ref } };
  };
  try {
    return await attempt().catch(async (error: unknown) => {
      if (!previous || !MAY_DEPEND.test(Failure.from(error).code)) throw error;
      await task.ask(previous.frame, "dropFocus");
      await action.settle(previous.frame);
      return attempt();
    });
  } catch (error) {
    const { code, message } = Failure.from(error);
    throw error instanceof PageGone ? error : new Failure(code, `${place}: ${message}`);
  }
}

export function fill(task: Task, { fields, submit, waitFor }: Params<"fill">): Promise<string> {
  fields.forEach((field) => requireTarget(field, "ref or selector in each field"));
  return act(task, waitFor, async (action) => {
    const settings: (Setting & Found)[] = [];
    for (const [index, field] of fields.entries()) {
      const setting = await fillField(action, field, `field ${index + 1} of ${fields.length}`, settings.at(-1));
      settings.push(setting);
      action.done.push(setting.said);
      action.sending = undefined;
    }
    const recheckAll = async (): Promise<void> => {
      await Promise.all(
        settings.map(async ({ said, recheck }, index) => (action.done[index] = said + ((await recheck?.()) ?? ""))),
      );
    };
    const last = settings.findLast(({ isTyped }) => isTyped);
    action.unlessChanged = undefined;
    if (!submit) {
      if (last) await task.ask(last.frame, "leaveField");
      return void (action.conclude = recheckAll);
    }
    await recheckAll();
    if (settings.some(({ said }, index) => action.done[index]?.startsWith(`${said}, but`))) {
      throw new Failure("not_applied", "a field does not hold its value, so Enter was not pressed");
    }
    if (!last)
      throw new Failure(
        "invalid_input",
        "submit presses Enter in a text field, and none was filled; click the form's button",
      );
    await pressEnterIn(action, last);
    action.done.push("pressed Enter");
  });
}
