import type { Address } from "../protocol/commands";
import { Failure } from "../protocol/failure";
import type { BrowserEntry, GroupSummary } from "../protocol/frames";
import { quote } from "../protocol/wording";

function byTarget(browsers: BrowserEntry[], target: string): BrowserEntry {
  const wanted = target.toLowerCase();
  const exact = browsers.filter(({ id, label }) => id === wanted || label.toLowerCase() === wanted);
  const loose = browsers.filter(({ label, product }) => `${label} ${product}`.toLowerCase().includes(wanted));
  const [match, another] = exact.length > 0 ? exact : loose;
  if (match && !another) return match;
  const choices = browsers.map(({ id, label }) => `${quote(label)} (${id})`).join(", ");
  throw match
    ? new Failure("ambiguous", `several browsers match ${quote(target)}; pass one id: ${choices}`)
    : new Failure("no_browser", `no connected browser matches ${quote(target)}; choose from ${choices}`);
}

/** The browser that holds the group or tab which an address means, the agent's own first. */
export function holderOf(browsers: BrowserEntry[], agentId: string, address: Address): BrowserEntry | undefined {
  const isMeant = ({ name, defaultOf, tabIds }: GroupSummary): boolean => {
    if (address.group !== undefined) return name.toLowerCase() === address.group.toLowerCase();
    return address.tabId === undefined ? defaultOf === agentId : tabIds.includes(address.tabId);
  };
  return (
    browsers.find(({ groups }) => groups.some((group) => isMeant(group) && group.owner?.id === agentId)) ??
    browsers.find(({ groups }) => groups.some(isMeant))
  );
}

/** The named browser, else the one with the group, else the one that the user focused last. */
export function chooseBrowser(browsers: BrowserEntry[], agentId: string, address: Address): BrowserEntry | undefined {
  const holder = holderOf(browsers, agentId, address);
  if (address.target === undefined || browsers.length === 0) {
    return holder ?? browsers.toSorted((a, b) => b.focusedAt - a.focusedAt)[0];
  }
  const named = byTarget(browsers, address.target);
  if (!holder || holder === named) return named;
  throw new Failure(
    "invalid_input",
    `that group is in ${quote(holder.label)}; pass a new group name to open a tab in ${quote(named.label)}`,
  );
}
