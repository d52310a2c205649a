import { fork } from "node:child_process";
import { join } from "node:path";
import * as z from "zod";
import type { Venue } from "../broker/host";
import { Failure } from "../protocol/failure";
import { findBrowser } from "./find";
import { BROWSER_KINDS } from "./kinds";

export const launchRequest = z.object({
  kind: z.enum(BROWSER_KINDS),
  executable: z.string(),
  headless: z.boolean(),
  port: z.int(),
  statePath: z.string(),
  /** The agent that a private browser belongs to. Without one the browser is shared, with a lasting profile. */
  privateTo: z.string().optional(),
  /** Keeps the browser running after this process has gone. */
  outlive: z.boolean().optional(),
});
export type LaunchRequest = z.infer<typeof launchRequest>;

const keeperReport = z.union([z.object({ browserId: z.string() }), z.object({ problem: z.string() })]);
export type KeeperReport = z.infer<typeof keeperReport>;

export type LaunchOptions = Pick<LaunchRequest, "kind" | "headless" | "privateTo" | "outlive"> & {
  executable: string | undefined;
};

export interface LaunchedBrowser {
  browserId: string;
  exited: Promise<void>;
  close(): Promise<void>;
}

export function hasDisplay(): boolean {
  return process.platform !== "linux" || Boolean(process.env["DISPLAY"] || process.env["WAYLAND_DISPLAY"]);
}

export async function launchBrowser({ port, state }: Venue, options: LaunchOptions): Promise<LaunchedBrowser> {
  const executable = await findBrowser(options.kind, options.executable);
  if (!options.headless && !hasDisplay()) {
    throw new Failure("no_browser", "there is no display to show a browser on; add --headless");
  }
  const request: LaunchRequest = { ...options, executable, port, statePath: state.root };
  const keeper = fork(join(__dirname, "keeper.js"), [JSON.stringify(request)], {
    detached: true,
    execArgv: [],
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
  });
  const exited = new Promise<void>((resolve) => keeper.once("exit", () => resolve()));
  const report = await new Promise<KeeperReport>((resolve, reject) => {
    keeper.once("message", (message) => resolve(keeperReport.parse(message))).once("error", reject);
    void exited.then(() => resolve({ problem: "the launcher quit unexpectedly" }));
  });
  if ("problem" in report) throw new Failure("no_browser", report.problem);
  const disconnect = (): void => (keeper.connected ? keeper.disconnect() : undefined);
  if (options.outlive) {
    disconnect();
    keeper.unref();
  }
  return {
    browserId: report.browserId,
    exited,
    close() {
      disconnect();
      return exited;
    },
  };
}

/** A browser that is started again when it is needed after it has quit. */
export class PrivateBrowser {
  private running: Promise<LaunchedBrowser> | undefined;

  constructor(
    private readonly venue: Venue,
    private readonly options: LaunchOptions,
  ) {}

  async id(): Promise<string> {
    if (!this.running) {
      this.running = launchBrowser(this.venue, this.options);
      const forget = (): void => (this.running = undefined);
      void this.running.then(({ exited }) => exited).then(forget, forget);
    }
    return (await this.running).browserId;
  }

  async close(): Promise<void> {
    await (await this.running?.catch(() => undefined))?.close();
  }
}
