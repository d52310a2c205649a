import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { UiState } from "../shared/ui-api";
import { send } from "./port";
import { Questions } from "./sites";

const HEADLINES = {
  unpaired: "Not paired",
  off: "Disconnected",
  waiting: "Waiting",
  connected: "Connected",
  error: "Cannot connect",
};

/** The top of every page: the state of the link, what waits for the user, and the brake. */
export function Header({ state: { link, stopped, questions } }: { state: UiState }): JSX.Element {
  return (
    <>
      <div class="row">
        <img src="icon.png" alt="" width="20" height="20" />
        <h1 class="grow">Tabwire</h1>
        <p class={`status ${link.state}`} role="status">
          {HEADLINES[link.state]}
        </p>
      </div>
      <p class={link.state === "error" ? "problem" : "muted"}>{link.message}</p>
      <Questions questions={questions} />
      {link.state === "off" && (
        <button class="primary" onClick={() => send({ type: "connect", connected: true })}>
          Connect
        </button>
      )}
      {link.state !== "unpaired" && link.state !== "off" && (
        <button class={stopped ? "primary" : "danger"} onClick={() => send({ type: "stop", stopped: !stopped })}>
          {stopped ? "Agents are stopped: resume" : "Stop all agents"}
        </button>
      )}
    </>
  );
}

export function PairingForm({ problem }: { problem: string | undefined }): JSX.Element {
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
