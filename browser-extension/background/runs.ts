import type { Agent, Outcome } from "../../src/protocol/frames";

/** Results wait this long for a resend, within a total size that a few screenshots cannot blow up. */
const KEEP_MS = 15_000;
const KEEP_CHARACTERS = 32_000_000;
/** A result sent this shortly before the socket closed may not have got through. */
const IN_FLIGHT_MS = 100;
const MOST_ORPHANS = 30;

export interface Run {
  agent: Agent;
  method: string;
  receivedAt: number;
  outcome: Promise<Outcome>;
  cancel(reason?: Error): void;
}

function sizeOf(outcome: Outcome): number {
  if ("error" in outcome) return outcome.error.message.length;
  return (outcome.reply.images ?? []).reduce((sum, { base64 }) => sum + base64.length, outcome.reply.text.length);
}

/** The commands that are running or have just run, so that one that is sent again does not run again. */
export class Runs {
  private readonly runs = new Map<string, Run>();
  private readonly ended = new Map<string, { size: number; at: number }>();
  private size = 0;
  /** Commands whose caller died with the host. Their agent lives on, and has yet to hear how they ended. */
  private readonly orphans = new Map<string, Run>();
  private forgottenBefore = Date.now();

  /** A run that its agent asks about again is no orphan. */
  reclaim(agentId: string, id: string): Run | undefined {
    this.orphans.delete(`${agentId} ${id}`);
    return this.runs.get(`${agentId} ${id}`);
  }

  /** Whether a command first sent at this time could have run without being remembered. */
  mayHaveForgotten(firstSentAt: number): boolean {
    return firstSentAt < this.forgottenBefore;
  }

  add(id: string, run: Run): void {
    const key = `${run.agent.id} ${id}`;
    this.runs.set(key, run);
    void run.outcome.then((outcome) => {
      this.prune();
      this.ended.set(key, { size: sizeOf(outcome), at: Date.now() });
      this.size += sizeOf(outcome);
    });
  }

  cancelAll(reason: Error): void {
    for (const run of this.runs.values()) run.cancel(reason);
  }

  noteHostLost(): void {
    const latest = new Map([...this.runs.values()].map(({ agent, receivedAt }) => [agent.id, receivedAt]));
    for (const [key, run] of this.runs) {
      const endedAt = this.ended.get(key)?.at ?? Infinity;
      // An agent that has called again since has had that result.
      const isUnanswered = endedAt > Math.max(Date.now() - IN_FLIGHT_MS, latest.get(run.agent.id) ?? 0);
      if (run.agent.lasting && isUnanswered) this.orphans.set(key, run);
    }
    for (const oldest of this.orphans.keys()) if (this.orphans.size > MOST_ORPHANS) this.orphans.delete(oldest);
  }

  /** One that is still running stays, for a later reply to tell its end. */
  takeOrphans(agentId: string, before: number): Run[] {
    const own = [...this.orphans].filter(([, { agent, receivedAt }]) => agent.id === agentId && receivedAt < before);
    for (const [key] of own) if (this.ended.has(key) || !this.runs.has(key)) this.orphans.delete(key);
    return own.map(([, run]) => run);
  }

  private prune(): void {
    for (const [key, { size, at }] of this.ended) {
      if (at + KEEP_MS > Date.now() && this.size <= KEEP_CHARACTERS) return;
      this.forgottenBefore = Math.max(this.forgottenBefore, (this.runs.get(key)?.receivedAt ?? 0) + 1);
      this.size -= size;
      this.ended.delete(key);
      this.runs.delete(key);
    }
  }
}
