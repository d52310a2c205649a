import type { JSX } from "preact";
import { CONSENT_CHOICES } from "../../src/protocol/wording";
import type { UiState } from "../shared/ui-api";
import { send } from "./port";

export function Questions({ questions }: Pick<UiState, "questions">): JSX.Element {
  return (
    <>
      {questions.map(({ id, site, agent }) => (
        <section key={id} class="question" role="alert">
          <p class="grow">
            Let {agent} use <b>{site}</b>? It can read the site and act there as you.
          </p>
          <div class="row">
            {(["once", "always", "never"] as const).map((choice) => (
              <button
                key={choice}
                class={choice === "once" ? "grow primary" : "grow"}
                onClick={() => send({ type: "answer", questionId: id, choice })}
              >
                {CONSENT_CHOICES[choice]}
              </button>
            ))}
          </div>
        </section>
      ))}
    </>
  );
}

export function Sites({ sites, allowAll }: Pick<UiState, "sites" | "allowAll">): JSX.Element {
  return (
    <section>
      {sites.length === 0 && (
        <p class="muted">You are asked the first time an agent wants a site. Localhost needs no asking.</p>
      )}
      <ul>
        {sites.map(({ site, choice }) => (
          <li key={site} class="row">
            <span class="grow">{site}</span>
            <span class="muted">{CONSENT_CHOICES[choice]}</span>
            <button aria-label={`Forget ${site}`} onClick={() => send({ type: "forget", site })}>
              Forget
            </button>
          </li>
        ))}
      </ul>
      <label>
        <input type="checkbox" checked={allowAll} onChange={() => send({ type: "allowAll", allowAll: !allowAll })} />{" "}
        Allow all sites without asking
      </label>
    </section>
  );
}
