import { Failure } from "../../../src/protocol/failure";
import { closest, contains } from "../dom";
import { describe } from "../read/describe";
import { unfolded } from "../read/lines";
import { openModal } from "../read/modal";
import { readPage } from "../read/page";
import { nameInFull } from "../refs";

const DISMISSAL = /reject|decline|close|dismiss|cancel|no,? thanks|not now|^[×✕x]$/i;

/** The whole of what is in the way, rather than the bit of it under the pointer. */
function obstacleAround(hit: Element, element: Element): Element {
  const modal = openModal();
  if (modal && !contains(modal, element)) return modal;
  const isLayer = (node: Element): boolean =>
    node.matches("dialog,[role*=dialog]") || /fixed|sticky|absolute/.test(getComputedStyle(node).position);
  const layer = closest(hit, (node) => isLayer(node) || contains(node, element));
  return layer && !contains(layer, element) ? layer : hit;
}

export function covered(element: Element, hit: Element | undefined): Failure {
  const name = nameInFull(element);
  if (hit && contains(element, hit)) {
    return new Failure(
      "covered",
      `${name} is filled by its own controls, such as ${nameInFull(hit)}; act on one of those`,
    );
  }
  const obstacle = hit && obstacleAround(hit, element);
  if (!obstacle || contains(obstacle, element)) {
    const cause =
      getComputedStyle(element).pointerEvents === "none"
        ? "ignores the pointer (pointer-events: none)"
        : "cannot be scrolled into view";
    return new Failure("hidden", `${name} ${cause}. Nothing was done; take a browser_screenshot to see why`);
  }
  const buttons = [...unfolded(readPage(obstacle, true))]
    .flatMap(({ mentions }) => mentions)
    .filter(({ role }) => role === "button" || role === "clickable");
  const exit = buttons.find((button) => DISMISSAL.test(button.name) || /~.*close/.test(button.label));
  // Any other button could be the one that confirms.
  const choices = buttons
    .filter((button) => button.element !== obstacle)
    .slice(0, 3)
    .map((button) => nameInFull(button.element));
  const otherwise =
    choices.length > 0
      ? `answer it first (it offers ${choices.join(", ")})`
      : "wait for it to go, or act on that instead";
  const advice = exit && exit.element !== obstacle ? `close it first (${nameInFull(exit.element)})` : otherwise;
  const isBare = describe(obstacle).name === "" && !obstacle.matches("dialog,[role]");
  return new Failure("covered", `${name} is under ${isBare ? "an overlay, " : ""}${nameInFull(obstacle)}; ${advice}`);
}
