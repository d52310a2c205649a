import browser from "webextension-polyfill";
import type { UiState } from "../shared/ui-api";

const COLOURS = { alarm: "#cf222e", notice: "#bf5700", busy: "#1a7f37", calm: "#59636e" };

let shown = "";

function badgeFor(state: UiState, isBusy: boolean): [text: string, colour: string, title: string] {
  const { link, stopped, questions, groups } = state;
  if (stopped) return ["off", COLOURS.alarm, "Agents are stopped."];
  if (questions.length + state.asked.length > 0) return ["ask", COLOURS.notice, "An agent is waiting for your answer."];
  if (link.state === "error") return ["!", COLOURS.alarm, link.message];
  if (link.state === "unpaired") return ["?", COLOURS.calm, link.message];
  if (isBusy) return ["on", COLOURS.busy, "An agent is at work."];
  const owned = groups.filter(({ owner, tabIds }) => owner && tabIds.length > 0).length;
  return [owned > 0 ? String(owned) : "", COLOURS.calm, link.message];
}

/** The toolbar button: in colour while connected, with a badge for whatever matters most. */
export function showBadge(state: UiState, isBusy: boolean): void {
  const [text, color, title] = badgeFor(state, isBusy);
  const path = state.link.state === "connected" ? "icon.png" : "icon-idle.png";
  if (text + title + path === shown) return;
  const action = browser.action ?? browser.browserAction;
  if (!shown.endsWith(path)) void action.setIcon({ path });
  shown = text + title + path;
  void action.setBadgeText({ text });
  void action.setBadgeBackgroundColor({ color });
  void action.setTitle({ title: `Tabwire: ${title}` });
}
