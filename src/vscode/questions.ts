import * as vscode from "vscode";
import type { Connection } from "../broker/connection";
import { type Question, siteChoice } from "../protocol/frames";
import { CONSENT_CHOICES } from "../protocol/wording";
import { plain } from "./text";

async function ask(user: Connection, browser: string, { id, site, agent }: Question): Promise<void> {
  const items = siteChoice.options.map((choice) => ({ choice, title: CONSENT_CHOICES[choice] }));
  const message = plain(`Let ${agent} use ${site} in ${browser}? It can read the site and act there as you.`);
  const chosen = await vscode.window.showWarningMessage(message, ...items);
  if (chosen) user.send({ type: "event", event: { name: "answer", questionId: id, choice: chosen.choice } });
}

/** Returns a function that shows each of the browsers' new questions, once. */
export function questionRelay(user: Connection): () => void {
  let shown = new Set<string>();
  return () => {
    const open = user.browsers.flatMap(({ label, questions }) => questions.map((question) => ({ label, question })));
    for (const { label, question } of open) if (!shown.has(question.id)) void ask(user, label, question);
    shown = new Set(open.map(({ question }) => question.id));
  };
}
