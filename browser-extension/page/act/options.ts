import { Failure } from "../../../src/protocol/failure";
import { quote, quoteAll } from "../../../src/protocol/wording";
import type { PageApi } from "../../shared/page-api";
import { byIds, closest, contains, lineage, queryAll } from "../dom";
import { describe } from "../read/describe";
import { type Line, tidy } from "../read/lines";
import { nativeOptions, optionLabel } from "../read/states";
import { isSeen } from "../read/visibility";
import { nameInFull, refOf, resolveRef } from "../refs";
import { changesBetween } from "./diff";
import { announceChange, moveFocus } from "./focus";
import { subjectElement } from "./subject";
import { watched } from "./watch";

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
      const values = quoteAll([only, ...others].map(({ aliases, label }) => aliases[0] ?? label));
      throw new Failure(
        "ambiguous",
        `several options match ${quote(wanted)}; pass one's value, or click its ref: ${values}`,
      );
    }
  }
  return undefined;
}

function noOption(owner: Element, wanted: string, choices: Choice<unknown>[]): Failure {
  const options = quoteAll(choices.map(({ label }) => label));
  return new Failure("no_option", `${nameInFull(owner)} has no option ${quote(wanted)}; choose from ${options}`);
}

/** Chooses in a select or a datalist, and returns the value that the field should now show. */
export function selectNative(wanted: string[]): string[] {
  const field = subjectElement();
  const options = nativeOptions(field) ?? [];
  if (wanted.length !== 1 && !field.hasAttribute("multiple"))
    throw new Failure("invalid_input", `${nameInFull(field)} takes exactly one value`);
  const choices = options.map((item) => ({ item, label: optionLabel(item), aliases: [item.value] }));
  const chosen = wanted.map((text) => {
    const choice = match(choices, text);
    if (!choice) throw noOption(field, text, choices);
    if (choice.item.matches(":disabled"))
      throw new Failure("disabled", `the option ${quote(choice.label)} is disabled; choose another`);
    return choice.item;
  });
  moveFocus(field);
  if (field instanceof HTMLInputElement) field.value = chosen.map(({ value }) => value).join();
  else for (const option of options) option.selected = chosen.includes(option);
  announceChange(field);
  return options
    .filter((option) => chosen.includes(option))
    .map((option) => (field instanceof HTMLInputElement ? option.value : tidy(option.label)));
}

function floats(node: Element): boolean {
  return /absolute|fixed/.test(getComputedStyle(node).position);
}

/** One of several short texts in a box that floats: the list of a dropdown that has no ARIA and delegates its clicks. */
export function looksLikeOption({ kind, text, anchor, mentions }: Line): boolean {
  const siblings = anchor.parentElement?.children ?? [];
  const isListed =
    kind === "text" &&
    mentions.length === 0 &&
    text.length < 60 &&
    siblings.length > 1 &&
    siblings[0]?.localName === siblings[1]?.localName;
  return isListed && anchor.localName !== "p" && [...lineage(anchor)].slice(1, 4).some(floats);
}

/** With no ARIA at all, the options are whatever this action has made appear. */
function appearedOptions(): Element[] {
  const watch = watched.current;
  const added = watch ? changesBetween(watch.before, watch.after()).filter(({ mark }) => mark === "+") : [];
  return added.flatMap(({ line }) =>
    line.kind === "control" || (line.kind === "text" && line.text.length < 60) ? line.anchor : [],
  );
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
  const isFloating = (node: Element): boolean => floats(node) && !contains(node, owner);
  const host = closest(owner, (node) => node.localName.includes("-"));
  return queryAll(`${OPTION},.ui-menu-item`).filter(
    (option) =>
      isSeen(option) &&
      ((host && contains(host, option)) || owner.parentElement?.contains(option) || closest(option, isFloating)),
  );
}

export function findOption(ownerRef: string, wanted: string, hasPressed: boolean): ReturnType<PageApi["findOption"]> {
  const declared = optionsFor(resolveRef(ownerRef, false));
  const choices = (declared.length > 0 || !hasPressed ? declared : appearedOptions()).map((item) => {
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
