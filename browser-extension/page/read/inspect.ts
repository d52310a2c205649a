import { fitTokens } from "../../../src/protocol/tokens";
import { quote } from "../../../src/protocol/wording";
import type { Locator, Search } from "../../shared/page-api";
import { refreshListeners } from "../bridge";
import { boxOf } from "../geometry";
import { locate, matchLine } from "../locate";
import { render } from "../refs";
import { attributesOf } from "./html";
import { type Line, withoutUnseen } from "./lines";
import { seenText } from "./names";
import { search } from "./search";
import { rawValue, shownValue } from "./states";
import { surfacesOf } from "./visibility";
import { costOf } from "./views";

export function query(
  wanted: Search,
  limit: number,
  budget: number,
): { lines: string[]; total: number; spent: number } {
  refreshListeners();
  const matches = search(wanted);
  const lines: Line[] = [];
  let spent = 0;
  for (const element of matches.slice(0, limit)) {
    const line = matchLine(element);
    if (spent + costOf(line) > budget) break;
    spent += costOf(line);
    lines.push(line);
  }
  return { lines: lines.map((line) => render(line)), total: matches.length, spent };
}

/** Facts about one element, and the names of those that were cut to fit the budget. */
export function inspect(
  locator: Locator,
  only: string | undefined,
  budget: number,
): { lines: string[]; cut: string[] } {
  const element = locate(locator);
  const isShown = surfacesOf(element).length > 0;
  const value = rawValue(element);
  const attributes = attributesOf(element);
  const box = Object.entries(boxOf(element)).map(([key, amount]) => `${key}=${Math.round(amount)}`);
  const whole = (text: string): string => quote(withoutUnseen(text), text.length);
  const facts: [string, string][] = [
    ["tag", element.localName],
    ["visible", String(isShown)],
    ["box", box.join(" ")],
    ["text", isShown ? whole(seenText(element)) : '""'],
  ];
  if (value !== undefined)
    facts.push(["value", element.matches("[type=hidden]") ? "(hidden)" : shownValue(element, value, value.length)]);
  if (element instanceof HTMLInputElement && /checkbox|radio/.test(element.type))
    facts.push(["checked", String(element.checked)]);
  const written = attributes.map(([name, text]): [string, string] => [`@${name}`, whole(text)]);
  const name = only?.toLowerCase();
  // The live value is what "value" and "checked" are asked for; the attribute only holds the initial one.
  const named = [...facts.slice(4), ...written, ...facts].find(([key]) => key.replace("@", "").toLowerCase() === name);
  const absent: [string, string] = [
    quote(only ?? ""),
    `not set; it has ${attributes.map(([key]) => key).join(", ") || "no attributes"}`,
  ];
  const chosen = name === undefined ? [...facts, ...written] : [named ?? absent];

  const head = matchLine(element);
  const lines = [render(costOf(head) < budget / 3 ? head : { ...head, text: head.text.slice(0, 30) })];
  const cut: string[] = [];
  let left = (budget * 2) / 3;
  for (const [index, [key, text]] of chosen.entries()) {
    const share = index === chosen.length - 1 ? left : left / 2;
    const fitted = share < 8 ? "" : fitTokens(text, share - 5);
    if (fitted !== text) cut.push(key);
    if (fitted) lines.push(render({ text: `${key}: ${fitted}${fitted === text ? "" : "…"}`, mentions: [] }));
    left -= fitted ? costOf({ text: `${key}: ${fitted}`, mentions: [] }) : 0;
  }
  return { lines, cut };
}
