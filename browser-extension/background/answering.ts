import type { Gesture } from "../../src/protocol/records";
import { quote } from "../../src/protocol/wording";
import type { DialogAnswer, DialogRecord } from "../shared/main-world";
import type { PageFrame } from "./page-frame";

const MOST_TOLD = 3;

function describe({ type, message, accepted }: DialogRecord): string {
  const what = `${/^(?:confirm|prompt)$/.test(type) ? `a ${type}` : "an alert"} dialog said ${quote(message, 500)}`;
  if (type === "alert" || accepted) return `${what}, and was ${accepted ? "accepted" : "closed"}`;
  return `${what}, and was dismissed because this tab cannot hold one open. To accept it, call browser_handle_dialog and then repeat the action`;
}

/** The content driver cannot hold a dialog open, so during a command a tab's pages answer their own. */
export class Answering {
  /** The answer to the next dialog. */
  armed: DialogAnswer | undefined;
  private readonly frames: PageFrame[] = [];
  private readonly answered: DialogRecord[] = [];

  /** For a frame in which no action is watching, until `stop`. */
  startIn(frame: PageFrame): Promise<void> {
    this.frames.push(frame);
    return frame.call("answerDialogs", { armed: this.armed });
  }

  stop(): void {
    for (const frame of this.frames.splice(0)) frame.tell("endLoad");
  }

  note(dialog: DialogRecord): void {
    if (this.answered.length < MOST_TOLD) this.answered.push(dialog);
  }

  /** Tells of the dialogs that no reply has mentioned yet, and adds their answers to `gestures`. */
  tell(gestures: Gesture[]): string[] {
    const dialogs = this.answered.splice(0);
    for (const { accepted } of dialogs) gestures.push({ do: "dialog", accept: accepted, text: this.armed?.promptText });
    if (dialogs.length > 0) this.armed = undefined;
    return dialogs.map(describe);
  }
}
