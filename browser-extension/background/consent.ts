import { getDomain } from "tldts";
import browser from "webextension-polyfill";
import * as z from "zod";
import { Failure } from "../../src/protocol/failure";
import type { Question, SiteChoice } from "../../src/protocol/frames";
import { randomHex } from "../../src/protocol/keys";
import { Changes } from "../../src/protocol/timing";
import { BLANK, isBlank, isLoopback } from "../../src/protocol/urls";
import { clip } from "../../src/protocol/wording";
import type { Group } from "./ownership";
import { settings } from "./settings";

/** Under the time after which a call gives up by default. The question stays open after it. */
export const ASK_MS = 20_000;
const MOST_QUESTIONS = 10;

const stored = z.object({
  version: z.literal(1),
  allowAll: z.boolean(),
  choices: z.array(z.tuple([z.string(), z.enum(["always", "never"])])),
  editorOrigins: z.array(z.string()),
});

/** Nothing for a blank page, which shows no site. */
function webUrlOf(address: string): URL | undefined {
  if (isBlank(address)) return undefined;
  const text = address.replace(/^blob:(?=http)/, "");
  if (/^https?:/.test(text)) return new URL(text);
  throw new Failure(
    "forbidden_url",
    "the tab is on a page that is not http or https, which agents may not use; browser_navigate elsewhere",
  );
}

/** The registrable domain, counting each site under a host such as github.io as its own. */
export function siteOf(address: string): string {
  const { hostname } = new URL(address.replace(/^blob:/, ""));
  return getDomain(hostname, { allowPrivateDomains: true }) ?? hostname;
}

/** All that an agent is told of a page that it may not use. */
export function offLimits(address: string): string {
  return /^https?:/.test(address)
    ? `a page on ${siteOf(address)}, which is not allowed so far`
    : "a page that agents may not use";
}

function isSameServer(a: URL, b: URL): boolean {
  const isSameHost = a.hostname.replace(/\.$/, "") === b.hostname || (isLoopback(a.hostname) && isLoopback(b.hostname));
  return isSameHost && a.port === b.port;
}

/** Which sites agents may use in this profile, and the questions that wait for the user. */
class Consent {
  allowAll = false;
  choices = new Map<string, "always" | "never">();
  private questions: (Question & { group: Group })[] = [];
  onChange = (): void => {};
  private editorOrigins: string[] = [];
  private readonly changes = new Changes();

  async load(): Promise<void> {
    const record = stored.safeParse((await browser.storage.local.get("consent"))["consent"]).data;
    if (record)
      Object.assign(this, {
        allowAll: record.allowAll,
        choices: new Map(record.choices),
        editorOrigins: record.editorOrigins,
      });
  }

  /** The questions as the user is shown them. */
  get openQuestions(): Question[] {
    return this.questions.map(({ id, site, agent }) => ({ id, site, agent }));
  }

  get applies(): boolean {
    return settings.pairing?.temporary !== true;
  }

  allows(group: Group, address: string): boolean {
    try {
      return this.undecidedSite(group, address) === undefined;
    } catch {
      return false;
    }
  }

  /** Resolves if the group's agent may be on this page, asking the user if they have not said. */
  async require(group: Group, address: string, ms: number, signal?: AbortSignal): Promise<void> {
    const site = this.undecidedSite(group, address);
    if (site === undefined) return;
    const isOpen = (): boolean => this.questions.some((question) => question.site === site && question.group === group);
    if (!isOpen()) {
      this.questions = [
        ...this.questions,
        { id: randomHex(8), site, agent: group.owner?.label ?? "An agent", group },
      ].slice(-MOST_QUESTIONS);
      this.onChange();
    }
    await this.changes.until(() => !isOpen(), Math.min(ms, ASK_MS), signal);
    if (this.undecidedSite(group, address) === undefined) return;
    const how =
      "Ask them to answer in the Tabwire popup in their browser, or in the VS Code notification, then try again";
    throw new Failure("no_consent", `the user has not yet allowed ${site}. ${how}`);
  }

  async answer(questionId: string, choice: SiteChoice): Promise<void> {
    const question = this.questions.find(({ id }) => id === questionId);
    if (!question) return;
    const { site, group } = question;
    if (choice === "once") group.grants.push(site);
    else this.choices.set(site, choice);
    this.questions = this.questions.filter((other) => other !== question && (choice === "once" || other.site !== site));
    await this.save();
  }

  async grantShared(group: Group, address: string): Promise<void> {
    if (/^https?:/.test(address)) group.grants.push(siteOf(address));
    await this.save();
  }

  async forget(site: string, groups: Group[]): Promise<void> {
    this.choices.delete(site);
    for (const group of groups) group.grants = group.grants.filter((granted) => granted !== site);
    await this.save();
  }

  async setAllowAll(allowAll: boolean): Promise<void> {
    this.allowAll = allowAll;
    if (allowAll) this.questions = [];
    await this.save();
  }

  /** "This time", and what was being asked, end with the group's owner. */
  noteReleased(group: Group): void {
    group.grants = [];
    this.questions = this.questions.filter((question) => question.group !== group);
    this.changes.notify();
  }

  async reserve(editorOrigins: string[]): Promise<void> {
    if (editorOrigins.join() === this.editorOrigins.join()) return;
    this.editorOrigins = editorOrigins;
    await this.save();
  }

  /** The site to ask about, or nothing if the page is allowed. Throws if it is refused. */
  private undecidedSite(group: Group, address: string): string | undefined {
    const url = webUrlOf(address);
    if (!url) return undefined;
    if (
      [`http://127.0.0.1:${settings.pairing?.port}`, ...this.editorOrigins].some((origin) =>
        isSameServer(url, new URL(origin)),
      )
    ) {
      throw new Failure(
        "forbidden_url",
        "that is Tabwire's or the editor's own address, which agents may not open; use your app's",
      );
    }
    if (!this.applies || isLoopback(url.hostname)) return undefined;
    const site = siteOf(address);
    const choice = this.choices.get(site);
    if (group.grants.includes(site) || choice === "always" || (this.allowAll && !choice)) return undefined;
    if (choice !== "never") return site;
    throw new Failure(
      "no_consent",
      `the user has chosen never to allow ${site}. They can change that under Sites in the Tabwire popup`,
    );
  }

  private async save(): Promise<void> {
    const { allowAll, editorOrigins } = this;
    this.changes.notify();
    this.onChange();
    await browser.storage.local.set({ consent: { version: 1, allowAll, editorOrigins, choices: [...this.choices] } });
  }
}

export const consent = new Consent();

export function shownUrl(group: Group, address: string): string {
  return consent.allows(group, address) ? clip(address || BLANK, 200) : offLimits(address);
}
