import { REVEALING } from "../shared/main-world";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(?:number|csc|exp)/i;
const SECRET_NAME =
  /pass(?:word|wd|code|phrase)|(?:^|[^a-z])(?:pwd|pin|otp|totp|cvv|cvc|csc|2fa|mfa)(?:$|[^a-z])|card[-_ ]?(?:number|num|no\b)|cc[-_ ]?num|(?:one[-_ ]?time|verification|security)[-_ ]?code/i;

/** Remembered, so that "show password" does not reveal one. */
const known = new WeakSet<Element>();
const values = new Set<string>();

function notePasswordFields(event?: Event): void {
  const near = event?.composedPath().filter((node) => node instanceof ShadowRoot) ?? [];
  for (const fields of [document.getElementsByTagName("input"), ...near.map((root) => root.querySelectorAll("input"))])
    for (const field of fields) if (field.type === "password") known.add(field);
}

/** Looks before the page hears of anything that could reveal a field. Observing every change would cost it 3%. */
export function watchPasswordFields(): void {
  notePasswordFields();
  for (const type of [REVEALING, "pointerover", "pointerdown", "click", "focusin", "keydown", "input"])
    addEventListener(type, notePasswordFields, { capture: true, passive: true });
}

function isCardNumber(value: string): boolean {
  const digits = value.replace(/[ -]/g, "");
  if (!/^[2-6]\d{14,15}$/.test(digits)) return false;
  const luhn = Array.from(digits, Number)
    .toReversed()
    .map((digit, index) => (index % 2 ? 2 * digit - (digit > 4 ? 9 : 0) : digit));
  return luhn.reduce((sum, each) => sum + each) % 10 === 0;
}

/** Cookies long enough to be credentials. A page's scripts can echo only those that they can read. */
export function noteCookies(): void {
  const cookies = self.origin === "null" ? [] : document.cookie.split("; ");
  for (const value of cookies.map((cookie) => cookie.slice(cookie.indexOf("=") + 1))) {
    if (value.length >= 16 && /\d/.test(value) && !value.includes("/")) values.add(value);
  }
}

function looksSecret(field: HTMLInputElement): boolean {
  if (field.type === "password") return true;
  if (!["text", "tel", "number", "search"].includes(field.type)) return false;
  const names = [
    field.name,
    field.id,
    field.placeholder,
    field.ariaLabel,
    field.labels?.[0]?.textContent?.slice(0, 40),
  ].join(" ");
  return (
    SECRET_AUTOCOMPLETE.test(field.getAttribute("autocomplete") ?? "") ||
    SECRET_NAME.test(names) ||
    isCardNumber(field.value) ||
    /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security"))
  );
}

export function markSecret(element: Element): void {
  known.add(element);
}

export function isSecret(element: Element): boolean {
  if (!(element instanceof HTMLInputElement) || !(known.has(element) || looksSecret(element))) return false;
  known.add(element);
  if (element.value) values.add(element.value);
  return true;
}

/** The secret values met since the last call, which the background then hides wherever the page echoes them. */
export function takeSecretValues(): string[] {
  document.querySelectorAll("input[type=password]").forEach(isSecret);
  const taken = [...values];
  values.clear();
  return taken;
}
