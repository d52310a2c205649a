import { PROMPT, type Prompt } from "../../shared/main-world";
import type { DialogRecord, FromPage, PromptPolicy } from "../../shared/page-api";
import { ask } from "../bridge";

let policy: PromptPolicy | undefined;
/** It sends at once: the page halts at a dialog that is shown, and often leaves right after anything else. */
let tell = (_: FromPage): void => {};

/** Synthetic clicks give no user activation, so the browser blocks the tabs that they should open. */
export function noteBlockedTab(url: string): void {
  tell({ type: "popup", url });
}

function divertsPopup(url: string): boolean {
  if (policy?.mode !== "driven" || navigator.userActivation.isActive) return false;
  if (URL.canParse(url, document.baseURI)) noteBlockedTab(new URL(url, document.baseURI).href);
  return true;
}

function outcomeOf(type: DialogRecord["type"], isPopups: boolean): DialogRecord["outcome"] {
  // Synthetic input gives no activation, so the user has just been here.
  if (!policy || (policy.mode === "idle" && navigator.userActivation.isActive)) return "shown";
  if (policy.mode === "debugged" && type !== "print" && !isPopups) return "shown";
  const acceptance = type === "confirm" || type === "prompt" ? policy.acceptances?.shift() : undefined;
  return acceptance && ask("acceptDialog", acceptance.promptText ?? null) ? "accepted" : "dismissed";
}

function hear(event: Event): void {
  if (!(event instanceof CustomEvent)) return;
  const prompt: Prompt = JSON.parse(event.detail);
  if (prompt.type === "open") {
    if (divertsPopup(String(prompt.text))) event.preventDefault();
    return;
  }
  const type = (["confirm", "prompt", "print"] as const).find((known) => known === prompt.type) ?? "alert";
  const isPopups = prompt.isPopups === true;
  const outcome = prompt.isOver ? "closed" : outcomeOf(type, isPopups);
  if (outcome !== "shown") event.preventDefault();
  tell({ type: "dialog", dialog: { type, message: String(prompt.text).slice(0, 1000), outcome, isPopups } });
}

/** A page may come back from the history cache after its tab has been given back. */
function forgetPolicy(): void {
  policy = undefined;
}

/** Called again with each call, since `document.open` drops listeners. */
export function hearPrompts(send = tell): void {
  tell = send;
  addEventListener(PROMPT, hear, true);
  addEventListener("pagehide", forgetPolicy, true);
}

export function handlePrompts(next: PromptPolicy | undefined): void {
  policy = next;
  ask("releasePrint");
}
