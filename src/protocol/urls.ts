import { Failure } from "./failure";

export const BLANK = "about:blank";

export function isBlank(url: string | undefined): boolean {
  return url === "" || url?.split("#")[0] === BLANK;
}

export function isLoopback(hostname: string): boolean {
  return /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/.test(
    hostname,
  );
}

/** Hosts that rarely have a certificate: addresses, single names, and the suffixes reserved for local use. */
function isLocal(hostname: string): boolean {
  return isLoopback(hostname) || /^(?:[\d.]+|\[.*\]|[^.]+|.*\.(?:local|test|internal|lan))$/.test(hostname);
}

/** Turns a URL as people type it into one that may be opened, or refuses it. */
export function openableUrl(typed: string): string {
  const text = typed.trim().replace(/^<(.*)>$|^"(.*)"$|^'(.*)'$/, "$1$2$3");
  if (text.toLowerCase() === BLANK) return BLANK;
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(text);
  const absolute = hasScheme ? text : `http://${text.replace(/^\/\//, "")}`;
  const url = URL.parse(absolute);
  if (/^(?:\/(?!\/)|[.\\?#])/.test(text) || !url) {
    throw new Failure("invalid_input", "url needs a host, like localhost:3000/x or https://example.com");
  }
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new Failure(
      "forbidden_url",
      `${url.protocol} URLs cannot be opened, only http, https and ${BLANK}; serve a local file over http instead`,
    );
  }
  if (hasScheme || (isLocal(url.hostname) && url.port !== "443")) return url.href;
  return /^[^/?#]*:(?!443\b)\d+(?:[/?#]|$)/.test(text) ? url.href : new URL(absolute.replace("http", "https")).href;
}

/** Whether a URL holds a pattern, in which `*` stands for anything. */
export function matchesUrl(url: string, pattern: string): boolean {
  let from = 0;
  return pattern.split("*").every((part) => {
    const at = url.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}
