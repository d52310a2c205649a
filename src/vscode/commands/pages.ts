import * as vscode from "vscode";
import type { GroupControl, GroupSummary } from "../../protocol/frames";
import { count, headline } from "../../protocol/wording";
import { keptImage } from "../../store/journal";
import type { ToolResult } from "../../tools/tool";
import type { App } from "../app";
import { attachToChat } from "../chat/attach";
import type { Service } from "../service";
import { plain } from "../text";
import { callTool } from "../tools";

function call(app: App, title: string, tool: string, input: object): Thenable<ToolResult> {
  const options = { location: vscode.ProgressLocation.Window, title };
  return vscode.window.withProgress(options, (_, token) => callTool(app, `browser_${tool}`, input, token));
}

function groupsOf({ user }: Service): (GroupSummary & { browserId: string; isPrivate: boolean })[] {
  return user.browsers.flatMap(({ id, groups, private: isPrivate }) =>
    groups.filter(({ tabIds }) => tabIds.length > 0).map((group) => ({ ...group, browserId: id, isPrivate })),
  );
}

/** The groups that this window's agent may use without taking them from anyone. */
function usableGroups(service: Service): GroupSummary[] {
  return groupsOf(service).filter(
    ({ owner, isPrivate }) => !isPrivate && (!owner || owner.id === service.client.agent.id),
  );
}

async function pickTab(service: Service, title: string): Promise<{ group: string; tabId: number } | undefined> {
  const items = usableGroups(service).flatMap(({ name, pages }) =>
    pages.map(({ tabId, title: label, url }) => ({
      label: plain(label || url),
      description: plain(name),
      detail: plain(url),
      address: { group: name, tabId },
    })),
  );
  if (items.length === 0)
    throw new Error(
      "this window has no tab. Open a URL, share a tab from the browser's popup, or take a group over in the sidebar.",
    );
  return (items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { title }))?.address;
}

export async function openUrl(service: Service, app: App): Promise<string | undefined> {
  const url = await vscode.window.showInputBox({ title: "Open a URL", placeHolder: "localhost:3000" });
  if (!url?.trim()) return undefined;
  const named = usableGroups(service).filter(({ defaultOf }) => defaultOf !== app.agentId);
  const items = [
    { label: "This window's group", group: undefined },
    ...named.map(({ name }) => ({ label: plain(name), group: name })),
    { label: "$(add) A new group…", group: "" },
  ];
  const chosen = await vscode.window.showQuickPick(items, { title: "Open it in" });
  const group =
    chosen?.group === "" ? await vscode.window.showInputBox({ title: "The new group's name" }) : chosen?.group;
  if (!chosen || (chosen.group === "" && !group)) return undefined;
  return headline((await call(app, "Opening", "open", { url, group, focus: true })).text);
}

export async function takeScreenshot(service: Service, app: App): Promise<string | undefined> {
  const address = await pickTab(service, "Take a screenshot of");
  const result = address && (await call(app, "Taking a screenshot", "screenshot", address));
  return result?.images?.[0] && keptImage(result.images[0]);
}

export async function addPageToChat(service: Service, app: App): Promise<undefined> {
  const address = await pickTab(service, "Add to chat");
  if (!address) return;
  const { text, place } = await call(app, "Reading the page", "snapshot", address);
  const lead = `A snapshot of tabId ${address.tabId} in the browser group ${JSON.stringify(address.group)}.`;
  const name = place?.url.replace(/^\w+:\/\/|[?#].*/g, "") ?? "page";
  await attachToChat(app.state, name, `${lead}\n\n${text}`);
}

export async function controlGroup(
  service: Service,
  action: GroupControl["action"],
  title: string,
): Promise<string | undefined> {
  const items = groupsOf(service)
    .filter(({ owner }) => owner || action !== "release")
    .map(({ name, owner, tabIds, browserId }) => ({
      label: plain(name),
      description: plain(`${count(tabIds.length, "tab")}, ${owner ? `used by ${owner.label}` : "free"}`),
      name,
      browserId,
    }));
  if (items.length === 0) return "There is no such group.";
  const chosen = await vscode.window.showQuickPick(items, { title });
  return chosen && void service.control(chosen.browserId, { action, group: chosen.name });
}
