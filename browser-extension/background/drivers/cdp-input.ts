import type { Protocol } from "devtools-protocol";
import type { Point, PointerStep } from "../../shared/input";
import type { Keystroke, Modifier } from "../../shared/keys";
import { IS_MAC } from "../environment";

const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const MODIFIER_CODES = { Alt: 18, Control: 17, Meta: 91, Shift: 16 };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const MOUSE_TYPES = { move: "mouseMoved", down: "mousePressed", up: "mouseReleased" } as const;
/** On macOS the menu bar carries these out, and injected keys never reach it. */
const MAC_COMMANDS: Record<string, string> = { a: "selectAll", c: "copy", v: "paste", x: "cut", z: "undo", Z: "redo" };

function bitsOf(modifiers: Modifier[]): number {
  return modifiers.reduce((bits, modifier) => bits | MODIFIER_BITS[modifier], 0);
}

export function keyEvents({
  key,
  code,
  keyCode,
  text,
  modifiers,
}: Keystroke): Protocol.Input.DispatchKeyEventRequest[] {
  const base = { key, code, windowsVirtualKeyCode: keyCode, modifiers: bitsOf(modifiers) };
  const command = IS_MAC && modifiers.includes("Meta") ? MAC_COMMANDS[key] : undefined;
  // Typing a capital needs no Shift key of its own, but a chord's modifiers may be watched.
  const held = (text.trim() ? [] : modifiers).map((name) => ({
    ...base,
    key: name,
    code: `${name}Left`,
    windowsVirtualKeyCode: MODIFIER_CODES[name],
  }));
  // A key event carries at most three UTF-16 units of text.
  const pieces = text.length > 3 ? Array.from(text) : [];
  return [
    ...held.map((event) => ({ ...event, type: "rawKeyDown" as const })),
    text && pieces.length === 0
      ? { ...base, type: "keyDown", text }
      : { ...base, type: "rawKeyDown", commands: command ? [command] : [] },
    ...pieces.map((piece) => ({ ...base, key: piece, type: "char" as const, text: piece })),
    { ...base, type: "keyUp" },
    ...held.map((event) => ({ ...event, type: "keyUp" as const, modifiers: 0 })),
  ];
}

export function mouseEvent(
  { x, y }: Point,
  { type, button, clickCount, held, modifiers }: PointerStep,
): Protocol.Input.DispatchMouseEventRequest {
  const isPressed = type === "down" || held === true;
  return {
    type: MOUSE_TYPES[type],
    x,
    y,
    button: type === "move" && !held ? "none" : button,
    buttons: isPressed ? BUTTON_BITS[button] : 0,
    clickCount: type === "move" ? 0 : clickCount,
    force: isPressed ? 0.5 : 0,
    modifiers: bitsOf(modifiers),
  };
}
