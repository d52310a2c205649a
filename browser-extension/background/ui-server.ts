import browser from "webextension-polyfill";
import { messageOf } from "../../src/protocol/failure";
import type { SiteChoice } from "../../src/protocol/frames";
import { type FromUi, fromUi, type Snap, type ToUi, type UiState } from "../shared/ui-api";
import { UI_PORTS } from "../shared/ui-port";
import { showBadge } from "./badge";
import { consent } from "./consent";
import { control, shareActiveTab } from "./controls";
import { hasDebugger } from "./drivers/debugger-session";
import { setStopped } from "./executor";
import { groups } from "./groups";
import { inquiries } from "./human/inquiries";
import { outbox } from "./human/outbox";
import { annotate } from "./human/picking";
import type { Link } from "./link";
import { recent } from "./recent";
import { defaultLabel, savePairing, saveSettings, settings } from "./settings";
import { bringForward } from "./windows";

type Port = browser.Runtime.Port;

function describe(link: Link): UiState {
  const granted = groups.ownership.groups.flatMap(({ grants }) => grants.map((site) => [site, "once"] as const));
  const sites = new Map<string, SiteChoice>([...consent.choices, ...granted]);
  const { label, driver, autoConnect, allowDebug, stopped, pairing } = settings;
  return {
    link: link.status,
    label,
    defaultLabel: defaultLabel(),
    driver,
    autoConnect,
    allowDebug,
    stopped,
    port: pairing?.port,
    hasDebugger: hasDebugger(),
    groups: groups.summaries().filter(({ tabIds, paused }) => tabIds.length > 0 || paused),
    questions: consent.openQuestions,
    sites: [...sites].map(([site, choice]) => ({ site, choice })),
    allowAll: consent.allowAll,
    asked: inquiries.ofAgents.map(({ id, shown: { ask }, panel }) => ({
      id,
      asker: ask.asker,
      prompt: ask.prompt,
      isInPanel: panel !== undefined,
    })),
    undeliveredNotes: outbox.size,
  };
}

/** Keeps the toolbar button and the extension's open pages up to date, and does what those pages ask. */
export class UiServer {
  /** Each port, with the screenshots that it was last sent. */
  private readonly ports = new Map<Port, Snap[] | undefined>();

  constructor(
    private readonly link: Link,
    loaded: Promise<unknown>,
    private readonly announce: () => void,
  ) {
    inquiries.isPanelOpen = () => [...this.ports.keys()].some(({ name }) => name === UI_PORTS.panel);
    browser.runtime.onConnect.addListener((port) => {
      // A content script runs in a page's process, and so may not speak for the user.
      if (!Object.values(UI_PORTS).includes(port.name) || !port.sender?.url?.startsWith(browser.runtime.getURL("")))
        return port.disconnect();
      this.ports.set(port, undefined);
      port.onDisconnect.addListener(() => this.ports.delete(port));
      port.onMessage.addListener((message) => void loaded.then(() => this.handle(fromUi.parse(message), port)));
      void loaded.then(() => this.publish());
    });
  }

  publish(): void {
    const state = describe(this.link);
    showBadge(state, recent.isBusy);
    for (const [port, sent] of this.ports) {
      this.post(port, { type: "state", state });
      const { id, shown, panel } = inquiries.inPanel ?? {};
      if (port.name === UI_PORTS.panel)
        this.post(port, {
          type: "inquiry",
          inquiry: id && shown ? { id, shown, backdrop: panel?.backdrop } : undefined,
        });
      if (port.name !== UI_PORTS.dashboard) continue;
      this.post(port, { type: "deeds", deeds: recent.deeds });
      if (sent !== recent.snaps) this.post(port, { type: "snaps", snaps: recent.snaps });
      this.ports.set(port, recent.snaps);
    }
  }

  private post(port: Port, message: ToUi): void {
    if (this.ports.has(port)) port.postMessage(message);
  }

  private async handle(message: FromUi, port: Port): Promise<void> {
    const { link } = this;
    if (message.type === "surface") return inquiries.withId(message.id)?.receive(message.message);
    if (message.type === "reveal") await bringForward(inquiries.withId(message.id)?.tabId ?? -1);
    else if (message.type === "annotate")
      this.post(port, { type: "annotating", problem: await annotate().then(() => undefined, messageOf) });
    else if (message.type === "pair") this.post(port, { type: "paired", problem: await link.pair(message.token) });
    else if (message.type === "connect") link.setWanted(message.connected);
    else if (message.type === "prefer") {
      // Turning auto-connect off is about the next start, and leaves the link as it is.
      link.setWanted(link.isWanted || message.change.autoConnect === true);
      await saveSettings(message.change);
    } else if (message.type === "port") {
      if (settings.pairing) await savePairing({ ...settings.pairing, port: message.port });
      link.redial();
    } else if (message.type === "stop") {
      link.send({ type: "event", event: { name: "stop", stopped: message.stopped } });
      await setStopped(message.stopped);
    } else if (message.type === "answer") await consent.answer(message.questionId, message.choice);
    else if (message.type === "forget") await consent.forget(message.site, groups.ownership.groups);
    else if (message.type === "allowAll") await consent.setAllowAll(message.allowAll);
    else if (message.type === "share") await shareActiveTab(message.group);
    else await control(message);
    this.announce();
  }
}
