import { count } from "../../src/protocol/wording";
import { clipboardUseOf, type Keystroke } from "../shared/keys";
import type { Group } from "./ownership";
import type { PageFrame } from "./page-frame";
import { settings } from "./settings";
import type { Task } from "./task";

/** The system's clipboard may hold the user's password, so each group has one of its own, for text. */
const clipboards = new WeakMap<Group, string>();

/** Returns the line that tells of it. The text may be a secret that the page does not show. */
export function noteCopy({ tab }: Task, text: string): string {
  clipboards.set(tab.group, text);
  return `copied ${count(text.length, "character")}, which Mod+V pastes`;
}

/** Sends keys through the driver, unless they would reach the user's clipboard. A headless browser has none. */
export function sendKeys(task: Task, frame: PageFrame, strokes: Keystroke[]): Promise<void> {
  const isReal = task.tab.driver.kind === "cdp" && settings.pairing?.headless;
  if (isReal || !strokes.some(clipboardUseOf)) return task.drive((driver) => driver.keys(frame, strokes));
  return task.ask(frame, "syntheticKeys", strokes, clipboards.get(task.tab.group));
}
