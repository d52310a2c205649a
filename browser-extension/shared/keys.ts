import { Failure } from "../../src/protocol/failure";
import { quote } from "../../src/protocol/wording";

export type Modifier = "Alt" | "Control" | "Meta" | "Shift";

export interface Keystroke {
  key: string;
  code: string;
  keyCode: number;
  /** What the key inserts, if anything. */
  text: string;
  modifiers: Modifier[];
}

const NAMED: Record<string, number> = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  Shift: 16,
  Control: 17,
  Alt: 18,
  Pause: 19,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  Meta: 91,
  ContextMenu: 93,
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};

const ALIASES = new Map(
  Object.entries({
    esc: "Escape",
    return: "Enter",
    del: "Delete",
    space: " ",
    spacebar: " ",
    plus: "+",
    up: "ArrowUp",
    down: "ArrowDown",
    left: "ArrowLeft",
    right: "ArrowRight",
    pgup: "PageUp",
    pgdn: "PageDown",
    ctrl: "Control",
    cmd: "Meta",
    command: "Meta",
    option: "Alt",
  }),
);

/** A US keyboard: the plain and shifted character of each key that is not a letter. */
const SYMBOLS: [characters: string, code: string, keyCode: number][] = [
  ...Array.from(")!@#$%^&*(", (shifted, digit): [string, string, number] => [
    digit + shifted,
    `Digit${digit}`,
    48 + digit,
  ]),
  [" ", "Space", 32],
  [";:", "Semicolon", 186],
  ["=+", "Equal", 187],
  [",<", "Comma", 188],
  ["-_", "Minus", 189],
  [".>", "Period", 190],
  ["/?", "Slash", 191],
  ["`~", "Backquote", 192],
  ["[{", "BracketLeft", 219],
  ["\\|", "Backslash", 220],
  ["]}", "BracketRight", 221],
  ["'\"", "Quote", 222],
];

export function isModifier(name: string): name is Modifier {
  return ["Alt", "Control", "Meta", "Shift"].includes(name);
}

export function hasCommandKey(modifiers: Modifier[]): boolean {
  return modifiers.includes("Control") || modifiers.includes("Meta");
}

export function isMovingKey(key: string): boolean {
  return /^(?:Arrow|Page|Home$|End$)/.test(key);
}

/** Which way a moving key goes: -1 for back, or 1 for on. */
export function stepOf(key: string): number {
  return /Up|Left|Home/.test(key) ? -1 : 1;
}

export type ClipboardUse = "copy" | "cut" | "paste";

export function clipboardUseOf({ key, modifiers }: Keystroke): ClipboardUse | undefined {
  const chord = `${hasCommandKey(modifiers) ? "Mod" : modifiers.join("+")}+${key.toLowerCase()}`;
  if (/^(?:Mod\+v|Shift\+insert)$/.test(chord)) return "paste";
  return /^Mod\+(?:c|insert)$/.test(chord) ? "copy" : /^(?:Mod\+x|Shift\+delete)$/.test(chord) ? "cut" : undefined;
}

export function graphemes(text: string): string[] {
  return Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
}

/** The keystroke that types one character. */
export function strokeFor(character: string): Keystroke {
  const base = { key: character, text: character };
  if (/^[a-z]$/i.test(character)) {
    const upper = character.toUpperCase();
    return {
      ...base,
      code: `Key${upper}`,
      keyCode: upper.charCodeAt(0),
      modifiers: upper === character ? ["Shift"] : [],
    };
  }
  const [characters = "", code = "", keyCode = 0] = SYMBOLS.find(([pair]) => pair.includes(character)) ?? [];
  return { ...base, code, keyCode, modifiers: characters[1] === character ? ["Shift"] : [] };
}

function canonical(typed: string, isMac: boolean): string | undefined {
  const name = typed.toLowerCase().replace(/[\s_-]/g, "");
  if (["mod", "controlormeta", "cmdorctrl"].includes(name)) return isMac ? "Meta" : "Control";
  if (graphemes(typed).length === 1) return typed;
  const physical = /^(?:key([a-z])|digit(\d))$/.exec(name);
  return (
    physical?.[1] ?? physical?.[2] ?? ALIASES.get(name) ?? Object.keys(NAMED).find((key) => key.toLowerCase() === name)
  );
}

export function parseModifiers(names: string[], isMac: boolean): Modifier[] {
  const modifiers = names.map((typed) => {
    const name = canonical(typed.trim(), isMac) ?? "";
    if (isModifier(name)) return name;
    throw new Failure("bad_key", `${quote(typed)} is not a modifier; use Alt, Control, Meta, Shift or Mod`);
  });
  return [...new Set(modifiers)];
}

/** Parses `Enter`, `ctrl + a` or `Control++`. */
export function parseChord(chord: string, isMac: boolean): Keystroke {
  const parts = chord.trim() === "" ? [" "] : chord.trim().split(/\s*\+\s*(?=\S)/);
  const last = parts.pop() ?? "";
  const modifiers = parseModifiers(parts, isMac);
  const key = canonical(last, isMac);
  if (key === undefined || /\p{Cc}/u.test(key)) {
    throw new Failure(
      "bad_key",
      `${quote(last)} is not a key. Use one character, Enter, Tab, Escape, Space, Backspace, Delete, ArrowUp (Down, ` +
        "Left, Right), Home, End, PageUp, PageDown or F1 to F12; for text use browser_type",
    );
  }
  const isShortcut = modifiers.some((modifier) => modifier !== "Shift");
  const keyCode = NAMED[key];
  if (keyCode !== undefined) {
    return {
      key,
      code: isModifier(key) ? `${key}Left` : key,
      keyCode,
      modifiers,
      text: key === "Enter" && !isShortcut ? "\r" : "",
    };
  }
  const shifted = SYMBOLS.find(([pair]) => pair[0] === key)?.[0][1] ?? key.toUpperCase();
  // In "Control+A" the capital is only how people write the key.
  const stroke = strokeFor(modifiers.includes("Shift") ? shifted : isShortcut ? key.toLowerCase() : key);
  return {
    ...stroke,
    text: isShortcut ? "" : stroke.text,
    modifiers: [...new Set([...modifiers, ...stroke.modifiers])],
  };
}
