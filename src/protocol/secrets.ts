export const MASK = "(hidden)";

const SECRET_NAME =
  /(?:^|[^a-z])(?:pass(?:word|wd|code|phrase)?|pwd?|secret|token|auth(?:orization)?|jwt|otp|(?:api|access|private)[-_]?key|key|sig(?:nature)?|session(?:[-_]?id)?|sid|credentials?|code|cvv|cvc)$|password|secret|token|[cx]srf/i;

/** Short values under these names are far more often a country code or a sort key than a secret. */
const AMBIGUOUS_NAME = /(?:^|[^a-z])(?:code|key|auth)$/i;

/** Hides authorization values, and the password and token-like parameters of every URL in a text. */
export function maskUrls(text: string): string {
  return text
    .replace(/\b(Bearer|Basic) (?=\S*\d)[\w.~+/=-]{12,}/g, `$1 ${MASK}`)
    .replace(/(:\/\/[^\s/:@]{0,200}:)[^\s/@]{1,500}@/g, `$1${MASK}@`)
    .replace(/([?&#;])([\w.[\]%-]{1,60})=([^\s&#"'<>()]+)/g, (whole, lead: string, name: string, value: string) => {
      const isSecret =
        SECRET_NAME.test(name) && (!AMBIGUOUS_NAME.test(name) || (value.length >= 6 && /\d/.test(value)));
      return isSecret || /^eyJ[\w-]+\.[\w-]+\./.test(value) ? `${lead}${name}=${MASK}` : whole;
    });
}

/** Hides a known secret wherever a page echoes it. A plain word is left, or "password" would blank half a page. */
export function maskValues(text: string, secrets: Iterable<string>): string {
  let masked = text;
  for (const secret of secrets) {
    if (secret.length < 6 || /^[A-Za-z][a-z]{0,10}$/.test(secret)) continue;
    const inForm = new URLSearchParams({ s: secret }).toString().slice(2);
    for (const spelling of new Set([
      secret,
      JSON.stringify(secret).slice(1, -1),
      inForm,
      inForm.replaceAll("+", "%20"),
    ])) {
      masked = masked.replaceAll(spelling, MASK);
    }
  }
  return masked;
}

const KEY = /(?:%[\dA-F]{2}|(?<![\w%-]|<\/))([\w-]{1,60})(\\{0,3}["']?\s{0,3}(?:[:=]|%3D|>(?=[^<]))\s{0,3})/g;
const VALUE =
  /"(?:[^"\\]|\\.)*(?:"|$)|(\\{1,3}")[^"]*"|'[^'\n]*'|\[(?:[^[\]]|\[[^[\]]*\]){0,5000}\]|\{(?:[^{}]|\{[^{}]{0,500}\}){0,5000}\}|(?:(?!%26)[^\s,;&"'<>()[\]{}\\])+/y;

function isSecretField(name: string, value: string): boolean {
  const spaced = name.replace(/(?<=[a-z])(?=[A-Z])/g, "_");
  if (/^(?:null|undefined|true|false|""|\[\]|\{\}|\d{1,2}|Bearer|Basic)$/.test(value) || value.includes(MASK))
    return false;
  if (AMBIGUOUS_NAME.test(spaced) && !/(?:api|access|private)[-_]?key/i.test(name))
    return /^[^[{]{16}/.test(value) && /\d/.test(value) && /[a-z]/.test(value);
  // As in "Unexpected token: name", a bare word is a secret only under the plainest of names.
  if (/^[a-z]{1,11}\.?$/i.test(value) && !/pass(?:word|wd|phrase)$/i.test(name)) return false;
  return SECRET_NAME.test(spaced) || /cookies?$|card_?number|^pin$/i.test(name);
}

/** Hides the value after each secret name: in JSON however deeply escaped, a printed object, a log line, a form or XML. */
export function maskFields(text: string): string {
  let [masked, done] = ["", 0];
  for (const { 0: key, 1: name = "", index } of text.matchAll(KEY)) {
    const start = index + key.length;
    if (index < done || !isSecretField(name, "a1".repeat(8))) continue;
    VALUE.lastIndex = start;
    const [value, escapedQuote] = VALUE.exec(text) ?? [];
    if (!value || !isSecretField(name, value)) continue;
    const quote = escapedQuote ?? (/^["'[{]/.test(value) ? '"' : "");
    masked += text.slice(done, start) + quote + MASK + quote;
    done = start + value.length;
  }
  const hide = (whole: string, lead: string, name: string, value: string): string =>
    isSecretField(name, value) ? lead + MASK : whole;
  return (masked + text.slice(done))
    .replace(/(\bname"?: ?"([\w-]{1,60})", ?"?value"?: ?")((?:[^"\\]|\\.){1,5000})/g, hide)
    .replace(/(; name="([^"\r\n]{1,60})"\r\n\r\n)([^\r]+)/g, hide)
    .replace(/(?<![\w-])eyJ[\w-]+\.[\w-]+\.[\w-]*/g, MASK);
}

export function maskHeader(name: string, value: string): string {
  if (name === "cookie") return value.replace(/(?<=^|;)([^=;]*=)?[^;]*/g, `$1${MASK}`);
  if (name === "set-cookie") return value.replace(/^([^=;\n]*=)?[^;\n]*/gm, `$1${MASK}`);
  return /auth(?!enticate|ority)|key|session/.test(name) || SECRET_NAME.test(name.replace(/-credentials$/, ""))
    ? MASK
    : maskUrls(value);
}

/** Masks every text in a value, which must survive JSON. */
export function maskAll<T>(value: T, secrets: Iterable<string>): T {
  const mask = (_: string, inner: unknown): unknown =>
    typeof inner === "string" ? maskUrls(maskValues(inner, secrets)) : inner;
  return value === undefined ? value : JSON.parse(JSON.stringify(value, mask));
}
