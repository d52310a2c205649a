import type { Address, Command } from "../protocol/commands";
import { Failure } from "../protocol/failure";
import type { Agent, BrowserEntry, Outcome, Reply } from "../protocol/frames";
import { refusalText } from "../protocol/handshake";
import { randomHex } from "../protocol/keys";
import { limits } from "../protocol/limits";
import { sleep } from "../protocol/timing";
import { quote } from "../protocol/wording";
import type { StateFolder } from "../store/folder";
import { type Access, Connection } from "./connection";
import { chooseBrowser, holderOf } from "./routing";

export interface CallOptions {
  deadline: number;
  signal: AbortSignal;
}

/** How long a browser may take to find a new host, or to restart its worker. */
export const REDIAL_MS = 1500;
const REGROUP_MS = 400;
const RETURN_MS = 5000;
/** How long a browser that was turned away still counts as trying. */
const REFUSAL_MS = 60_000;
/** The browser enforces the deadline and knows the cause, so its answer gets this much longer to arrive. */
const ANSWER_GRACE_MS = 500;

const NO_BROWSER =
  'no browser is connected. Ask the user to run "Tabwire: Launch Browser" in VS Code (or `tabwire launch chromium`) ' +
  'for one that needs no set-up, or "Tabwire: Install Browser Extension" (or `tabwire extension-path`) to use their own';

/** An agent's line to its browsers, the same in host and guest. A command is resent until answered, and runs once. */
export class BrokerClient {
  readonly state: StateFolder;
  private readonly connection: Connection;
  private readonly outcomes = new Map<string, Outcome | undefined>();
  /** Every browser seen, so that a call waits for its group's browser rather than going to another. */
  private readonly seen = new Map<string, BrowserEntry>();

  constructor(
    access: Access,
    readonly agent: Agent,
    /** Starts, if need be, the private browser that is the only one this agent uses, and gives its id. */
    private readonly privateBrowser?: () => Promise<string>,
  ) {
    this.state = access.venue.state;
    this.connection = new Connection(access, agent);
    this.connection.onChange = () => this.connection.browsers.forEach((browser) => this.seen.set(browser.id, browser));
    this.connection.onFrame = (frame) => {
      if (frame.type !== "result" || !this.outcomes.has(frame.id)) return;
      this.outcomes.set(frame.id, frame.outcome);
      this.connection.changes.notify();
    };
  }

  /** The browsers that this agent can use, once they have had time to connect. */
  async browsers({ deadline, signal }: CallOptions): Promise<BrowserEntry[]> {
    const { connection } = this;
    await connection.changes.until(() => connection.online || connection.problem, deadline - Date.now(), signal);
    if (!connection.online) throw this.brokerFailure();
    const privateId = await this.privateBrowser?.();
    const usable = (): BrowserEntry[] => connection.browsers.filter(({ id }) => !privateId || id === privateId);
    const patience = privateId ? deadline : Math.min(deadline, connection.hostStartedAt + REDIAL_MS);
    // A session that a new host has revived does not know which browsers are still on their way back.
    const regrouping = connection.hostStartedAt + REGROUP_MS - Date.now();
    if (this.agent.lasting && regrouping > 0) await sleep(regrouping);
    await connection.changes.until(() => usable().length > 0, patience - Date.now(), signal);
    return usable();
  }

  async call(command: Command, options: CallOptions): Promise<Reply> {
    const { browser, isGuess } = await this.route({ ...command.steps?.[0], ...command.params }, options);
    for (const step of command.steps ?? []) {
      const elsewhere =
        step.target === undefined
          ? holderOf(this.connection.browsers, this.agent.id, step)
          : (await this.route(step, options)).browser;
      if (elsewhere && elsewhere.id !== browser.id)
        throw new Failure("invalid_input", "a batch runs in one browser; split it. No step was run");
    }
    const reply = await this.callIn(browser, command, options);
    const choice = `That is in ${quote(browser.label)}, the browser that the user focused last; target on browser_open picks another.`;
    return isGuess ? { ...reply, text: `${reply.text}\n${choice}` } : reply;
  }

  /** For a command about all of the agent's groups, which may be in several browsers. */
  async callEverywhere(command: Command, options: CallOptions): Promise<Reply> {
    const holders = (await this.browsers(options)).filter(({ groups }) => groups.length > 0);
    const [only, another] = holders;
    if (!only) return this.callIn((await this.route({}, options)).browser, command, options);
    if (!another) return this.callIn(only, command, options);
    const replies = await Promise.all(holders.map((browser) => this.callIn(browser, command, options)));
    const parts = holders.map(({ label }, index) => `In ${quote(label)}:\n${replies[index]?.text}`);
    return { text: parts.join("\n"), data: replies.flatMap(({ data }) => data ?? []) };
  }

  whyNoBrowser(): string {
    const { refused } = this.connection;
    if (!refused || Date.now() - refused.at > REFUSAL_MS) return NO_BROWSER;
    return `a browser is trying to connect, and fails. Its popup says: ${refusalText[refused.reason]}`;
  }

  /** Leaves for good: the agent's groups are released and their tabs stay. */
  async leave(): Promise<void> {
    // A session that was revived only to be ended has yet to connect.
    if (this.agent.lasting)
      await this.browsers({ deadline: Date.now() + REDIAL_MS, signal: AbortSignal.timeout(RETURN_MS) }).catch(() => {});
    this.connection.send({ type: "release" });
    await this.disconnect();
  }

  disconnect(): Promise<void> {
    return this.connection.close();
  }

  private async callIn(browser: BrowserEntry, command: Command, options: CallOptions): Promise<Reply> {
    if (this.outcomes.size >= limits.pendingCalls) {
      throw new Failure("too_large", `${limits.pendingCalls} calls are already pending; wait for their replies`);
    }
    const id = randomHex(12);
    this.outcomes.set(id, undefined);
    try {
      const outcome = await this.deliver(id, browser.id, command, options);
      if ("error" in outcome) throw Failure.revive(outcome.error);
      return outcome.reply;
    } finally {
      this.outcomes.delete(id);
    }
  }

  private async route(address: Address, options: CallOptions): Promise<{ browser: BrowserEntry; isGuess: boolean }> {
    const holder = holderOf([...this.seen.values()], this.agent.id, address);
    if (holder) {
      const patience = Math.min(RETURN_MS, options.deadline - Date.now());
      const isBack = await this.connection.changes.until(() => this.linkOf(holder.id), patience, options.signal);
      if (!isBack && this.connection.online) this.seen.delete(holder.id);
    }
    const browsers = await this.browsers(options);
    const browser = chooseBrowser(browsers, this.agent.id, address);
    if (!browser) throw new Failure("no_browser", this.whyNoBrowser());
    return {
      browser,
      isGuess: browsers.length > 1 && address.target === undefined && !holderOf(browsers, this.agent.id, address),
    };
  }

  private async deliver(id: string, browserId: string, command: Command, options: CallOptions): Promise<Outcome> {
    const { connection } = this;
    const { deadline, signal } = options;
    const remaining = (): number => deadline + ANSWER_GRACE_MS - Date.now();
    let firstSentAt: number | undefined;
    try {
      while (remaining() > 0) {
        const link = await connection.changes.until(
          () => this.linkOf(browserId),
          Math.min(RETURN_MS, remaining()),
          signal,
        );
        if (!link) break;
        signal.throwIfAborted();
        const now = Date.now();
        connection.send({
          type: "command",
          id,
          browserId,
          method: command.method,
          params: command.params,
          debug: command.debug,
          deadline,
          firstSentAt,
        });
        firstSentAt ??= now;
        const host = connection.hostStartedAt;
        const isLost = (): boolean => this.linkOf(browserId) !== link || connection.hostStartedAt !== host;
        await connection.changes.until(() => this.outcomes.get(id) ?? isLost(), remaining(), signal);
        const outcome = this.outcomes.get(id);
        if (outcome) return outcome;
      }
    } finally {
      if (!this.outcomes.get(id) && firstSentAt !== undefined) this.cancel(id, browserId, deadline);
    }
    if (firstSentAt === undefined) throw new Failure("no_browser", this.whyNoBrowser());
    const unknown =
      "The call may or may not have run, and will not run after its deadline; look at the page before repeating it";
    if (this.linkOf(browserId)) {
      throw new Failure("timeout", `no answer came in time: the broker's host or the browser is frozen. ${unknown}`);
    }
    throw new Failure("outcome_unknown", `the ${connection.online ? "browser" : "broker"} went away. ${unknown}`);
  }

  /** Sent as soon as there is a link, which may be only after a change of host. */
  private cancel(id: string, browserId: string, deadline: number): void {
    const { connection } = this;
    const send = (): void => connection.send({ type: "cancel", id, browserId });
    if (this.linkOf(browserId)) send();
    else void connection.changes.until(() => this.linkOf(browserId), deadline - Date.now()).then(send);
  }

  private linkOf(browserId: string): string | undefined {
    return this.connection.browsers.find(({ id }) => id === browserId)?.link;
  }

  private brokerFailure(): Failure {
    const frozen = "the process that holds the broker's port does not answer; it may be frozen. Restart it";
    return new Failure("no_broker", this.connection.problem ?? frozen);
  }
}
