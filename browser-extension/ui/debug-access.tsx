import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { UiState } from "../shared/ui-api";
import { send } from "./port";

const SITE_SETTINGS: chrome.permissions.Permissions = { permissions: ["contentSettings"] };

/** A browser grants an optional permission only during a click, so they are asked for here. */
export function DebugAccess({ state: { allowDebug, hasDebugger } }: { state: UiState }): JSX.Element {
  const [hasSiteSettings, setHasSiteSettings] = useState(false);
  const refresh = (): void => chrome.permissions.contains(SITE_SETTINGS, setHasSiteSettings);
  useEffect(() => (hasDebugger ? refresh() : undefined), [hasDebugger]);
  const toggle = (event: Event): void => {
    event.preventDefault();
    const choose = (isAllowed: boolean): void => send({ type: "prefer", change: { allowDebug: isAllowed } });
    if (allowDebug) choose(false);
    else chrome.permissions.request({ permissions: ["cookies"] }, choose);
  };
  return (
    <section class="card">
      <h2>Debug tools</h2>
      <p class="muted">
        They let an agent run scripts and read secrets, such as cookies and tokens, on the sites that it may use.
      </p>
      <label>
        <input type="checkbox" checked={allowDebug} onClick={toggle} /> Allow the debug tools in this browser
      </label>
      {allowDebug && hasDebugger && !hasSiteSettings && (
        <button onClick={() => chrome.permissions.request(SITE_SETTINGS, refresh)}>
          Let them change site settings too
        </button>
      )}
    </section>
  );
}
