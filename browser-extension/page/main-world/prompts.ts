import { transferOf } from "../../shared/files";
import { DIALOG, type DialogPolicy, type DialogRecord, DROP } from "../../shared/main-world";
import { namesNewTab } from "../../shared/targets";
import { isActing } from "./causes";
import { listen, patch } from "./patch";

/** Native windows that an action must not leave on the user's screen. */
export const prompts = {
  policy: null as DialogPolicy | null,
  chooser: undefined as HTMLInputElement | undefined,
  blockedPopups: [] as string[],
  askedToPrint: false,
};

function answerDialogs(): void {
  for (const type of ["alert", "confirm", "prompt"] as const) {
    patch(window, type, (proceed, args) => {
      if (!prompts.policy) return proceed(...args);
      const { accept = false, promptText } = prompts.policy.armed ?? {};
      const [message = "", suggested = ""] = args.map(String);
      prompts.policy = {};
      const dialog: DialogRecord = { type, message: message.slice(0, 1000), accepted: accept };
      dispatchEvent(new CustomEvent(DIALOG, { detail: JSON.stringify(dialog) }));
      return { alert: undefined, confirm: accept, prompt: accept ? (promptText ?? suggested) : null }[type];
    });
  }
}

/** The print dialog halts the page, and no driver can close it. */
function catchPrinting(): void {
  patch(window, "print", (proceed) => {
    if (isActing() || prompts.policy) prompts.askedToPrint = true;
    else proceed();
  });
}

function catchesChooser(target: unknown): boolean {
  if (!isActing() || !(target instanceof HTMLInputElement) || target.type !== "file" || target.disabled) return false;
  prompts.chooser = target;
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

/** Synthetic clicks give no user activation, so the browser blocks the tabs that they should open. */
function notePopups(): void {
  patch(window, "open", (proceed, args) => {
    const [url, name] = args.map(String);
    if (!prompts.policy || !url || navigator.userActivation.isActive || !namesNewTab(name || "_blank"))
      return proceed(...args);
    if (URL.canParse(url, document.baseURI)) prompts.blockedPopups.push(new URL(url, document.baseURI).href);
    return null;
  });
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

export function interceptPrompts(): void {
  listen(window, DROP, dropFiles);
  notePopups();
  answerDialogs();
  catchChoosers();
  catchPrinting();
}
