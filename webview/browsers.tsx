import type { JSX } from "preact";
import type { BrowserEntry, GroupControl, GroupSummary } from "../src/protocol/frames";
import type { Overview } from "../src/protocol/sidebar";
import { send } from "./host";
import { Action, CommandButton, Empty, Icon, walkRows } from "./parts";

function Group({
  browser,
  group,
  agentId,
}: {
  browser: BrowserEntry;
  group: GroupSummary;
  agentId: string;
}): JSX.Element {
  const { name, owner, paused, isRecording, pages, currentTab } = group;
  const control = (action: GroupControl["action"], tabId?: number) => () =>
    send({ type: "control", browserId: browser.id, group: name, action, tabId });
  const isOurs = owner?.id === agentId;
  const holder = isOurs ? "this window" : (owner?.label ?? "free");
  return (
    <li>
      <div class="row group">
        <button class="label" data-row title={`Show ${name}`} onClick={control("show")}>
          <Icon name={paused ? "debug-pause" : isRecording ? "record" : owner ? "agent" : "circle-large-outline"} />
          <span class="name">{name}</span>
          <span class="note">{paused ? `paused, ${holder}` : holder}</span>
        </button>
        <span class="actions">
          {!isOurs && !browser.private && (
            <Action icon="arrow-swap" label={`Take over ${name} for this window`} run={control("take")} />
          )}
          {owner && <Action icon="debug-disconnect" label={`Release ${name}`} run={control("release")} />}
          <Action
            icon={paused ? "debug-continue" : "debug-pause"}
            label={`${paused ? "Resume" : "Pause"} ${name}`}
            run={control(paused ? "resume" : "pause")}
          />
          <Action
            icon={isRecording ? "debug-stop" : "record"}
            label={`${isRecording ? "Stop recording" : "Record"} ${name}`}
            run={control(isRecording ? "stopRecording" : "record")}
          />
          <Action icon="close-all" label={`Close ${name}`} run={control("close")} />
        </span>
      </div>
      <ul>
        {pages.map(({ tabId, title, url }) => (
          <li key={tabId} class="row tab">
            <button
              class="label"
              data-row
              title={url}
              aria-current={tabId === currentTab}
              onClick={control("show", tabId)}
            >
              <Icon name={tabId === currentTab ? "arrow-small-right" : "blank"} />
              <span class="name">{title || "New tab"}</span>
              <span class="note">{url.replace(/^https?:\/\//, "")}</span>
            </button>
            <span class="actions">
              <Action icon="close" label={`Close the tab ${title}`} run={control("close", tabId)} />
            </span>
          </li>
        ))}
      </ul>
    </li>
  );
}

function Browser({ browser, agentId }: { browser: BrowserEntry; agentId: string }): JSX.Element {
  const groups = browser.groups.filter(({ tabIds }) => tabIds.length > 0);
  const notes = [browser.label !== browser.product && browser.product, browser.stopped && "stopped"];
  return (
    <section>
      <h2 class="row label">
        <Icon name="browser" />
        <span class="name">{browser.label}</span>
        <span class="note">{notes.filter(Boolean).join(", ")}</span>
      </h2>
      {groups.length === 0 && (
        <p class="hint">No groups yet. Ask an agent to open a page, or share a tab from the browser's popup.</p>
      )}
      <ul>
        {groups.map((group) => (
          <Group key={group.name} browser={browser} group={group} agentId={agentId} />
        ))}
      </ul>
    </section>
  );
}

export function Browsers({ overview }: { overview: Overview }): JSX.Element {
  const { problem, isOnline, isStopped, browsers, agentId } = overview;
  if (problem) {
    return (
      <Empty>
        <p role="alert">{problem}</p>
        <CommandButton name="doctor">Run the Doctor</CommandButton>
      </Empty>
    );
  }
  if (!isOnline) return <Empty>Connecting…</Empty>;
  if (browsers.length === 0 && !isStopped) {
    return (
      <Empty>
        <p>No browser is connected. Launch one with a profile of its own; it needs no set-up.</p>
        <CommandButton name="launchBrowser">Launch Browser</CommandButton>
        <p>Or let agents work in your own browser, where you are signed in.</p>
        <CommandButton name="installBrowserExtension">Install Browser Extension</CommandButton>
      </Empty>
    );
  }
  return (
    <div class="scroll" onKeyDown={walkRows}>
      {isStopped && (
        <Empty>
          <CommandButton name="resume">Agents Are Stopped: Resume</CommandButton>
        </Empty>
      )}
      {browsers.map((browser) => (
        <Browser key={browser.id} browser={browser} agentId={agentId} />
      ))}
    </div>
  );
}
