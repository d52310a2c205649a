import type { FieldValue, Params } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import { count, quote } from "../../../src/protocol/wording";
import { PageGone } from "../page-frame";
import type { Task } from "../task";
import { act, type Action } from "./action";
import { find, type Found, requireTarget } from "./find";
import { type Aimed, aimAt, press } from "./pointer";
import { discrepancy, sendChord, typeInto } from "./typing";

const LISTED_OPTIONS = 60;

function asBoolean(value: FieldValue): boolean | undefined {
  const word = String(value).trim().toLowerCase();
  return /^(?:true|on|yes|checked|1)$/.test(word)
    ? true
    : /^(?:false|off|no|unchecked|0|)$/.test(word)
      ? false
      : undefined;
}

function quoteAll(labels: string[]): string {
  return labels.map((label) => quote(label, 60)).join(", ") || "nothing";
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
    return task.ask(frame, "findOption", aimed.ref, wanted);
  };
  action.watch(frame);
  let match = await task.ask(frame, "findOption", aimed.ref, wanted);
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
    const more = offered.length > LISTED_OPTIONS ? `, and ${offered.length - LISTED_OPTIONS} more` : "";
    throw new Failure(
      "no_option",
      `${aimed.name} has no option ${quote(wanted)}; choose from ${quoteAll(offered.slice(0, LISTED_OPTIONS))}${more}`,
    );
  }
  if (!match.selected) await press(action, { frame, locator: { ref: match.ref } }, { verb: "clicked" });
  await action.settle(frame);
  action.unlessChanged = undefined;
  return match.label;
}

async function choose(action: Action, found: Found, aimed: Aimed, values: string[]): Promise<string> {
  const { task } = action;
  const { frame } = found;
  if (aimed.kind === "radio") {
    const radio = { frame, locator: { ref: await task.ask(frame, "findRadio", values.join()) } };
    return setTicked(action, radio, await aimAt(task, radio, "field"), true);
  }
  const labels = [];
  if (aimed.kind === "select") {
    action.watch(frame);
    labels.push(...(await task.ask(frame, "selectNative", values)));
    const { value, shown } = await task.ask(frame, "fieldState");
    if (value !== labels.join(", "))
      return `selected ${quoteAll(labels)} in ${aimed.name}, but the page changed it to ${shown}`;
  } else if (/toggle|file|value|editor/.test(aimed.kind)) {
    throw new Failure("invalid_input", `${aimed.name} has no options; use browser_fill`);
  } else for (const value of values) labels.push(await pickOption(action, found, aimed, value));
  return `selected ${quoteAll(labels)} in ${aimed.name}`;
}

export function select(task: Task, params: Params<"select">): Promise<string> {
  const values = params.values ?? (params.value === undefined ? undefined : [params.value]);
  if (!values) throw new Failure("invalid_input", "say what to choose, with value or values");
  return act(task, params.waitFor, async (action) => {
    const found = await find(task, requireTarget(params));
    const aimed = await aimAt(task, found, "field");
    action.sending = `selected ${quoteAll(values)} in ${aimed.name}`;
    action.done.push(await choose(action, found, aimed, values));
  });
}

/** Sets one field, and says how that went. `meant` is given for text, which is read back again at the end. */
async function setField(
  action: Action,
  found: Found,
  aimed: Aimed,
  value: FieldValue,
): Promise<{ said: string; meant?: string }> {
  const ticked = asBoolean(value);
  const values = [value].flat().map(String);
  if (aimed.kind === "toggle" && ticked === undefined)
    throw new Failure("invalid_input", `${aimed.name} takes true or false`);
  const isTick = aimed.kind === "toggle" || (aimed.kind === "radio" && /^(?:true|false)$/i.test(String(value)));
  if (isTick) return { said: await setTicked(action, found, aimed, ticked === true) };
  if (/radio|select|choice/.test(aimed.kind) || aimed.isPicker)
    return { said: await choose(action, found, aimed, values) };
  if (values.length !== 1) throw new Failure("invalid_input", `${aimed.name} takes one value`);
  return { said: `filled ${aimed.name}`, meant: await typeInto(action, found, aimed, values.join(), false) };
}

export function fill(task: Task, { fields, submit, waitFor }: Params<"fill">): Promise<string> {
  fields.forEach((field) => requireTarget(field, "ref or selector in each field"));
  return act(task, waitFor, async (action) => {
    const readBacks: (() => Promise<string>)[] = [];
    let last: Found | undefined;
    for (const [index, field] of fields.entries()) {
      try {
        const found = await find(task, field);
        const aimed = await aimAt(task, found, "field");
        action.sending = `was setting ${aimed.name}, field ${index + 1} of ${fields.length}`;
        const { said, meant } = await setField(action, found, aimed, field.value);
        action.done.push(said);
        action.sending = undefined;
        if (meant === undefined) continue;
        last = { frame: found.frame, locator: { ref: aimed.ref } };
        readBacks.push(async () => {
          const state = await task.ask(found.frame, "fieldState", aimed.ref);
          const difference = discrepancy(meant, state, aimed.kind === "editor");
          action.done[index] = said + difference;
          return difference.startsWith(", but") ? aimed.name : "";
        });
      } catch (error) {
        if (error instanceof PageGone) throw error;
        const { code, message } = Failure.from(error);
        throw new Failure(code, `field ${index + 1} of ${fields.length}: ${message}`);
      }
    }
    const wrongFields = async (): Promise<string[]> =>
      (await Promise.all(readBacks.map((readBack) => readBack()))).filter(Boolean);
    action.unlessChanged = undefined;
    if (!submit) {
      if (last) await task.ask(last.frame, "leaveField");
      return void (action.conclude = async () => void (await wrongFields()));
    }
    const [wrong] = await wrongFields();
    if (wrong) throw new Failure("not_applied", `${wrong} does not hold its value, so Enter was not pressed`);
    if (!last)
      throw new Failure(
        "invalid_input",
        "submit presses Enter in a text field, and none was filled; click the form's button",
      );
    await aimAt(task, last, "field");
    await task.ask(last.frame, "focus");
    action.sending = "pressed Enter";
    await sendChord(action, last.frame, "Enter");
    action.done.push("pressed Enter");
  });
}

export function upload(task: Task, params: Params<"upload">): Promise<string> {
  const { files } = params;
  return act(task, params.waitFor, async (action) => {
    const found = await find(task, requireTarget(params));
    const { frame } = found;
    const input = await task.ask(frame, "fileInput", found.locator);
    let { name, multiple } = input ?? { name: "", multiple: false };
    action.watch(frame);
    if (!input) {
      ({ name } = await press(action, found, { verb: "clicked" }));
      action.done.push(`clicked ${name}`);
      const chooser =
        (await task.ask(frame, "chooser")) ?? (await action.settle(frame).then(() => task.ask(frame, "chooser")));
      if (!chooser)
        throw new Failure(
          "not_applied",
          `${name} opened no file chooser; find the input with browser_query "input[type=file]"`,
        );
      ({ multiple } = chooser);
    }
    if (files.length > 1 && !multiple)
      throw new Failure("invalid_input", `${name} takes one file, not ${files.length}. Nothing was uploaded`);
    action.sending = `gave ${count(files.length, "file")} to ${name}: ${quoteAll(files.map((file) => file.name))}`;
    await task.ask(frame, "giveFiles", files, !input);
    action.done[0] = action.sending;
    action.unlessChanged = undefined;
  });
}
