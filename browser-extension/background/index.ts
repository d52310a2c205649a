import browser from "webextension-polyfill";
import type { BrowserState, Frame, FrameOf } from "../../src/protocol/frames";
import { attention } from "./attention";
import { listenToBrowser } from "./browser-events";
import { consent } from "./consent";
import { PRODUCT } from "./environment";
import { execute, runs, setStopped } from "./executor";
import { groups } from "./groups";
import { Link } from "./link";
import { PopupServer } from "./popup-server";
import { loadRecord, recordGroups } from "./restore";
import { loadSettings, settings } from "./settings";

function describe(): BrowserState {
  return {
    label: settings.pairing?.label ?? PRODUCT,
    product: PRODUCT,
    focusedAt: attention.focusedAt,
    groups: groups.summaries(),
    stopped: settings.stopped,
    questions: consent.openQuestions,
  };
}

async function hear(event: FrameOf<"event">["event"]): Promise<void> {
  if (event.name === "presence") {
    groups.attend(event.agentIds);
    await consent.reserve(event.editorOrigins);
  } else if (event.name === "answer") await consent.answer(event.questionId, event.choice);
  else if (event.name === "stop") await setStopped(event.stopped).then(announce);
}

function receive(frame: Frame): void {
  if (frame.type === "command" && frame.agent) {
    const { id, agent } = frame;
    void execute(frame, agent).then((outcome) => link.send({ type: "result", id, agentId: agent.id, outcome }));
  } else if (frame.type === "cancel" && frame.agentId) runs.reclaim(frame.agentId, frame.id)?.cancel();
  else if (frame.type === "event") void hear(frame.event);
  else if (frame.type === "release") {
    for (const group of groups.ownership.groups) if (group.owner?.id === frame.agentId) groups.ownership.release(group);
    void groups.commit();
  }
}

function announce(): void {
  link.send({ type: "event", event: { name: "state", state: describe() } });
  popups.publish();
}

const link = new Link(describe, receive);
const loaded = Promise.all([loadSettings(), consent.load(), groups.load().then(loadRecord), attention.load()]);
const popups = new PopupServer(link, loaded, announce);

attention.onFocus = announce;
consent.onChange = () => {
  announce();
  void groups.commit();
};
groups.onChange = () => {
  announce();
  recordGroups();
};
link.onStatus = () => {
  // With no broker there are no agents either.
  if (link.status.state === "connected") announce();
  else {
    groups.attend([]);
    runs.noteHostLost();
  }
  popups.publish();
};
listenToBrowser(loaded);

// These wake a worker that the browser has stopped, or has not started yet.
browser.runtime.onMessage.addListener(() => {});
browser.runtime.onStartup.addListener(() => {});
browser.alarms.onAlarm.addListener(() => void loaded.then(() => groups.sweep()));
void browser.alarms.create("revive", { periodInMinutes: 0.5 });
void loaded.then(() => link.run());
