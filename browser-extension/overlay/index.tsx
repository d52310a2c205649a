import { render } from "preact";
import { type FromSurface, OVERLAY_PORT, type Shown } from "../shared/asking";
import { Card, focusFirst, isPointing } from "./card";
import { mountLayer } from "./host";
import { Stage } from "./stage";

function serve(port: chrome.runtime.Port): void {
  const ending = new AbortController();
  const { signal } = ending;
  const send = (message: FromSurface): void => (signal.aborted ? undefined : port.postMessage(message));
  if (!(document.documentElement instanceof HTMLHtmlElement) || document.contentType === "application/pdf")
    return send({ type: "lost" });
  const focused = document.activeElement;
  const layer = mountLayer(signal, { onRaised: () => focusFirst(layer), onLost: () => send({ type: "lost" }) });
  // The page cannot reach into the root, so only the keys that it could send to the window need checking.
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Escape" || !event.isTrusted || event.isComposing) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    send({ type: "skip" });
  };
  addEventListener("keydown", onKeyDown, { capture: true, signal });

  let wasWriting: boolean | undefined;
  port.onMessage.addListener((shown: Shown) => {
    const { ask, isWriting = false, isHidden = false } = shown;
    layer.classList.toggle("hidden", isHidden);
    const stage = isPointing(ask) && <Stage shown={shown} measure={() => layer.getBoundingClientRect()} send={send} />;
    render(
      [stage, <Card key="card" shown={shown} send={send} onMove={() => layer.classList.toggle("moved")} />],
      layer,
    );
    if (isWriting !== wasWriting) focusFirst(layer);
    wasWriting = isWriting;
  });
  const end = (): void => {
    ending.abort();
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  };
  port.onDisconnect.addListener(end);
  // A page in the history cache must not come back with a dead question.
  addEventListener("pagehide", ({ isTrusted }) => isTrusted && (end(), port.disconnect()), { signal });
}

if (!("tabwireOverlay" in globalThis)) {
  globalThis.tabwireOverlay = undefined;
  chrome.runtime.onConnect.addListener((port) => (port.name === OVERLAY_PORT ? serve(port) : undefined));
}
