import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import css from "../overlay/asking.css";
import { Card, focusFirst, isPointing } from "../overlay/card";
import { Stage } from "../overlay/stage";
import type { FromSurface } from "../shared/asking";
import { UI_PORTS } from "../shared/ui-port";
import { send, useBackground } from "./port";

/** Shows a question over a screenshot, for a page that cannot show it itself. */
function Panel(): JSX.Element {
  const { id, shown, backdrop } = useBackground(UI_PORTS.panel).inquiry?.inquiry ?? {};
  const answer = (message: FromSurface): void => (id ? send({ type: "surface", id, message }) : undefined);
  useEffect(() => focusFirst(document), [id, shown?.isWriting]);
  return (
    <main class="panel asking" onKeyDown={({ key }) => key === "Escape" && answer({ type: "skip" })}>
      <style>{css}</style>
      <h1 hidden={shown !== undefined}>Tabwire</h1>
      {!shown && <p>No question is waiting. One shows here when its page cannot show it.</p>}
      {shown && backdrop && (
        <div key={id} class="backdrop">
          <img
            style={{ aspectRatio: backdrop.width / backdrop.height }}
            src={backdrop.dataUrl}
            alt="The page that the question is about"
          />
          {isPointing(shown.ask) && <Stage shown={shown} measure={() => backdrop} send={answer} />}
        </div>
      )}
      {shown && <Card key={`card${id}`} shown={shown} send={answer} />}
    </main>
  );
}

render(<Panel />, document.body);
