import type { JSX } from "preact";
import type { DriverChoice, Preferences, UiState } from "../shared/ui-api";
import { send } from "./port";

const DRIVERS: [DriverChoice, string][] = [
  ["auto", "Automatic"],
  ["cdp", "Debugger only"],
  ["content", "Synthetic events only"],
];

function prefer(change: Partial<Preferences>): void {
  send({ type: "prefer", change });
}

/** The text fields are uncontrolled, so that news from the background cannot undo what is being typed. */
export function PreferencesForm({ state }: { state: UiState }): JSX.Element {
  const { label, defaultLabel, port, driver, autoConnect, hasDebugger, link } = state;
  return (
    <section class="card">
      <h2>Settings</h2>
      <label class="row">
        Label that agents see
        <input
          defaultValue={label}
          placeholder={defaultLabel}
          maxLength={60}
          onChange={({ currentTarget }) => prefer({ label: currentTarget.value })}
        />
      </label>
      {port !== undefined && (
        <label class="row">
          Port
          <input
            key={port}
            type="number"
            required
            min={1}
            max={65535}
            defaultValue={String(port)}
            onChange={({ currentTarget }) =>
              currentTarget.reportValidity() && send({ type: "port", port: currentTarget.valueAsNumber })
            }
          />
        </label>
      )}
      {hasDebugger && (
        <label class="row">
          Driver
          <select
            value={driver}
            onChange={({ currentTarget }) => prefer({ driver: DRIVERS[currentTarget.selectedIndex]?.[0] })}
          >
            {DRIVERS.map(([value, name]) => (
              <option key={value} value={value}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      <div class="row">
        <label>
          <input type="checkbox" checked={autoConnect} onChange={() => prefer({ autoConnect: !autoConnect })} /> Connect
          when the browser starts
        </label>
        {port !== undefined && link.state !== "off" && (
          <button onClick={() => send({ type: "connect", connected: false })}>Disconnect</button>
        )}
      </div>
    </section>
  );
}
