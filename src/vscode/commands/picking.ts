import * as vscode from "vscode";
import type { BrowserEntry, EventOf } from "../../protocol/frames";
import { randomHex } from "../../protocol/keys";
import type { Picked } from "../../protocol/records";
import { clip } from "../../protocol/wording";
import { locateSource } from "../../tools/sources";
import type { Service } from "../service";
import { plain } from "../text";

function lastUsedBrowser({ user }: Service): BrowserEntry {
  const [browser] = user.browsers.toSorted(
    (a, b) => Number(a.private) - Number(b.private) || b.focusedAt - a.focusedAt,
  );
  if (browser) return browser;
  throw new Error("no browser is connected. Run Tabwire: Launch Browser, or Tabwire: Install Browser Extension.");
}

/** Has the browser start picking, and resolves to its answer, or to nothing if the user calls it off. */
async function pick(
  service: Service,
  purpose: "annotate" | "source",
  token?: vscode.CancellationToken,
): Promise<EventOf<"picked"> | undefined> {
  const { user } = service;
  const { id: browserId, link } = lastUsedBrowser(service);
  const requestId = randomHex(8);
  let answer: EventOf<"picked"> | undefined;
  const listeners = [
    service.onEvent((event) => {
      if (event.name === "picked" && event.requestId === requestId) answer = event;
      user.changes.notify();
    }),
    token?.onCancellationRequested(() =>
      user.send({ type: "event", event: { name: "pick", browserId, requestId, purpose: "none" } }),
    ),
  ];
  user.send({ type: "event", event: { name: "pick", browserId, requestId, purpose } });
  const isOver = (): boolean => answer !== undefined || !user.browsers.some((browser) => browser.link === link);
  while (!isOver()) await user.changes.next();
  for (const listener of listeners) listener?.dispose();
  if (answer?.problem) throw new Error(answer.problem);
  return answer;
}

/** Opens the line that rendered an element, or else offers to search for it. */
export async function openSource({ pipeline }: Service, { source, text, selector }: Picked): Promise<undefined> {
  const found = source && (await locateSource(source, pipeline.files));
  if (found) {
    const start = new vscode.Position((found.line ?? 1) - 1, 0);
    await vscode.window.showTextDocument(vscode.Uri.parse(found.uri.href), {
      selection: new vscode.Range(start, start),
    });
    if (found.line) return;
  }
  const query = (text.length <= 60 && text) || (/[#.]([\w-]+)[^#.]*$/.exec(selector)?.[1] ?? text.slice(0, 40));
  const why = found
    ? "This is the element's component, but its line is not certain."
    : source
      ? `The page names ${clip(source.path, 100)}, which is not a file in this workspace.`
      : "The page does not say where that element was written. Development builds of React, Vue and Svelte do.";
  void vscode.window
    .showInformationMessage(plain(why), "Search the Workspace")
    .then(
      (chosen) =>
        chosen &&
        vscode.commands.executeCommand("workbench.action.findInFiles", { query, triggerSearch: true, isRegex: false }),
    );
}

export async function pickElement(service: Service): Promise<undefined> {
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: "Click an element in the browser",
    cancellable: true,
  };
  const answer = await vscode.window.withProgress(options, (_, token) => pick(service, "source", token));
  return answer?.picked && openSource(service, answer.picked);
}

export async function annotatePage(service: Service): Promise<string | undefined> {
  return (await pick(service, "annotate")) && "Pick elements in the browser. Your notes arrive in the Tabwire sidebar.";
}
