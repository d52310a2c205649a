import { Readable, Writable } from "node:stream";
import * as z from "zod";
import { type BrowserOptions, BrowserProcess } from "./process";

const response = z.object({ id: z.number(), error: z.object({ message: z.string() }).optional() });

function flagsFor({ profile, headless, temporary }: BrowserOptions): string[] {
  return [
    `--user-data-dir=${profile}`,
    // Branded Chrome ignores --load-extension. The pipe also makes the browser quit if its keeper is killed.
    "--remote-debugging-pipe",
    "--enable-unsafe-extension-debugging",
    "--no-first-run",
    "--no-default-browser-check",
    ...(temporary
      ? [
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync",
          "--disable-quic",
          "--disable-breakpad",
          "--password-store=basic",
          "--use-mock-keychain",
          // A screenshot then waits for one frame, not two.
          "--enable-features=CDPScreenshotNewSurface",
          // A navigation then reuses its frame and compositor, which saves a sixth of a small page's load.
          "--disable-features=BackForwardCache,RenderDocument",
        ]
      : []),
    ...(headless ? ["--headless", "--window-size=1280,900", "--silent-debugger-extension-api", "--mute-audio"] : []),
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    "about:blank",
  ];
}

export function startChromium(options: BrowserOptions): Promise<BrowserProcess> {
  const browser = new BrowserProcess(options, flagsFor(options));
  const [, , , requests, responses] = browser.child.stdio;
  if (!(requests instanceof Writable && responses instanceof Readable)) throw new Error("The browser has no pipe.");
  // A broken pipe means that the browser has exited, which is reported as such.
  for (const pipe of [requests, responses]) pipe.on("error", () => {});
  const send = (id: number, method: string, params = {}): void =>
    void requests.write(`${JSON.stringify({ id, method, params })}\0`);
  browser.askToQuit = () => send(2, "Browser.close");

  const installing = new Promise<string | undefined>((resolve) => {
    let unread = "";
    responses.setEncoding("utf8").on("data", (chunk: string) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop() ?? "";
      for (const message of messages) {
        const { data } = response.safeParse(JSON.parse(message));
        if (data?.id === 1) resolve(data.error?.message);
      }
    });
  });
  send(1, "Extensions.loadUnpacked", { path: options.extension });
  return browser.awaitInstall(installing);
}
