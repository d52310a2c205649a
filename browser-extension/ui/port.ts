import { useEffect, useState } from "preact/hooks";
import type { FromUi, ToUi } from "../shared/ui-api";

/** The latest message of each type. */
export type Heard = { [T in ToUi["type"]]?: Extract<ToUi, { type: T }> };

let port: chrome.runtime.Port | undefined;

export function send(message: FromUi): void {
  port?.postMessage(message);
}

function connect(name: string, receive: (message: ToUi) => void): void {
  port = chrome.runtime.connect({ name });
  port.onMessage.addListener(receive);
  // Connecting again restarts a worker that was stopped, so the status never goes stale.
  port.onDisconnect.addListener(() => setTimeout(() => connect(name, receive), 200));
}

export function useBackground(name: string): Heard {
  const [heard, setHeard] = useState<Heard>({});
  useEffect(() => connect(name, (message) => setHeard((before) => ({ ...before, [message.type]: message }))), [name]);
  return heard;
}
