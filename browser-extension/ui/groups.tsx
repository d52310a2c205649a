import type { JSX } from "preact";
import type { GroupSummary } from "../../src/protocol/frames";
import { count } from "../../src/protocol/wording";
import { send } from "./port";

function Group({ group: { name, owner, tabIds, paused, isRecording } }: { group: GroupSummary }): JSX.Element {
  return (
    <li class="row group">
      <div class="grow">
        <button class="link" title="Show" onClick={() => send({ type: "control", action: "show", group: name })}>
          {name}
        </button>
        <p class="muted">
          {count(tabIds.length, "tab")}, {paused ? "paused" : owner ? `used by ${owner.label}` : "free"}
        </p>
      </div>
      <button
        aria-label={`${isRecording ? "Stop recording" : "Record"} ${name}`}
        onClick={() => send({ type: "control", action: isRecording ? "stopRecording" : "record", group: name })}
      >
        {isRecording ? "Stop recording" : "Record"}
      </button>
      <button aria-label={`Add tab to ${name}`} onClick={() => send({ type: "share", group: name })}>
        Add tab
      </button>
      <button
        aria-label={`${paused ? "Resume" : "Pause"} ${name}`}
        onClick={() => send({ type: "control", action: paused ? "resume" : "pause", group: name })}
      >
        {paused ? "Resume" : "Pause"}
      </button>
    </li>
  );
}

export function Groups({ groups }: { groups: GroupSummary[] }): JSX.Element {
  return (
    <section>
      <div class="row">
        <h2>Groups</h2>
        <button onClick={() => send({ type: "share" })}>Share this tab</button>
      </div>
      {groups.length === 0 && <p class="muted">Agents can use only the tabs in their groups. There are none yet.</p>}
      <ul>
        {groups.map((group) => (
          <Group key={group.name} group={group} />
        ))}
      </ul>
    </section>
  );
}
