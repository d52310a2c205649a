import { type JSX, render } from "preact";
import { duration } from "../../src/protocol/wording";
import type { Deed, Snap } from "../shared/ui-api";
import { UI_PORTS } from "../shared/ui-port";
import { Header, PairingForm } from "./connection";
import { DebugAccess } from "./debug-access";
import { useBackground } from "./port";
import { PreferencesForm } from "./preferences";
import { Sites } from "./sites";

function Activity({ deeds }: { deeds: Deed[] }): JSX.Element {
  return (
    <section class="card">
      <h2>Recent activity</h2>
      {deeds.length === 0 && <p class="muted">What agents do in this browser shows here until it quits.</p>}
      <ul>
        {deeds.map(({ id, at, ms, agent, method, summary, failed }) => (
          <li key={id}>
            <p class={failed ? "grow problem" : "grow"}>{summary}</p>
            <p class="muted">{[agent, method, duration(ms), new Date(at).toLocaleTimeString()].join(" · ")}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Screenshots({ snaps }: { snaps: Snap[] }): JSX.Element {
  return (
    <section class="card">
      <h2>Recent screenshots</h2>
      {snaps.length === 0 && <p class="muted">None yet. The Tabwire sidebar in VS Code keeps them all.</p>}
      <div class="snaps">
        {snaps.map(({ id, at, caption, dataUrl }) => (
          <figure key={id}>
            <img src={dataUrl} alt={`Taken at ${new Date(at).toLocaleTimeString()}`} />
            <figcaption class="muted">{caption}</figcaption>
          </figure>
        ))}
      </div>
    </section>
  );
}

function Dashboard(): JSX.Element | null {
  const heard = useBackground(UI_PORTS.dashboard);
  const state = heard.state?.state;
  if (!state) return null;
  return (
    <main class="dashboard">
      <div class="column">
        <section class="card">
          <Header state={state} />
          {state.link.state !== "connected" && <PairingForm problem={heard.paired?.problem} />}
        </section>
        <PreferencesForm state={state} />
        <section class="card">
          <h2>Sites</h2>
          <Sites sites={state.sites} allowAll={state.allowAll} />
        </section>
        <DebugAccess state={state} />
      </div>
      <div class="column">
        <Screenshots snaps={heard.snaps?.snaps ?? []} />
        <Activity deeds={heard.deeds?.deeds ?? []} />
      </div>
    </main>
  );
}

render(<Dashboard />, document.body);
