import { type ChildProcess, spawn } from "node:child_process";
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

const START_MS = 30_000;
const QUIT_MS = 5000;

/** A browser's process, whichever browser it is. */
export class BrowserProcess {
  readonly child: ChildProcess;
  readonly exited: Promise<void>;
  /** The end of its standard error. */
  output = "";
  /** Asks it to quit in a way that saves its profile. */
  askToQuit = (): void => void this.child.kill();

  constructor(
    private readonly options: BrowserOptions,
    flags: string[],
  ) {
    const env = {
      ...process.env,
      ELECTRON_RUN_AS_NODE: undefined,
      ...(options.scratch && { TMPDIR: options.scratch }),
    };
    this.child = spawn(options.executable, flags, { env, stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"] });
    this.child.stderr?.on("data", (chunk: Buffer) => (this.output = (this.output + chunk.toString()).slice(-600)));
    this.exited = new Promise((resolve) => this.child.once("exit", () => resolve()).once("error", () => resolve()));
  }

  /** Waits for the extension to be installed. `installing` gives the browser's complaint, if it has one. */
  async awaitInstall(installing: Promise<string | undefined>): Promise<this> {
    const problems = [
      installing.then((complaint) =>
        complaint === undefined ? "" : `it could not load the extension (${complaint}). Update it`,
      ),
      this.exited.then(() => `it quit at once. ${this.output.trim() || "Is its profile already open?"}`),
    ];
    const problem = (await within(START_MS, Promise.race(problems))) ?? "it did not answer";
    if (problem === "") return this;
    await this.close();
    throw new Error(`${this.options.executable} did not start: ${problem}`);
  }

  async close(): Promise<void> {
    this.askToQuit();
    await within(QUIT_MS, this.exited);
    this.child.kill("SIGKILL");
    await this.exited;
  }
}
