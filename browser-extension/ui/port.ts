import type { FromPopup, ToPopup } from "../shared/popup-api";
import { POPUP_PORT } from "../shared/popup-port";

let port: chrome.runtime.Port | undefined;

export function send(message: FromPopup): void {
  port?.postMessage(message);
}

export function connect(receive: (message: ToPopup) => void): void {
  port = chrome.runtime.connect({ name: POPUP_PORT });
  port.onMessage.addListener(receive);
  // Connecting again restarts a worker that was stopped, so the status never goes stale.
  port.onDisconnect.addListener(() => setTimeout(() => connect(receive), 200));
}
