import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { count } from "../../src/protocol/wording";
import type { DriverChoice, PopupState } from "../shared/popup-api";
import { connect, send } from "./port";
import { Questions, Sites } from "./sites";

const HEADLINES = { unpaired: "Not paired", waiting: "Waiting", connected: "Connected", error: "Cannot connect" };
const DRIVERS: [DriverChoice, string][] = [
  ["auto", "Automatic"],
  ["cdp", "Debugger only"],
  ["content", "Synthetic events only"],
];

function PairingForm({ problem }: { problem: string | undefined }): JSX.Element {
  const [token, setToken] = useState("");
  const submit = (event: Event): void => {
    event.preventDefault();
    send({ type: "pair", token });
  };
  return (
    <form onSubmit={submit}>
      <label for="token">Pairing token</label>
      <div class="row">
        <input
          id="token"
          class="grow"
          required
          autofocus
          autocomplete="off"
          spellcheck={false}
          value={token}
          onInput={(event) => setToken(event.currentTarget.value)}
        />
        <button class="primary">Pair</button>
      </div>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <p class="muted">
        In VS Code, run <b>Tabwire: Copy Pairing Token</b>. In a terminal, run <code>tabwire pair</code>.
      </p>
    </form>
  );
}

function Groups({ groups }: Pick<PopupState, "groups">): JSX.Element {
  return (
    <section>
      <div class="row">
        <h2>Groups</h2>
        <button onClick={() => send({ type: "share" })}>Share this tab</button>
      </div>
      {groups.length === 0 && <p class="muted">Agents can use only the tabs in their groups. There are none yet.</p>}
      <ul>
        {groups.map(({ name, owner, tabs, paused }) => (
          <li key={name} class="row">
            <div class="grow">
              {name}
              <p class="muted">
                {count(tabs, "tab")}, {paused ? "paused" : owner ? `used by ${owner}` : "free"}
              </p>
            </div>
            <button aria-label={`Add this tab to ${name}`} onClick={() => send({ type: "share", group: name })}>
              Add tab
            </button>
            <button
              aria-label={`${paused ? "Resume" : "Pause"} ${name}`}
              onClick={() => send({ type: "pause", group: name, paused: !paused })}
            >
              {paused ? "Resume" : "Pause"}
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Popup(): JSX.Element | null {
  const [state, setState] = useState<PopupState>();
  const [problem, setProblem] = useState<string>();
  useEffect(
    () => connect((message) => (message.type === "state" ? setState(message.state) : setProblem(message.problem))),
    [],
  );
  if (!state) return null;
  const { link, driver, groups, stopped } = state;
  const needsToken = link.state === "unpaired" || link.state === "error";
  const chooseDriver = (index: number): void => send({ type: "driver", driver: DRIVERS[index]?.[0] ?? "auto" });
  return (
    <>
      <div class="row">
        <h1>Tabwire</h1>
        <p class={`status ${link.state}`} role="status">
          {HEADLINES[link.state]}
        </p>
      </div>
      <p class={link.state === "error" ? "problem" : "muted"}>{link.message}</p>
      <Questions questions={state.questions} />
      {link.state !== "unpaired" && (
        <button class={stopped ? "primary" : "danger"} onClick={() => send({ type: "stop", stopped: !stopped })}>
          {stopped ? "Agents are stopped: resume" : "Stop all agents"}
        </button>
      )}
      {needsToken ? <PairingForm problem={problem} /> : <Groups groups={groups} />}
      <Sites sites={state.sites} allowAll={state.allowAll} />
      <details>
        <summary>Settings</summary>
        <section>
          {driver && (
            <label class="row">
              Driver
              <select value={driver} onChange={(event) => chooseDriver(event.currentTarget.selectedIndex)}>
                {DRIVERS.map(([value, label]) => (
                  <option key={value} value={value}>
                    {label}
                  </option>
                ))}
              </select>
            </label>
          )}
          {!needsToken && <PairingForm problem={problem} />}
        </section>
      </details>
    </>
  );
}

render(<Popup />, document.querySelector("#app") ?? document.body);
