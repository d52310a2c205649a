import type { ComponentChildren, JSX, TargetedKeyboardEvent } from "preact";
import type { FromView } from "../src/protocol/sidebar";
import { send } from "./host";

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface ActionProps {
  icon: string;
  label: string;
  disabled?: boolean;
  pressed?: boolean;
  run: () => unknown;
}

export function Action({ icon, label, disabled, pressed, run }: ActionProps): JSX.Element {
  return (
    <button class="action" title={label} aria-label={label} aria-pressed={pressed} disabled={disabled} onClick={run}>
      <Icon name={icon} />
    </button>
  );
}

type CommandName = Extract<FromView, { type: "command" }>["name"];

export function CommandButton({ name, children }: { name: CommandName; children: string }): JSX.Element {
  return (
    <button class="button" onClick={() => send({ type: "command", name })}>
      {children}
    </button>
  );
}

export function Empty({ children }: { children: ComponentChildren }): JSX.Element {
  return <div class="empty">{children}</div>;
}

export function Filter({ label, onChange }: { label: string; onChange: (text: string) => void }): JSX.Element {
  return (
    <input
      type="search"
      class="grow"
      aria-label={label}
      placeholder={label}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}

export function matches(filter: string, ...texts: (string | undefined)[]): boolean {
  const all = texts.join(" ").toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const calendar = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

export function when(at: number): string {
  return (new Date(at).toDateString() === new Date().toDateString() ? clock : calendar).format(at);
}

/** Lets the up and down keys move between a list's rows, as they do in VS Code's own. */
export function walkRows(event: TargetedKeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-row]")];
  const at = rows.findIndex((row) => row.parentElement?.contains(document.activeElement));
  rows[at + step]?.focus();
  event.preventDefault();
}
