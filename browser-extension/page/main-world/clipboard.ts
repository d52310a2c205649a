import { CLIPBOARD, COPIED } from "../../shared/main-world";
import { isActing } from "./causes";
import { listen, patch } from "./patch";

function announce(text: string): void {
  if (text && isActing()) dispatchEvent(new CustomEvent(COPIED, { detail: text }));
}

/** Firefox lets a page read only the data that was made in its own world. */
function fireClipboardEvent(request: Event): void {
  const [target] = request.composedPath();
  if (!target || !(request instanceof CustomEvent)) return;
  const [type, text] = JSON.parse(request.detail);
  const clipboardData = new DataTransfer();
  if (text) clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true });
  if (!target.dispatchEvent(Object.defineProperty(event, "clipboardData", { value: clipboardData })))
    request.preventDefault();
}

/** Tells the engine what the page's own scripts copy during an action. */
export function followClipboard(): void {
  listen(window, CLIPBOARD, fireClipboardEvent);
  let offered: DataTransfer | null = null;
  for (const type of ["copy", "cut"])
    listen(window, type, (event) => (offered = event instanceof ClipboardEvent ? event.clipboardData : null));
  patch(DataTransfer.prototype, "setData", (proceed, args, data) => {
    proceed(...args);
    if (data === offered && /^text(?:\/plain)?$/i.test(String(args[0]))) announce(String(args[1]));
  });
  if (!isSecureContext) return;
  patch(Clipboard.prototype, "writeText", (proceed, args) => proceed(...args).then(() => announce(String(args[0]))));
}
