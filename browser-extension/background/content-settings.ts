import type { Params } from "../../src/protocol/commands";

type Kind = Params<"content_settings">["type"];

interface Rule {
  group: string;
  type: Kind;
  primaryPattern: string;
  setting: "allow" | "block";
}

const KEY = "siteRules";

let changing: Promise<unknown> = Promise.resolve();

/** An extension can only clear all of its rules of a type, so the list is stored, and the rest are set again. */
function change(edit: (rules: Rule[]) => Rule[]): Promise<unknown> {
  const apply = async (): Promise<void> => {
    const before =
      (await chrome.storage.local.get<Record<string, { rules: Rule[] } | undefined>>(KEY))[KEY]?.rules ?? [];
    const rules = edit(before);
    if (JSON.stringify(rules) === JSON.stringify(before)) return;
    await chrome.storage.local.set({ [KEY]: { version: 1, rules } });
    for (const type of new Set(before.map((rule) => rule.type))) await chrome.contentSettings[type].clear({});
    for (const { type, primaryPattern, setting } of rules)
      await chrome.contentSettings[type].set({ primaryPattern, setting });
  };
  return (changing = changing.then(apply, apply));
}

export function setSiteRule(
  group: string,
  type: Kind,
  url: URL,
  setting: Rule["setting"] | "default",
): Promise<unknown> {
  const primaryPattern = `${url.protocol}//${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}/*`;
  return change((rules) => [
    ...rules.filter((rule) => rule.type !== type || rule.primaryPattern !== primaryPattern),
    ...(setting === "default" ? [] : [{ group, type, primaryPattern, setting }]),
  ]);
}

export async function siteSetting(type: Kind, url: URL): Promise<string> {
  return (await chrome.contentSettings[type].get({ primaryUrl: url.href })).setting;
}

/** With no group, it undoes them all: the browser keeps such rules across restarts. */
export function undoSiteRules(group?: string): void {
  if ("contentSettings" in chrome)
    change((rules) => rules.filter((rule) => group !== undefined && rule.group !== group)).catch(console.warn);
}
