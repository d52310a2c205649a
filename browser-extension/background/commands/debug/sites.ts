import browser from "webextension-polyfill";
import type { Address, Params } from "../../../../src/protocol/commands";
import { Failure, messageOf } from "../../../../src/protocol/failure";
import type { Reply } from "../../../../src/protocol/frames";
import { MASK } from "../../../../src/protocol/secrets";
import { isLoopback, openableUrl } from "../../../../src/protocol/urls";
import { count, joinLines, quote } from "../../../../src/protocol/wording";
import type { Call } from "../../call";
import { consent, siteOf } from "../../consent";
import { setSiteRule, siteSetting } from "../../content-settings";
import { IS_FIREFOX } from "../../environment";
import { groups } from "../../groups";
import type { Group } from "../../ownership";
import { boundedContent } from "../listing";

async function allowedSite(
  params: Address & { url?: string | undefined },
  call: Call,
): Promise<{ url: URL; group: Group }> {
  const address = openableUrl(params.url ?? (await browser.tabs.get(call.tabAt(params).id)).url ?? "");
  if (!address.startsWith("http")) throw new Failure("invalid_input", "the tab is blank; pass url");
  const group = call.findGroup(params) ?? groups.ownership.create(call.agent, params.group, Date.now());
  await call.checkSite(group, address);
  return { url: new URL(address), group };
}

function describeCookie({
  name,
  value,
  domain,
  path,
  httpOnly,
  secure,
  sameSite,
  expirationDate,
}: browser.Cookies.Cookie): string {
  const expiry = expirationDate ? `expires ${new Date(expirationDate * 1000).toISOString().slice(0, 16)}` : "session";
  const flags = [httpOnly && "HttpOnly", secure && "Secure", sameSite !== "unspecified" && `SameSite=${sameSite}`];
  return [`${name}=${value}`, domain + path, ...flags, expiry].filter(Boolean).join("; ");
}

export async function cookies(params: Params<"cookies">, call: Call): Promise<Reply> {
  const { name, value, includeValues = false, op = value === undefined ? "list" : "set" } = params;
  const { url } = await allowedSite(params, call);
  const isSent = ({ domain, hostOnly }: browser.Cookies.Cookie): boolean =>
    hostOnly ? url.hostname === domain : `.${url.hostname}`.endsWith(domain);
  const found = (await browser.cookies.getAll({ domain: siteOf(url.href), name })).filter(isSent);
  if (op === "set") {
    if (name === undefined || value === undefined)
      throw new Failure("invalid_input", "give the cookie's name and value");
    // A cookie that is there keeps everything but its value.
    const {
      path = "/",
      secure = url.protocol === "https:",
      httpOnly,
      sameSite,
      expirationDate,
      hostOnly,
      domain,
    } = found[0] ?? {};
    const kept = { path, secure, httpOnly, sameSite, expirationDate, domain: hostOnly ? undefined : domain };
    await browser.cookies.set({ url: url.origin, name, value, ...kept }).catch((error: unknown) => {
      throw new Failure("invalid_input", `the browser refused that cookie: ${messageOf(error)}`);
    });
    return { text: `set the cookie ${quote(name)} for ${url.host}` };
  }
  if (op === "delete") {
    if (name === undefined) throw new Failure("invalid_input", "give the name of the cookie to delete");
    for (const { secure, path } of found)
      await browser.cookies.remove({ name, url: `${secure ? "https" : "http"}://${url.host}${path}` });
    return { text: `deleted ${count(found.length, "cookie")} named ${quote(name)} for ${url.host}` };
  }
  const data = found.map((cookie) => ({ ...cookie, value: includeValues ? cookie.value : MASK }));
  call.revealsSecrets = includeValues && call.method === "cookies";
  return {
    data,
    text: joinLines(
      `${count(data.length, "cookie")}${name ? ` named ${quote(name)}` : ""} for ${url.host}`,
      data.length > 0 && boundedContent(data.map(describeCookie).join("\n")),
    ),
  };
}

export async function contentSettings(params: Params<"content_settings">, call: Call): Promise<Reply> {
  const { type, setting } = params;
  if (IS_FIREFOX)
    throw new Failure("unsupported", "Firefox gives extensions no site settings; use a Chromium tab, or ask the user");
  if (!(await chrome.permissions.contains({ permissions: ["contentSettings"] })))
    throw new Failure(
      "toolset_off",
      "the user has not let agents change site settings in this browser; they can, in the Tabwire dashboard",
    );
  const { url, group } = await allowedSite(params, call);
  if (setting === "allow" && /location|camera|microphone/.test(type) && consent.applies && !isLoopback(url.hostname))
    throw new Failure("no_consent", `only the user may give ${url.host} their ${type}; ask them to`);
  if (setting) await setSiteRule(group.name, type, url, setting);
  const data = await siteSetting(type, url);
  const advice = setting && setting !== "default" ? ", until the group is released; reload for it to take effect" : "";
  return { data, text: `${type} on ${url.origin}: ${data}${advice}` };
}
