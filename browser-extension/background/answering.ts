import { Failure } from "../../src/protocol/failure";
import type { Gesture } from "../../src/protocol/records";
import { quote } from "../../src/protocol/wording";
import type { DialogAnswer } from "../shared/main-world";
import type { DialogRecord, PromptPolicy } from "../shared/page-api";
import { attention } from "./attention";
import { consent } from "./consent";
import type { Dialog } from "./drivers/driver";
import type { PageFrame } from "./page-frame";
import { settings } from "./settings";
import type { Tab } from "./tab";

const MOST_TOLD = 3;
const MOST_ARMED = 5;

export const UNSHOWN_MESSAGE = "(from a site that is not allowed)";

interface Answered extends DialogRecord {
  promptText: string | undefined;
  /** The command that tells of it did not cause it. */
  isEarlier: boolean;
}

function nameOf(type: string): string {
  return `${type === "alert" ? "an" : "a"} ${type} dialog`;
}

export function dialogOpen({ type, message }: Pick<Dialog, "type" | "message">, isHeld = true): Failure {
  const how = isHeld
    ? "answer it with browser_handle_dialog"
    : "only the user can answer this one. Ask them to, or browser_reload the page";
  return new Failure("dialog_open", `${nameOf(type)} is open: ${quote(message, 500)}; ${how}`);
}

function describe({ type, message, outcome, isEarlier, isPopups }: Answered): string {
  const when = `${isEarlier ? "before this call, " : ""}${isPopups ? "in the tab that it opened, " : ""}`;
  if (type === "print")
    return `${when}the page asked to be printed, which only the user can do; the print dialog was kept closed`;
  const what = `${when}${nameOf(type)} said ${quote(message, 500)}, and was`;
  if (outcome === "accepted") return `${what} accepted`;
  if (type === "alert") return `${what} closed`;
  if (isPopups) return `${what} dismissed because that tab had only just opened`;
  return `${what} dismissed because this tab cannot hold one open. To accept it, call browser_handle_dialog, once for each confirm or prompt, and then repeat the action`;
}

/**
 * A dialog halts its page, and without the debugger nothing can close it. So a tab's pages answer their own, and
 * leave them to the user only while the user is at the tab and the agent is not acting on it.
 */
export class Answering {
  private acceptances: DialogAnswer[] = [];
  /** How many pages the tab had shown when they were given. */
  private armedAt = 0;
  private hasMetDialog = false;
  private isDriving = false;
  private shown: { frame: PageFrame; dialog: DialogRecord } | undefined;
  private readonly answered: Answered[] = [];
  private readonly sent = new WeakMap<PageFrame, { policy: string; taken: Promise<unknown> }>();

  constructor(private readonly tab: Tab) {}

  /** The error for a dialog that has been left to the user. */
  get obstacle(): Failure | undefined {
    return this.shown?.frame.isOpen ? dialogOpen(this.shown.dialog, false) : undefined;
  }

  /** Adds an acceptance for a dialog to come, or else withdraws them all. Returns how many there are. */
  arm(answer: DialogAnswer): number {
    this.acceptances = answer.accept ? [...this.acceptances, answer].slice(-MOST_ARMED) : [];
    this.armedAt = this.tab.journeys.top.arrivals;
    this.update();
    return this.acceptances.length;
  }

  /** The agent acts on the page, or takes the tab to another, until its command ends. */
  startDriving(): void {
    this.isDriving = true;
    this.update();
  }

  endCommand(): void {
    // An acceptance was meant for one action on one page, and must not lie in wait for another.
    if (this.hasMetDialog || this.armedAt !== this.tab.journeys.top.arrivals) this.acceptances = [];
    this.isDriving = this.hasMetDialog = false;
    this.update();
    // An error tells of no dialog.
    for (const dialog of this.answered) dialog.isEarlier = true;
  }

  update(): void {
    for (const frame of this.tab.frames.live) void this.updateIn(frame);
  }

  /** Resolves once the frame goes by the present policy. */
  updateIn(frame: PageFrame): Promise<unknown> {
    const next = this.mayUse(frame) ? this.policy : undefined;
    const policy = JSON.stringify(next ?? null);
    const last = this.sent.get(frame);
    if (last?.policy === policy) return last.taken;
    const taken = frame.call("handlePrompts", next).catch(() => {});
    this.sent.set(frame, { policy, taken });
    return taken;
  }

  note(dialog: DialogRecord, frame: PageFrame): void {
    const { tab } = this;
    if (dialog.outcome === "closed") {
      if (this.shown?.frame === frame) this.shown = undefined;
    } else if (dialog.outcome === "shown") {
      if (tab.driver.kind === "cdp" && dialog.type !== "print" && !dialog.isPopups) return;
      this.shown = { frame, dialog: this.mayUse(frame) ? dialog : { ...dialog, message: UNSHOWN_MESSAGE } };
      tab.interrupt(dialogOpen(this.shown.dialog, false));
    } else if (this.mayUse(frame)) {
      const isEarlier = !tab.isRunningCommand;
      const { promptText } = (dialog.outcome === "accepted" && this.acceptances.shift()) || {};
      this.hasMetDialog ||= this.isDriving;
      if (this.answered.filter((each) => each.isEarlier === isEarlier).length < MOST_TOLD)
        this.answered.push({ ...dialog, promptText, isEarlier });
      this.update();
    }
  }

  /** Tells of the dialogs that no reply has mentioned yet, and adds their answers to `gestures`. */
  tell(gestures: Gesture[]): string[] {
    const dialogs = this.answered.splice(0);
    for (const { type, outcome, promptText, isEarlier, isPopups } of dialogs)
      if (type !== "print" && !isEarlier && !isPopups)
        gestures.push({ do: "dialog", accept: outcome === "accepted", text: promptText });
    return [...new Set(dialogs.map(describe))];
  }

  private get policy(): PromptPolicy | undefined {
    const { tab, isDriving, acceptances } = this;
    const isAttended = !settings.pairing?.headless && attention.isInUse(tab.id);
    if (!tab.isFollowed || (isAttended && !isDriving)) return undefined;
    return tab.driver.kind === "cdp" ? { mode: "debugged" } : { mode: isDriving ? "driven" : "idle", acceptances };
  }

  private mayUse({ origin }: PageFrame): boolean {
    return !consent.applies || consent.allows(this.tab.group, origin);
  }
}
