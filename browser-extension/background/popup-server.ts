import browser from "webextension-polyfill";
import type { SiteChoice } from "../../src/protocol/frames";
import { type FromPopup, fromPopup, type ToPopup } from "../shared/popup-api";
import { POPUP_PORT } from "../shared/popup-port";
import { consent } from "./consent";
import { hasDebugger } from "./drivers/debugger-session";
import { setStopped } from "./executor";
import { groups } from "./groups";
import type { Link } from "./link";
import { saveSettings, settings } from "./settings";

const BADGES = { connected: "", waiting: "", unpaired: "?", error: "!" };

async function shareActiveTab(name: string | undefined): Promise<void> {
  const [tab] = await browser.tabs.query({ active: true, lastFocusedWindow: true, windowType: "normal" });
  if (tab?.id === undefined || !tab.url?.startsWith("http")) return;
  const { ownership } = groups;
  const group = (name !== undefined && ownership.named(name)) || ownership.create(null, undefined, Date.now());
  await consent.grantShared(group, tab.url);
  if (ownership.holding(tab.id) === group) return;
  groups.drop(tab.id, "withdrawn");
  await groups.add(group, tab.id);
}

/** Keeps the toolbar badge and any open popup up to date, and does what the popup asks. */
export class PopupServer {
  private shown = "";
  private readonly ports = new Set<browser.Runtime.Port>();

  constructor(
    private readonly link: Link,
    loaded: Promise<unknown>,
    private readonly announce: () => void,
  ) {
    browser.runtime.onConnect.addListener((port) => {
      // A content script runs in a page's process, and so may not speak for the user.
      if (port.name !== POPUP_PORT || !port.sender?.url?.startsWith(browser.runtime.getURL("")))
        return port.disconnect();
      this.ports.add(port);
      port.onDisconnect.addListener(() => this.ports.delete(port));
      port.onMessage.addListener((message) => void loaded.then(() => this.handle(fromPopup.parse(message), port)));
      void loaded.then(() => this.publish());
    });
  }

  publish(): void {
    const { link } = this;
    const questions = consent.openQuestions;
    const badge = settings.stopped ? "off" : questions.length > 0 ? "ask" : BADGES[link.status.state];
    if (badge + link.status.message !== this.shown) {
      this.shown = badge + link.status.message;
      const action = browser.action ?? browser.browserAction;
      void action.setBadgeText({ text: badge });
      void action.setTitle({ title: `Tabwire: ${link.status.message}` });
    }
    const granted = groups.ownership.groups.flatMap(({ grants }) => grants.map((site) => [site, "once"] as const));
    const sites = [...new Map<string, SiteChoice>([...consent.choices, ...granted])].map(([site, choice]) => ({
      site,
      choice,
    }));
    const listed = groups.ownership.groups
      .filter(({ tabIds, paused }) => tabIds.length > 0 || paused)
      .map(({ name, owner, tabIds, paused = false }) => ({ name, owner: owner?.label, tabs: tabIds.length, paused }));
    const driver = hasDebugger() ? settings.driver : undefined;
    const state = {
      link: link.status,
      driver,
      groups: listed,
      questions,
      sites,
      allowAll: consent.allowAll,
      stopped: settings.stopped,
    };
    for (const port of this.ports) port.postMessage({ type: "state", state } satisfies ToPopup);
  }

  private async handle(message: FromPopup, port: browser.Runtime.Port): Promise<void> {
    if (message.type === "pair") {
      const problem = await this.link.pair(message.token);
      if (this.ports.has(port)) port.postMessage({ type: "paired", problem } satisfies ToPopup);
    } else if (message.type === "driver") await saveSettings({ driver: message.driver });
    else if (message.type === "stop") await setStopped(message.stopped);
    else if (message.type === "answer") await consent.answer(message.questionId, message.choice);
    else if (message.type === "forget") await consent.forget(message.site, groups.ownership.groups);
    else if (message.type === "allowAll") await consent.setAllowAll(message.allowAll);
    else if (message.type === "share") await shareActiveTab(message.group);
    else {
      const group = groups.ownership.named(message.group);
      if (group) groups.setPaused(group, message.paused);
    }
    this.announce();
  }
}
