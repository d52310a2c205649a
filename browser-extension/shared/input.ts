import type { Modifier } from "./keys";

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export type Button = "left" | "right" | "middle";

export interface PointerStep {
  type: "move" | "down" | "up";
  button: Button;
  /** 2 for the second press of a double click. */
  clickCount: number;
  /** Whether the button is down during a move. */
  held?: boolean;
  modifiers: Modifier[];
}
