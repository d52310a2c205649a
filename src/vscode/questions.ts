import * as vscode from "vscode";
import type { Connection } from "../broker/connection";
import { type Poll, type Question, siteChoice } from "../protocol/frames";
import { CONSENT_CHOICES } from "../protocol/wording";
import { plain } from "./text";

async function ask(user: Connection, browser: string, { id, site, agent }: Question): Promise<void> {
  const items = siteChoice.options.map((choice) => ({ choice, title: CONSENT_CHOICES[choice] }));
  const message = plain(`Let ${agent} use ${site} in ${browser}? It can read the site and act there as you.`);
  const chosen = await vscode.window.showWarningMessage(message, ...items);
  if (chosen) user.send({ type: "event", event: { name: "answer", questionId: id, choice: chosen.choice } });
}

/** A notification has room for few buttons, so a longer choice goes through a list. */
async function vote(user: Connection, browserId: string, { id, agent, prompt, options }: Poll): Promise<void> {
  const items = options.map((option, index) => ({ title: plain(option), label: plain(option), index }));
  const isShort = options.length <= 3 && options.join("").length <= 40;
  const message = plain(`${agent} asks: ${prompt}`);
  const pressed = await vscode.window.showInformationMessage(
    message,
    ...(isShort ? items : [{ title: "Choose…", index: -1 }]),
  );
  const chosen = pressed && !isShort ? await vscode.window.showQuickPick(items, { title: message }) : pressed;
  if (!chosen) return;
  if (user.browsers.some(({ polls }) => polls.some((poll) => poll.id === id)))
    user.send({ type: "event", event: { name: "vote", browserId, pollId: id, index: chosen.index } });
  else void vscode.window.showInformationMessage("That question is no longer open, so your answer was not sent.");
}

/** Returns a function that shows each of the browsers' new questions, once. */
export function questionRelay(user: Connection): () => void {
  let shown = new Set<string>();
  return () => {
    for (const { id, label, questions, polls } of user.browsers) {
      for (const question of questions) if (!shown.has(question.id)) void ask(user, label, question);
      for (const poll of polls) if (!shown.has(poll.id)) void vote(user, id, poll);
    }
    shown = new Set(user.browsers.flatMap(({ questions, polls }) => [...questions, ...polls].map(({ id }) => id)));
  };
}
