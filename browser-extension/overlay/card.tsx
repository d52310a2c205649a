import type { JSX, TargetedEvent } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Ask, FromSurface, Shown } from "../shared/asking";

const HINTS: Partial<Record<Ask["mode"], string>> = {
  point: "Click the spot, or use the arrow keys and Enter.",
  element: "Click the element, or use the arrow keys and Enter.",
  source: "Click an element, or use the arrow keys and Enter.",
  region: "Drag over it, or press Enter at two corners.",
  annotate: "Click an element or drag over a region. Arrow keys and Enter work too; Space starts a region.",
};

export function isPointing({ mode }: Ask): boolean {
  return mode in HINTS;
}

function Writer({ label, onSend }: { label: string; onSend: (text: string) => void }): JSX.Element {
  const [text, setText] = useState("");
  const announced = useRef(false);
  // A page can edit the focused field with `execCommand`, which no `beforeinput` announces.
  const onInput = ({ currentTarget }: TargetedEvent<HTMLTextAreaElement>): void => {
    if (announced.current) setText(currentTarget.value);
    else currentTarget.value = text;
    announced.current = false;
  };
  const submit = (): void => (text.trim() ? onSend(text.trim()) : undefined);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    submit();
  };
  return (
    <>
      <textarea
        aria-label={label}
        placeholder={`${label}. Enter sends.`}
        rows={3}
        maxLength={5000}
        onBeforeInput={({ isTrusted }) => (announced.current = isTrusted)}
        onInput={onInput}
        onKeyDown={onKeyDown}
      />
      <button class="primary" onClick={submit}>
        Send
      </button>
    </>
  );
}

interface CardProps {
  shown: Shown;
  send: (message: FromSurface) => void;
  onMove?: () => void;
}

export function Card({ shown: { ask, isWriting, status }, send, onMove }: CardProps): JSX.Element {
  const isOwn = ask.mode === "annotate" || ask.mode === "source";
  return (
    <div class="card" role="dialog" aria-label="Tabwire" tabIndex={-1}>
      <p class="brand">
        <b>Tabwire</b>
        <span>{isOwn ? ask.asker : `${ask.asker} asks`}</span>
        {onMove && (
          <button class="quiet" onClick={onMove}>
            Move
          </button>
        )}
      </p>
      {ask.prompt && <p class="prompt">{ask.prompt}</p>}
      {!isWriting && isPointing(ask) && <p class="hint">{HINTS[ask.mode]}</p>}
      {status && <p role="status">{status}</p>}
      <div class="choices">
        {ask.options.map((option, index) => (
          <button
            key={index}
            class={ask.mode === "confirm" && index === 0 ? "primary" : "option"}
            onClick={() => send({ type: "option", index })}
          >
            {option}
          </button>
        ))}
        {(isWriting || ask.mode === "comment") && (
          <Writer label={isOwn ? "Your note" : "Your answer"} onSend={(text) => send({ type: "text", text })} />
        )}
        <button class="quiet skip" onClick={() => send({ type: "skip" })}>
          {isWriting ? "Discard" : isOwn ? "Done" : "Skip"} (Esc)
        </button>
      </div>
    </div>
  );
}

/** The field if there is one, else the stage, else the card itself: never a button, which a stray key would press. */
export function focusFirst(root: ParentNode): void {
  const [first] = ["textarea", ".stage", ".card"].flatMap(
    (selector) => root.querySelector<HTMLElement>(selector) ?? [],
  );
  first?.focus({ preventScroll: true });
}
