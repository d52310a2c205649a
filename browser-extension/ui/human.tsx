import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { count } from "../../src/protocol/wording";
import { openPanel } from "../shared/panel";
import type { UiState } from "../shared/ui-api";
import { send } from "./port";

export function Asked({ asked }: Pick<UiState, "asked">): JSX.Element {
  const [windowId, setWindowId] = useState(-1);
  useEffect(() => chrome.windows.getCurrent(({ id = -1 }) => setWindowId(id)), []);
  return (
    <>
      {asked.map(({ id, asker, prompt, isInPanel }) => (
        <section key={id} class="question" role="alert">
          <p class="grow">
            {asker} asks: {prompt}
          </p>
          <button
            class="primary"
            onClick={() => (isInPanel ? void openPanel(windowId).then(() => close()) : send({ type: "reveal", id }))}
          >
            {isInPanel ? "Answer in the side panel" : "Show the page"}
          </button>
        </section>
      ))}
    </>
  );
}

interface AnnotateProps {
  isStarted: boolean;
  problem: string | undefined;
  undelivered: number;
}

export function Annotate({ isStarted, problem, undelivered }: AnnotateProps): JSX.Element {
  // The popup would be in the way. Opened as a tab, it is not.
  useEffect(
    () => (isStarted && !problem ? chrome.tabs.getCurrent((tab) => tab ?? close()) : undefined),
    [isStarted, problem],
  );
  return (
    <section>
      <button onClick={() => send({ type: "annotate" })}>Annotate this page</button>
      {problem && (
        <p class="problem" role="alert">
          That did not work: {problem}.
        </p>
      )}
      {undelivered > 0 && <p class="muted">{count(undelivered, "note")} stored, to be delivered when Tabwire runs.</p>}
    </section>
  );
}
