import { spawn } from "node:child_process";
import { Readable, Writable } from "node:stream";
import * as z from "zod";
import { within } from "../protocol/timing";

export interface BrowserOptions {
  executable: string;
  profile: string;
  extension: string;
  headless: boolean;
  temporary: boolean;
  /** Holds the browser's own temporary files, so that they go with the profile. */
  scratch: string | undefined;
}

export interface RunningBrowser {
  exited: Promise<void>;
  close(): Promise<void>;
}

const START_MS = 30_000;
const QUIT_MS = 3000;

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
        ]
      : []),
    ...(headless ? ["--headless", "--window-size=1280,900", "--silent-debugger-extension-api", "--mute-audio"] : []),
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    "about:blank",
  ];
}

export async function startChromium(options: BrowserOptions): Promise<RunningBrowser> {
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, ...(options.scratch && { TMPDIR: options.scratch }) };
  const child = spawn(options.executable, flagsFor(options), {
    env,
    stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
  });
  const [, , stderr, requests, responses] = child.stdio;
  if (!(requests instanceof Writable && responses instanceof Readable)) throw new Error("The browser has no pipe.");

  let output = "";
  stderr?.on("data", (chunk: Buffer) => (output = (output + chunk.toString()).slice(-600)));
  const exited = new Promise<void>((resolve) => child.once("exit", () => resolve()).once("error", () => resolve()));
  // A broken pipe means that the browser has exited, which is reported below.
  for (const pipe of [requests, responses]) pipe.on("error", () => {});
  const send = (id: number, method: string, params = {}): void =>
    void requests.write(`${JSON.stringify({ id, method, params })}\0`);
  const close = async (): Promise<void> => {
    send(2, "Browser.close");
    await within(QUIT_MS, exited);
    child.kill("SIGKILL");
    await exited;
  };

  const loaded = new Promise<{ problem: string | undefined }>((resolve) => {
    let unread = "";
    responses.setEncoding("utf8").on("data", (chunk: string) => {
      const messages = (unread + chunk).split("\0");
      unread = messages.pop() ?? "";
      for (const message of messages) {
        const { data } = response.safeParse(JSON.parse(message));
        if (data?.id === 1)
          resolve({ problem: data.error && `it could not load the extension (${data.error.message}). Update it` });
      }
    });
    void exited.then(() => resolve({ problem: `it quit at once. ${output.trim() || "Is its profile already open?"}` }));
  });
  send(1, "Extensions.loadUnpacked", { path: options.extension });
  const { problem } = (await within(START_MS, loaded)) ?? { problem: "it did not answer" };
  if (problem === undefined) return { exited, close };
  await close();
  throw new Error(`${options.executable} did not start: ${problem}`);
}
