import { transferOf } from "../../shared/files";
import { DROP } from "../../shared/main-world";
import { isActing } from "./causes";
import { listen, patch } from "./patch";

/** The input whose native window an action must not leave on the user's screen. */
export const uploads = { chooser: undefined as HTMLInputElement | undefined };

function catchesChooser(target: unknown): boolean {
  if (!isActing() || !(target instanceof HTMLInputElement) || target.type !== "file" || target.disabled) return false;
  uploads.chooser = target;
  return true;
}

/** An input that is not in the document sends no event to the window, hence the patches. */
function catchChoosers(): void {
  listen(window, "click", (event) => catchesChooser(event.composedPath()[0]) && event.preventDefault());
  patch(HTMLElement.prototype, "click", (proceed, _, element) => (catchesChooser(element) ? undefined : proceed()));
  patch(HTMLInputElement.prototype, "showPicker", (proceed, _, input) =>
    catchesChooser(input) ? undefined : proceed(),
  );
}

function dropFiles(request: Event): void {
  const [zone] = request.composedPath();
  if (!zone || !(request instanceof CustomEvent)) return;
  const dataTransfer = transferOf(JSON.parse(request.detail));
  const fire = (type: string): boolean =>
    zone.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true, composed: true }));
  fire("dragenter");
  if (!fire("dragover")) request.preventDefault();
  fire(request.defaultPrevented ? "drop" : "dragleave");
}

export function interceptUploads(): void {
  listen(window, DROP, dropFiles);
  catchChoosers();
}
