import { quote } from "../../src/protocol/wording";
import type { DialogRecord } from "../shared/main-world";
import type { Tab } from "./tab";

/** For a dialog that the content driver has answered, since it cannot hold one open. */
export function describeAnswered({ type, message, accepted }: DialogRecord): string {
  const what = `a ${/^(?:confirm|prompt)$/.test(type) ? type : "alert"} dialog said ${quote(String(message), 500)}`;
  if (type === "alert" || accepted) return `${what}, and was ${accepted ? "accepted" : "closed"}`;
  return `${what}, and was dismissed because this tab cannot hold one open. To accept it, call browser_handle_dialog and then repeat the action`;
}

/** Gives the frames that arrived during a command their dialogs back. Those that its reply missed go into the next. */
export function stopAnswering(tab: Tab): void {
  for (const frame of tab.answering.splice(0)) {
    frame.call("endLoad").then(
      ({ dialogs }) => tab.news.push(...dialogs.slice(0, 3).map((dialog) => `Earlier, ${describeAnswered(dialog)}.`)),
      () => {},
    );
  }
}
