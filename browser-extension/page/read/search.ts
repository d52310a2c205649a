import { Failure } from "../../../src/protocol/failure";
import { quote } from "../../../src/protocol/wording";
import type { Search } from "../../shared/page-api";
import { contains, queryAll } from "../dom";
import { matchesOf } from "../locate";
import { describe } from "./describe";
import { squash, unfolded } from "./lines";
import { openModal } from "./modal";
import { readPage } from "./page";
import { IMPROVISED, roleOf, ROLES } from "./roles";
import { surfacesOf } from "./visibility";

function withRole(role: string | undefined): Element[] {
  if (role === undefined || IMPROVISED.has(role)) {
    const mentions = [...unfolded(readPage(undefined, true))].flatMap((line) => line.mentions);
    return [...new Set(mentions.filter((mention) => !role || mention.role === role).map(({ element }) => element))];
  }
  if (!ROLES.has(role)) {
    const known = [...new Set([...ROLES, ...IMPROVISED])].toSorted().join(", ");
    throw new Failure("invalid_input", `snapshots have no role ${quote(role)}. Use a selector, or one of ${known}`);
  }
  const modal = openModal();
  return queryAll("*").filter(
    (element) => roleOf(element) === role && surfacesOf(element).length > 0 && (!modal || contains(modal, element)),
  );
}

/** By role or name only what can be seen is found, and a name that matches in full wins over those that hold it. */
export function search({ selector, role, name }: Search): Element[] {
  const selected = selector === undefined ? undefined : matchesOf(selector);
  if (role === undefined && name === undefined) return selected ?? [];
  const allowed = selected && new Set(selected);
  const candidates = withRole(role?.toLowerCase()).filter((element) => allowed?.has(element) ?? true);
  if (name === undefined) return candidates;
  const wanted = squash(name).toLowerCase();
  const names = candidates.map((element) => describe(element).name.toLowerCase());
  const isExact = names.includes(wanted);
  return candidates.filter((_, index) => (isExact ? names[index] === wanted : names[index]?.includes(wanted)));
}
