// A process of its own that runs one browser. It cleans up even when its parent is killed outright, and lets a
// shared browser outlive the editor window that started it.
import { once } from "node:events";
import { messageOf } from "../protocol/failure";
import { StateFolder } from "../store/folder";
import { startChromium } from "./chromium";
import { startFirefox } from "./firefox";
import { type KeeperReport, launchRequest } from "./launch";
import { prepareProfile } from "./profile";

function report(message: KeeperReport): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

async function keep(): Promise<void> {
  const request = launchRequest.parse(JSON.parse(process.argv[2] ?? ""));
  const endings = ["SIGINT", "SIGTERM", "SIGHUP", ...(request.outlive ? [] : ["disconnect"])];
  const stopped = Promise.race(endings.map((name) => once(process, name)));
  const profile = await prepareProfile(request, new StateFolder(request.statePath, () => {}));
  try {
    const browser = await { chromium: startChromium, firefox: startFirefox }[request.kind]({
      ...request,
      ...profile,
      temporary: request.privateTo !== undefined,
    });
    await report({ browserId: profile.browserId });
    if (request.outlive || process.connected) await Promise.race([stopped, browser.exited]);
    await browser.close();
  } finally {
    await profile.discard();
  }
}

void keep()
  .catch((error: unknown) => report({ problem: messageOf(error) }))
  .finally(() => process.exit());
