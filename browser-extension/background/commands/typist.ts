import { Failure } from "../../../src/protocol/failure";
import { graphemes, type Keystroke, parseChord, strokeFor } from "../../shared/keys";
import type { TypingPlan } from "../../shared/page-api";
import { sendKeys } from "../clipboard";
import { IS_MAC } from "../environment";
import type { PageFrame } from "../page-frame";
import type { Task } from "../task";

/** Sends keys and text to one frame, under guard. */
export class Typist {
  /** The start of what the field held after the latest input. */
  value: string | undefined;
  private isGuarded = false;

  constructor(
    private readonly task: Task,
    private readonly frame: PageFrame,
    private readonly kind: "keys" | "any-keys",
  ) {}

  async prepare(length: number, append: boolean): Promise<TypingPlan> {
    const plan = await this.task.ask(this.frame, "prepareTyping", length, append);
    this.isGuarded = true;
    return plan;
  }

  press(chord: string): Promise<void> {
    return this.send([parseChord(chord, IS_MAC)]);
  }

  async enter(text: string, { how, hearsKeys }: TypingPlan): Promise<void> {
    if (how === "steps") {
      for (const character of graphemes(text)) {
        await this.send(/[\n\t]/.test(character) ? character : [strokeFor(character)]);
        await this.task.ask(this.frame, "nextBox");
      }
    } else {
      // A line break or tab is inserted, never pressed: Enter could send a half-written message, and Tab would leave.
      const tail = how === "keys" ? text : hearsKeys ? (/[ -~]$/.exec(text.slice(-1))?.[0] ?? "") : "";
      if (tail.length < text.length) await this.send(text.slice(0, text.length - tail.length));
      for (const piece of tail.match(/[\n\t]+|[^\n\t]+/g) ?? [])
        await this.send(/^[\n\t]/.test(piece) ? piece : graphemes(piece).map(strokeFor));
    }
    if (this.isGuarded) this.frame.tell("guard", "none", true);
  }

  /** What the debugger lost on its way out is sent by the content driver, and nothing twice. */
  private async send(items: Keystroke[] | string): Promise<void> {
    const { task, frame, kind } = this;
    const { kind: driverKind } = task.tab.driver;
    if (!this.isGuarded) await task.ask(frame, "guard", kind, true);
    this.isGuarded = false;
    await (typeof items === "string"
      ? task.drive((driver) => driver.insertText(frame, items))
      : sendKeys(task, frame, items));
    const { arrived, stoppedAt, value } = await task.ask(frame, "receipt");
    this.value = value;
    if (stoppedAt !== undefined) {
      const amount = arrived > 0 ? `after ${arrived} keys` : "before anything was typed";
      throw new Failure(
        "not_focused",
        `the page moved the focus to ${stoppedAt} ${amount}; the rest was held back. Take a browser_snapshot`,
      );
    }
    const missing = typeof items === "string" ? (arrived > 0 ? "" : items) : items.slice(arrived);
    if (missing.length > 0 && driverKind !== task.tab.driver.kind) return this.send(missing);
    if (arrived === 0 && kind === "any-keys") {
      throw new Failure(
        "not_delivered",
        "the page did not receive the key; click on the page or pass ref, then try again",
      );
    }
  }
}
