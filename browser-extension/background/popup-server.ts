import browser from "webextension-polyfill";
import { type FromPopup, fromPopup, type ToPopup } from "../shared/popup-api";
import { POPUP_PORT } from "../shared/popup-port";
import { hasDebugger } from "./drivers/debugger-session";
import { groups } from "./groups";
import type { Link } from "./link";
import { saveDriver, settings } from "./settings";

const BADGES = { connected: "", waiting: "", unpaired: "?", error: "!" };

async function shareActiveTab(name: string | undefined): Promise<void> {
  const [tab] = await browser.tabs.query({ active: true, lastFocusedWindow: true, windowType: "normal" });
  if (tab?.id === undefined || !tab.url?.startsWith("http")) return;
  const { ownership } = groups;
  const group = (name !== undefined && ownership.named(name)) || ownership.create(null, undefined, Date.now());
  if (ownership.holding(tab.id) === group) return;
  groups.drop(tab.id, "withdrawn");
  await groups.add(group, tab.id);
}

/** Keeps the toolbar badge and any open popup up to date, and does what the popup asks. */
export class PopupServer {
  private readonly ports = new Set<browser.Runtime.Port>();

  constructor(
    private readonly link: Link,
    loaded: Promise<unknown>,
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

  showStatus(): void {
    const { state, message } = this.link.status;
    const action = browser.action ?? browser.browserAction;
    void action.setBadgeText({ text: BADGES[state] });
    void action.setTitle({ title: `Tabwire: ${message}` });
    this.publish();
  }

  publish(): void {
    const listed = groups.ownership.groups
      .filter(({ tabIds, paused }) => tabIds.length > 0 || paused)
      .map(({ name, owner, tabIds, paused = false }) => ({ name, owner: owner?.label, tabs: tabIds.length, paused }));
    const state = { link: this.link.status, driver: hasDebugger() ? settings.driver : undefined, groups: listed };
    for (const port of this.ports) port.postMessage({ type: "state", state } satisfies ToPopup);
  }

  private async handle(message: FromPopup, port: browser.Runtime.Port): Promise<void> {
    if (message.type === "pair") {
      const problem = await this.link.pair(message.token);
      if (this.ports.has(port)) port.postMessage({ type: "paired", problem } satisfies ToPopup);
    } else if (message.type === "driver") await saveDriver(message.driver);
    else if (message.type === "share") await shareActiveTab(message.group);
    else {
      const group = groups.ownership.named(message.group);
      if (group) groups.setPaused(group, message.paused);
    }
    this.publish();
  }
}
