import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Activity, Stored } from "../src/protocol/records";
import { duration, headline } from "../src/protocol/wording";
import { CommandButton, Empty, Filter, Icon, matches, walkRows, when } from "./parts";

function Entry({ entry: { at, ms, agent, tool, failed, reply } }: { entry: Activity }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <li class="entry">
      <button class="summary" data-row aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span class="label">
          <Icon name={failed ? "error" : "check"} />
          <span class="name">{failed ? `${tool} failed` : tool}</span>
          <span class="note">{agent}</span>
          <span class="figure">{duration(ms)}</span>
        </span>
        <span class="label second">
          <span class="note">{headline(reply)}</span>
          <span class="figure">{when(at)}</span>
        </span>
      </button>
      {isOpen && <pre>{reply}</pre>}
    </li>
  );
}

export function Timeline({ entries }: { entries: Stored<Activity>[] }): JSX.Element {
  const [filter, setFilter] = useState("");
  if (entries.length === 0) {
    return (
      <Empty>
        <p>Each call that an agent makes shows here, with its reply. Try @browser in chat, or bring another agent.</p>
        <CommandButton name="connectAgent">Connect an Agent</CommandButton>
      </Empty>
    );
  }
  const shown = entries.filter(({ agent, tool, reply }) => !filter || matches(filter, agent, tool, reply));
  return (
    <>
      <div class="toolbar">
        <Filter label="Filter activity" onChange={setFilter} />
      </div>
      {shown.length === 0 && <Empty>Nothing matches.</Empty>}
      <ul class="scroll" onKeyDown={walkRows}>
        {shown.map((entry) => (
          <Entry key={entry.id} entry={entry} />
        ))}
      </ul>
    </>
  );
}
