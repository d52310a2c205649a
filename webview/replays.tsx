import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { count, headline } from "../src/protocol/wording";
import { type Model, send } from "./host";
import { Action, Empty, when } from "./parts";

export function Replays({ model: { replays, overview } }: { model: Model }): JSX.Element | undefined {
  const [chosen, setChosen] = useState<string>();
  /** Nothing follows the latest step. */
  const [position, setPosition] = useState<number>();
  if (!replays) return undefined;
  const recordings = Map.groupBy(replays, ({ recording }) => recording);
  const recording = chosen !== undefined && recordings.has(chosen) ? chosen : (replays[0]?.recording ?? "");
  const steps = recordings.get(recording)?.toReversed() ?? [];
  const at = Math.min(position ?? Infinity, steps.length - 1);
  const step = steps[at];
  if (!step)
    return (
      <Empty>
        Press Record on a group under Browsers. Each action then keeps a frame, to scrub through or export as a
        Playwright test.
      </Empty>
    );
  const ask = (action: "html" | "test" | "delete") => () => send({ type: "replay", action, recording });
  const choose = (id: string): void => {
    setChosen(id);
    setPosition(undefined);
  };
  return (
    <>
      <div class="toolbar">
        <select
          class="grow"
          aria-label="Recording"
          value={recording}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          {[...recordings].map(([id, own]) => (
            <option key={id} value={id}>
              {own[0]?.place.group}, {when(own.at(-1)?.at ?? 0)}, {count(own.length, "step")}
            </option>
          ))}
        </select>
        <span class="actions">
          <Action icon="export" label="Export as HTML" run={ask("html")} />
          <Action icon="beaker" label="Export as a Playwright Test" run={ask("test")} />
          <Action icon="trash" label="Delete the Replay" run={ask("delete")} />
        </span>
      </div>
      <div class="scroll replay">
        <input
          type="range"
          aria-label="Step"
          min={1}
          max={steps.length}
          value={at + 1}
          onInput={({ currentTarget }) => setPosition(currentTarget.valueAsNumber - 1)}
        />
        {step.image && <img src={`${overview?.imageRoots["replays"]}/${step.image}`} alt="The page after this step" />}
        <p class="said" role="status">
          <b>
            {at + 1} of {steps.length}.
          </b>{" "}
          {headline(step.caption)}
        </p>
        <p class="note">{[step.agent, when(step.at), step.place.url].join(" · ")}</p>
      </div>
    </>
  );
}
