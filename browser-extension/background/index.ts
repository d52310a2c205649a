import browser from "webextension-polyfill";
import { messageOf } from "../../src/protocol/failure";
import type { BrowserState, EventOf, Frame } from "../../src/protocol/frames";
import { openPanel } from "../shared/panel";
import { attention } from "./attention";
import { listenToBrowser } from "./browser-events";
import { consent } from "./consent";
import { control } from "./controls";
import { PRODUCT, VERSION } from "./environment";
import { execute, runs, setStopped } from "./executor";
import { groups } from "./groups";
import { inquiries } from "./human/inquiries";
import { outbox } from "./human/outbox";
import { annotate, pickForSource } from "./human/picking";
import { recorder } from "./human/recorder";
import { Link } from "./link";
import { recent } from "./recent";
import { loadRecord, recordGroups } from "./restore";
import { adoptPreset, browserLabel, loadSettings, settings } from "./settings";
import { titles } from "./titles";
import { UiServer } from "./ui-server";
import { reloadIfUpdated } from "./update";

function describe(): BrowserState {
  return {
    label: browserLabel(),
    product: PRODUCT,
    version: VERSION,
    instance: settings.pairing?.reusable ? settings.instance : undefined,
    focusedAt: attention.focusedAt,
    groups: groups.summaries(),
    stopped: settings.stopped,
    questions: consent.openQuestions,
    polls: inquiries.ofAgents.flatMap(({ id, shown: { ask } }) =>
      ask.options.length > 0 ? { id, agent: ask.asker, prompt: ask.prompt, options: ask.options } : [],
    ),
  };
}

async function pick({ purpose, requestId }: EventOf<"pick">): Promise<void> {
  if (purpose === "none") return inquiries.open.forEach((inquiry) => inquiry.agentId ?? inquiry.end("cancelled"));
  const picking = purpose === "source" ? pickForSource() : annotate().then(() => undefined);
  tell({
    name: "picked",
    requestId,
    ...(await picking.then(
      (picked) => ({ picked }),
      (error: unknown) => ({ problem: messageOf(error) }),
    )),
  });
}

async function hear(event: EventOf): Promise<void> {
  if (event.name === "presence") {
    groups.attend(event.agentIds);
    inquiries.attend(event.agentIds);
    await consent.reserve(event.editorOrigins);
  } else if (event.name === "answer") await consent.answer(event.questionId, event.choice);
  else if (event.name === "control") await control(event, event.agent);
  else if (event.name === "vote")
    inquiries
      .withId(event.pollId)
      ?.receive(event.index === undefined ? { type: "skip" } : { type: "option", index: event.index });
  else if (event.name === "pick") await pick(event);
  else if (event.name === "delivered") await outbox.noteDelivered(event.id);
  else if (event.name === "stop") await setStopped(event.stopped).then(announce);
}

function receive(frame: Frame): void {
  if (frame.type === "command" && frame.agent) {
    const { id, agent } = frame;
    void execute(frame, agent).then((outcome) => link.send({ type: "result", id, agentId: agent.id, outcome }));
  } else if (frame.type === "cancel" && frame.agentId) runs.reclaim(frame.agentId, frame.id)?.cancel();
  else if (frame.type === "event") hear(frame.event).catch(console.warn);
  else if (frame.type === "release") {
    for (const group of groups.ownership.groups) if (group.owner?.id === frame.agentId) groups.ownership.release(group);
    void groups.commit();
  }
}

function tell(event: EventOf): boolean {
  return link.send({ type: "event", event });
}

function announce(): void {
  tell({ name: "state", state: describe() });
  ui.publish();
}

const link = new Link(describe, receive);
const loaded = Promise.all([loadSettings(), consent.load(), groups.load().then(loadRecord), attention.load()]);
const ui = new UiServer(link, loaded, announce);

attention.onFocus = titles.onChange = inquiries.onChange = announce;
recent.onChange = outbox.onChange = inquiries.onPanelChange = () => ui.publish();
outbox.send = recorder.send = tell;
consent.onChange = () => {
  announce();
  void groups.commit();
};
groups.onChange = () => {
  announce();
  recordGroups();
  titles.refresh(groups.ownership);
};
link.onStatus = () => {
  // With no broker there are no agents either.
  if (link.status.state === "connected") {
    announce();
    void outbox.resend();
    void reloadIfUpdated();
  } else {
    groups.attend([]);
    inquiries.attend([]);
    runs.noteHostLost();
  }
  ui.publish();
};
listenToBrowser(loaded);

// These wake a worker that the browser has stopped, or has not started yet.
browser.runtime.onMessage.addListener(() => {});
browser.runtime.onStartup.addListener(() => {});
browser.alarms.onAlarm.addListener(async () => {
  await loaded;
  groups.sweep();
  await reloadIfUpdated();
  if (link.status.state === "waiting") await adoptPreset();
});
void browser.alarms.create("revive", { periodInMinutes: 0.5 });
void loaded.then(() => Promise.all([link.run(), outbox.resend()]));
browser.commands.onCommand.addListener((name, tab) => {
  const done =
    name === "annotate" ? loaded.then(annotate) : openPanel(tab?.windowId ?? browser.windows.WINDOW_ID_CURRENT);
  done.catch(console.warn);
});
