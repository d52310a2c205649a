import { closest, contains, elementAt, focusedElement, lineage, pageRoot } from "../dom";
import { isSeen } from "./visibility";

const DIALOG = "dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]";
const POPUP = "[role=listbox],[role=menu],[role=alert],[role=status],[role=tooltip],[role=dialog]";

function isOnTop(element: Element): boolean {
  const { left, top, width, height } = element.getBoundingClientRect();
  const hit =
    width > 1 && height > 1 ? elementAt(left + width / 2, Math.max(0, top) + Math.min(height, 40) / 2) : undefined;
  return hit !== undefined && contains(element, hit);
}

/** Pages say `aria-modal` of banners that block nothing, and leave it off dialogs that do. So look. */
function blocksPage(dialog: Element): boolean {
  if (dialog.matches(":modal")) return true;
  const corners = [0.02, 0.5, 0.98].flatMap((x) =>
    [0.02, 0.5, 0.98].map((y) => elementAt(x * (innerWidth - 20), y * innerHeight)),
  );
  const isSealed =
    getComputedStyle(pageRoot()).pointerEvents === "none" || document.querySelector("body > [inert]") !== null;
  return corners.every((hit) => {
    if (!hit || contains(dialog, hit)) return true;
    if (hit === document.documentElement || hit === document.body) return isSealed;
    const backdrop = closest(hit, (node) => /fixed|absolute/.test(getComputedStyle(node).position));
    const box = backdrop?.getBoundingClientRect();
    const isBare = backdrop && (contains(backdrop, dialog) || backdrop.textContent.trim() === "");
    return isBare && box && box.width >= innerWidth - 20 && box.height >= innerHeight - 20;
  });
}

/** The dialog that keeps the rest of the page from being used. */
export function openModal(): Element | undefined {
  // A dialog in a shadow root is found through the focus or the pointer, either of which a modal takes.
  const near = [focusedElement(), elementAt(innerWidth / 2, innerHeight / 2)].flatMap((start) => [...lineage(start)]);
  const dialogs = [
    ...near.filter((node) => node.matches(DIALOG)),
    ...[...document.querySelectorAll(DIALOG)].toReversed(),
  ];
  return dialogs.find((dialog) => isSeen(dialog) && [dialog, ...dialog.children].some(isOnTop) && blocksPage(dialog));
}

/** What floats above a modal though it is outside it: the lists of its selects, pickers and toasts. */
export function aboveModal(modal: Element): Element[] {
  const candidates = [...pageRoot().children, ...document.querySelectorAll(POPUP)].filter(
    (element) => !contains(element, modal) && !contains(modal, element),
  );
  const above = candidates.filter((element) => [element, ...element.children].slice(0, 5).some(isOnTop));
  return above.filter((element, index) => !above.slice(0, index).some((outer) => outer.contains(element)));
}
