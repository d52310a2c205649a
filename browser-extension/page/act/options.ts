import { Failure } from "../../../src/protocol/failure";
import { quote } from "../../../src/protocol/wording";
import type { PageApi } from "../../shared/page-api";
import { byIds, closest, contains, queryAll } from "../dom";
import { describe } from "../read/describe";
import { tidy } from "../read/lines";
import { listOptions } from "../read/states";
import { isSeen } from "../read/visibility";
import { nameInFull, refOf, resolveRef } from "../refs";
import { announceChange } from "./fields";
import { moveFocus } from "./focus";
import { subjectElement } from "./subject";

const LISTED = 60;

interface Choice<T> {
  item: T;
  label: string;
  /** Other spellings that name it, such as its value. */
  aliases: (string | null | undefined)[];
}

/** An exact label or value wins over one that differs in case or spacing. Nothing looser could be trusted. */
function match<T>(choices: Choice<T>[], wanted: string): Choice<T> | undefined {
  const loose = (text: string | null | undefined): string => tidy(text).toLowerCase();
  const tests: ((choice: Choice<T>) => boolean)[] = [
    ({ label }) => label === wanted,
    ({ aliases }) => aliases.includes(wanted),
    ({ label, aliases }) => [label, ...aliases].some((text) => text && loose(text) === loose(wanted)),
  ];
  for (const test of tests) {
    const [only, ...others] = choices.filter(test);
    if (only && others.every(({ aliases }) => aliases[0] && aliases[0] === only.aliases[0])) return only;
    if (only) {
      const values = listOptions([only, ...others].map(({ aliases, label }) => aliases[0] ?? label));
      throw new Failure(
        "ambiguous",
        `several options match ${quote(wanted)}; pass one's value, or click its ref: ${values}`,
      );
    }
  }
  return undefined;
}

function noOption(owner: Element, wanted: string, choices: Choice<unknown>[]): Failure {
  const options = listOptions(
    choices.map(({ label }) => label),
    LISTED,
  );
  return new Failure(
    "no_option",
    `${nameInFull(owner)} has no option ${quote(wanted)}; choose from ${options || "none: it is empty"}`,
  );
}

export function selectNative(wanted: string[]): string[] {
  const select = subjectElement();
  if (!(select instanceof HTMLSelectElement)) return [];
  if (wanted.length !== 1 && !select.multiple)
    throw new Failure("invalid_input", `${nameInFull(select)} takes exactly one value`);
  const choices = [...select.options].map((item) => ({ item, label: tidy(item.label), aliases: [item.value] }));
  const chosen = wanted.map((text) => {
    const choice = match(choices, text);
    if (!choice) throw noOption(select, text, choices);
    if (choice.item.matches(":disabled"))
      throw new Failure("disabled", `the option ${quote(choice.label)} is disabled; choose another`);
    return choice;
  });
  moveFocus(select);
  for (const option of select.options) option.selected = chosen.some(({ item }) => item === option);
  announceChange(select);
  return choices.filter((choice) => chosen.includes(choice)).map(({ label }) => label);
}

const OPTION = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";

/** The options that belong to a combobox. Without an ARIA link, those of the list that has popped up. */
function optionsFor(owner: Element): Element[] {
  const holder = closest(owner, "[aria-controls],[aria-owns]") ?? owner;
  const lists = [...byIds(holder, "aria-controls"), ...byIds(holder, "aria-owns"), owner];
  const slotted = lists
    .flatMap((list) => [...list.querySelectorAll("slot")])
    .flatMap((slot) => slot.assignedElements({ flatten: true }));
  const linked = [
    ...slotted.filter((node) => node.matches(OPTION)),
    ...[...lists, ...slotted].flatMap((list) => queryAll(OPTION, list)),
  ];
  if (linked.length > 0 || lists.length > 1)
    return (linked.length > 0 ? linked : lists.flatMap((list) => [...list.querySelectorAll("li")])).filter(isSeen);
  const isFloating = (node: Element): boolean =>
    /absolute|fixed/.test(getComputedStyle(node).position) && !contains(node, owner);
  const host = closest(owner, (node) => node.localName.includes("-"));
  return queryAll(`${OPTION},.ui-menu-item`).filter(
    (option) =>
      isSeen(option) &&
      ((host && contains(host, option)) || owner.parentElement?.contains(option) || closest(option, isFloating)),
  );
}

export function findOption(ownerRef: string, wanted: string): ReturnType<PageApi["findOption"]> {
  const choices = optionsFor(resolveRef(ownerRef, false)).map((item) => {
    const firstLine = item instanceof HTMLElement ? item.innerText.trim().split("\n")[0] : undefined;
    return {
      item,
      label: describe(item).name,
      aliases: [item.getAttribute("data-value") ?? item.getAttribute("value"), firstLine],
    };
  });
  const choice = match(choices, wanted);
  return {
    ref: choice && refOf(describe(choice.item)),
    label: choice?.label ?? "",
    selected: choice?.item.ariaSelected === "true" && choice.item.closest("[aria-multiselectable=true]") !== null,
    options: choices.slice(0, 1000).map(({ label }) => label),
  };
}

/** The radio button in the subject's group that has this label or value. */
export function findRadio(wanted: string): string {
  const element = subjectElement();
  const isNamed = element instanceof HTMLInputElement && element.name !== "";
  const radios = isNamed
    ? queryAll("input[type=radio]").filter(
        (radio) => radio instanceof HTMLInputElement && radio.name === element.name && radio.form === element.form,
      )
    : queryAll(
        "input[type=radio],[role=radio]",
        closest(element, "[role=radiogroup],fieldset") ?? element.parentElement ?? element,
      );
  const choices = radios.map((item) => ({ item, label: describe(item).name, aliases: [item.getAttribute("value")] }));
  const choice = match(choices, wanted);
  if (!choice) throw noOption(element, wanted, choices);
  return refOf(describe(choice.item));
}
