import { type JSX, render } from "preact";
import { UI_PORTS } from "../shared/ui-port";
import { Header, PairingForm } from "./connection";
import { Groups } from "./groups";
import { Annotate, Asked } from "./human";
import { useBackground } from "./port";
import { Sites } from "./sites";

function Popup(): JSX.Element | null {
  const heard = useBackground(UI_PORTS.popup);
  const state = heard.state?.state;
  if (!state) return null;
  const needsToken = state.link.state === "unpaired" || state.link.state === "error";
  return (
    <main class="popup">
      <Header state={state} />
      <Asked asked={state.asked} />
      {needsToken ? <PairingForm problem={heard.paired?.problem} /> : <Groups groups={state.groups} />}
      <Annotate
        problem={heard.annotating?.problem}
        isStarted={heard.annotating !== undefined}
        undelivered={state.undeliveredNotes}
      />
      <details>
        <summary>Sites</summary>
        <Sites sites={state.sites} allowAll={state.allowAll} />
      </details>
      {!needsToken && (
        <details>
          <summary>Pair again</summary>
          <PairingForm problem={heard.paired?.problem} />
        </details>
      )}
      <button class="link" onClick={() => void chrome.runtime.openOptionsPage()}>
        Open the dashboard
      </button>
    </main>
  );
}

render(<Popup />, document.body);
