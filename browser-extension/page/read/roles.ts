import { listeners } from "../bridge";

const words = (list: string): Set<string> => new Set(list.split(" "));

/** Controls that take their name from what they hold. */
export const NAMED_BY_CONTENT = words(
  "button link checkbox radio switch tab option menuitem menuitemcheckbox menuitemradio treeitem clickable draggable hoverable",
);
export const FIELDS = words("textbox searchbox combobox listbox spinbutton slider checkbox radio switch");
export const VALUED = words("textbox searchbox combobox spinbutton slider progressbar meter");
export const LANDMARKS = words(
  "banner navigation main complementary contentinfo search form region dialog alertdialog",
);
/** Shown with an opening and a closing line. */
export const CONTAINERS = new Set([
  ...LANDMARKS,
  ...words("menu menubar tablist tabpanel listbox tree radiogroup toolbar group"),
]);
export const MESSAGES = words("alert status tooltip");
export const CELLS = words("cell gridcell columnheader rowheader");

const KNOWN = new Set([
  ...[NAMED_BY_CONTENT, FIELDS, VALUED, CONTAINERS, MESSAGES, CELLS].flatMap((roles) => [...roles]),
  ...words("heading img row listitem"),
]);

const BY_TAG = new Map(
  Object.entries({
    button: "button",
    summary: "button",
    textarea: "textbox",
    option: "option",
    progress: "progressbar",
    meter: "meter",
    output: "status",
    img: "img",
    li: "listitem",
    tr: "row",
    td: "cell",
    th: "columnheader",
    nav: "navigation",
    main: "main",
    aside: "complementary",
    search: "search",
    form: "form",
    dialog: "dialog",
    fieldset: "group",
    iframe: "iframe",
    frame: "iframe",
    video: "video",
    audio: "audio",
    canvas: "canvas",
    ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((level) => [`h${level}`, "heading"])),
  }),
);

/** Every role that `roleOf` can give. */
export const ROLES = new Set([...KNOWN, ...BY_TAG.values()]);

/** What a snapshot calls an element that can be used though no role says so. */
export const IMPROVISED = words("clickable draggable hoverable scrollable");

const BY_INPUT_TYPE = new Map(
  Object.entries({
    button: "button",
    submit: "button",
    reset: "button",
    image: "button",
    file: "button",
    checkbox: "checkbox",
    radio: "radio",
    range: "slider",
    number: "spinbutton",
    search: "searchbox",
  }),
);

function nativeRole(element: Element, tag: string): string {
  switch (tag) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "";
    case "input":
      if (!(element instanceof HTMLInputElement)) return "";
      return element.list && element.type !== "range" ? "combobox" : (BY_INPUT_TYPE.get(element.type) ?? "textbox");
    case "select":
      return element instanceof HTMLSelectElement && (element.multiple || element.size > 1) ? "listbox" : "combobox";
    case "header":
    case "footer":
      if (element.parentElement?.closest("article,aside,main,nav,section,dialog,[role=dialog],[role=main]")) return "";
      return tag === "header" ? "banner" : "contentinfo";
    case "section":
      return element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby") ? "region" : "";
    default:
      return BY_TAG.get(tag) ?? "";
  }
}

export function isEditor(element: Element): element is HTMLElement {
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

/** The ARIA role, if it is one that a snapshot shows. */
export function roleOf(element: Element, tag = element.localName, hasAttributes = element.hasAttributes()): string {
  if (tag === "body" && isEditor(element)) return "textbox";
  if (!hasAttributes) return nativeRole(element, tag);
  const declared = element.getAttribute("role")?.toLowerCase().replace("image", "img");
  const explicit = declared?.split(" ").find((name) => KNOWN.has(name));
  if (explicit) return explicit;
  if (element.hasAttribute("contenteditable") && isEditor(element)) return "textbox";
  const native = nativeRole(element, tag);
  // A control stays one whatever role it is given.
  return declared && /^(?:none|presentation)$/.test(declared) && !isControlRole(native) && native !== "iframe"
    ? ""
    : native;
}

export function isControlRole(role: string): boolean {
  return NAMED_BY_CONTENT.has(role) || FIELDS.has(role);
}

const HANDLERS = ["onclick", "ondblclick", "onmousedown", "onmouseup", "onpointerdown", "oncontextmenu"];

export function hasPointerHandler(element: Element): boolean {
  return (
    listeners.pointer.has(element) || (element.hasAttributes() && HANDLERS.some((name) => element.hasAttribute(name)))
  );
}

/** A listener on something this large serves what is inside it, or only watches. */
function isDelegate(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return element.childElementCount > 0 && width * height > 0.4 * innerWidth * innerHeight;
}

const HINTS = /^(?:on(?:click|dblclick|mouse(?:down|up|over|enter)|pointerdown|contextmenu|drop)|draggable|tabindex)$/;

/** What an element without a control's role can be used for, if anything. `cursor` is empty when it is inherited. */
export function improvisedRole(element: Element, cursor: string, hasAttributes: boolean): string {
  const isHinted = hasAttributes && element.getAttributeNames().some((name) => HINTS.test(name));
  if ((isHinted && element.getAttribute("draggable") === "true") || cursor === "grab" || cursor === "move")
    return "draggable";
  if (cursor === "pointer") return "clickable";
  if (!isHinted && !listeners.pointer.has(element) && !listeners.hover.has(element)) return "";
  const takesKeys = listeners.key.has(element) || element.hasAttribute("onkeydown");
  const tabIndex = element.getAttribute("tabindex");
  if (hasPointerHandler(element) || (tabIndex !== null && (Number(tabIndex) >= 0 || takesKeys))) {
    return isDelegate(element) && !(takesKeys && tabIndex !== null) ? "" : "clickable";
  }
  const hovers = listeners.hover.has(element) || element.matches("[onmouseover],[onmouseenter]");
  return hovers && !isDelegate(element) ? "hoverable" : "";
}
