import type { Condition } from "../../shared/page-api";
import { locate, matchesOf } from "../locate";
import { unfolded } from "../read/lines";
import { readPage } from "../read/page";
import { textPattern } from "../read/profiles";
import { isDisabled } from "../read/states";
import { surfacesOf } from "../read/visibility";
import { pause } from "../time";

function showsText(text: string, scope: Element | undefined): boolean {
  const pattern = textPattern(text);
  let previous = "";
  for (const line of unfolded(readPage(scope, false))) {
    // Roles and states are our words, not the page's.
    const words =
      line.kind === "control"
        ? (line.text
            .match(/"(?:[^"\\]|\\.)*"/g)
            ?.map((quoted) => quoted.slice(1, -1))
            .join(" ") ?? "")
        : line.text;
    const own =
      line.kind === "open" || line.kind === "close"
        ? ""
        : words.replace(/^(?:alert|status) "(.*)"$/, "$1").replaceAll('\\"', '"');
    if (pattern.test(`${previous} ${own}`)) return true;
    previous = own.slice(-text.length);
  }
  return false;
}

function elementsFor({ ref, selector }: Condition): Element[] {
  if (selector !== undefined) return matchesOf(selector);
  try {
    return [locate({ ref })];
  } catch {
    // A ref that no longer resolves is what "detached" waits for.
    return [];
  }
}

export function holds(condition: Condition): boolean {
  const { ref, selector, text, state } = condition;
  if (ref === undefined && selector === undefined) return showsText(text ?? "", undefined);
  return elementsFor(condition).some((element) => {
    if (text !== undefined && !showsText(text, element)) return false;
    if (state === "attached") return true;
    return state === "visible" ? surfacesOf(element).length > 0 : isDisabled(element) === (state === "disabled");
  });
}

export async function awaitChange(ms: number): Promise<void> {
  let observer: MutationObserver | undefined;
  const changed = new Promise((resolve) => (observer = new MutationObserver(resolve)));
  observer?.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  await Promise.race([changed, pause(ms)]);
  observer?.disconnect();
}
