import type { Point } from "../../shared/input";
import { hasCommandKey, isMovingKey, type Keystroke, type Modifier, stepOf } from "../../shared/keys";
import { announceChange } from "./focus";

/** What keys and the pointer do to the browser's own selects, sliders and number fields. */

const TYPE_AHEAD_MS = 1000;
const THUMB_SIZE = 16;
const PAGE_STEPS = 10;

let sliding: { slider: HTMLInputElement; from: string } | undefined;
let span: { select: HTMLSelectElement; from: number; to: number } | undefined;
let typed = { text: "", at: 0 };

/** With Shift, a list of several choices takes all from the option that was last chosen without it. */
function choose(select: HTMLSelectElement, option: HTMLOptionElement | undefined, modifiers: Modifier[] = []): void {
  if (!option) return;
  const isRange = select.multiple && modifiers.includes("Shift") && span?.select === select;
  const { from } = (span = { select, from: isRange && span ? span.from : option.index, to: option.index });
  const isChosen = (each: HTMLOptionElement): boolean =>
    (each.index - from) * (each.index - option.index) <= 0 && !each.matches(":disabled");
  const changing = [...select.options].filter((each) => each.selected !== isChosen(each));
  if (!select.multiple) select.selectedIndex = option.index;
  else for (const each of changing) each.selected = isChosen(each);
  if (changing.length > 0) announceChange(select);
}

function typeAhead(options: HTMLOptionElement[], at: number, letter: string): HTMLOptionElement | undefined {
  const now = performance.now();
  typed = { text: (now - typed.at < TYPE_AHEAD_MS ? typed.text : "") + letter.toLowerCase(), at: now };
  // The same letter again goes on to the next option that starts with it.
  const isRepeat = new Set(typed.text).size === 1;
  const from = Math.max(0, at + Number(isRepeat));
  const start = isRepeat ? letter.toLowerCase() : typed.text;
  return [...options.slice(from), ...options.slice(0, from)].find(({ label }) => label.toLowerCase().startsWith(start));
}

function keyInSelect(select: HTMLSelectElement, { key, text, modifiers }: Keystroke): boolean {
  const options = [...select.options].filter((option) => !option.matches(":disabled,[hidden]"));
  const current = select.multiple && span?.select === select ? span.to : select.selectedIndex;
  const at = options.findLastIndex(({ index }) => index <= current);
  const distance = key.startsWith("Arrow") ? 1 : /^(?:Home|End)$/.test(key) ? Infinity : key.startsWith("Page") ? 3 : 0;
  const to = at + stepOf(key) * distance;
  if (distance > 0) choose(select, options[Math.max(0, Math.min(options.length - 1, to))], modifiers);
  else if (text.trim()) choose(select, typeAhead(options, at, text));
  return distance > 0 || text.trim() !== "";
}

function isSlider(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && element.type === "range";
}

function rangeOf({ min, max }: HTMLInputElement): [min: number, length: number] {
  return [Number(min || 0), Number(max || 100) - Number(min || 0)];
}

/** An arrow along a slider moves its thumb that way, whichever end the greater values are at. */
function risingKeys(slider: HTMLInputElement): RegExp {
  const { direction, writingMode } = getComputedStyle(slider);
  if (writingMode.startsWith("vertical") && direction === "ltr") return /ArrowDown|ArrowRight|PageUp|End/;
  return direction === "rtl" && !writingMode.startsWith("vertical") ? /Up|Left|End/ : /Up|Right|End/;
}

function keyInNumber(input: HTMLInputElement, key: string): boolean {
  const { value, valueAsNumber } = input;
  const sign = (isSlider(input) ? risingKeys(input) : /Up/).test(key) ? 1 : -1;
  const [, length] = rangeOf(input);
  if (!(isSlider(input) ? isMovingKey(key) : /^Arrow(?:Up|Down)/.test(key))) return false;
  if (!key.startsWith("Arrow"))
    input.valueAsNumber = valueAsNumber + (sign * length) / (key.startsWith("Page") ? PAGE_STEPS : 1);
  else if (input.step !== "any") input.stepUp(sign);
  else input.valueAsNumber = (valueAsNumber || 0) + sign * (isSlider(input) ? length / 100 : 1);
  if (input.value !== value) announceChange(input);
  return true;
}

/** Returns `false` if the key means nothing to the element. */
export function keyInControl(element: Element, stroke: Keystroke): boolean {
  if (element instanceof HTMLSelectElement) return keyInSelect(element, stroke);
  const isStepped = element.matches("[type=range],[type=number]:read-write");
  return isStepped && element instanceof HTMLInputElement && keyInNumber(element, stroke.key);
}

export function grabSlider(target: Element): void {
  sliding = isSlider(target) ? { slider: target, from: target.value } : undefined;
}

/** It gets the pointer's events wherever the pointer goes. */
export function heldSlider(): Element | undefined {
  return sliding?.slider;
}

/** Moves the thumb that is held under the pointer. */
export function slideTo({ x, y }: Point): void {
  if (!sliding) return;
  const { slider } = sliding;
  const { left, top, width, height } = slider.getBoundingClientRect();
  const [along, size] = height > width ? [y - top, height] : [x - left, width];
  const share = (along - THUMB_SIZE / 2) / Math.max(1, size - THUMB_SIZE);
  const [min, length] = rangeOf(slider);
  const { value } = slider;
  slider.valueAsNumber = min + length * (getComputedStyle(slider).direction === "rtl" ? 1 - share : share);
  if (slider.value !== value) slider.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
}

/** Firefox answers even a synthetic release with a `change` of its own. */
export function releaseSlider(release: () => void): void {
  const held = sliding;
  const hear = (): void => void (sliding = undefined);
  held?.slider.addEventListener("change", hear, true);
  release();
  held?.slider.removeEventListener("change", hear, true);
  if (sliding && sliding.slider.value !== sliding.from)
    sliding.slider.dispatchEvent(new Event("change", { bubbles: true }));
  sliding = undefined;
}

/** A click on an option of a select that shows as a list. */
export function clickOption(option: HTMLOptionElement, modifiers: Modifier[]): void {
  const select = option.closest("select");
  if (!select || option.matches(":disabled")) return;
  if (!select.multiple || !hasCommandKey(modifiers)) return choose(select, option, modifiers);
  option.selected = !option.selected;
  announceChange(select);
}
