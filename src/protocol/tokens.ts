const VOWELS = new Set(Array.from("aeiouyAEIOUY", (letter) => letter.charCodeAt(0)));

function wideCost(code: number): number {
  if (code >= 0xd800 && code <= 0xdfff) return 1.6; // half of an emoji or a rare ideograph
  if (code >= 0x4e00 && code <= 0x9fff) return 1.25; // Chinese
  if (code >= 0x3000 && code <= 0x30ff) return 1; // kana and CJK punctuation
  if (code >= 0xac00 && code <= 0xd7af) return 1.1; // Hangul
  if (code >= 0x370 && code <= 0xe7f) return 0.7; // Greek, Cyrillic, Hebrew, Arabic, Indic scripts, Thai
  if (code < 0x370 || (code >= 0x1e00 && code <= 0x206f)) return 1; // accented Latin and punctuation
  return 2.5;
}

/**
 * Estimates o200k tokens on the high side. The real vocabulary is megabytes, too much to load into every page.
 * A word costs one token, more when it is long or hard to pronounce, as identifiers and hashes are.
 */
export function estimateTokens(text: string): number {
  let total = 0;
  let letters = 0;
  let consonants = 0;
  let digits = 0;
  let previous = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const upper = code >= 65 && code <= 90;
    if (upper || (code >= 97 && code <= 122)) {
      if (upper && previous >= 97) letters = 0;
      consonants = VOWELS.has(code) ? 0 : consonants + 1;
      if (++letters === 1) total += digits > 0 ? 1.5 : 1;
      else total += (letters > 5 ? 0.25 : 0) + (upper ? 0.4 : 0) + (consonants > 2 ? 0.7 : 0);
      digits = 0;
    } else {
      letters = consonants = 0;
      if (code >= 48 && code <= 57) {
        if (digits++ % 3 === 0) total += previous === 32 ? 2 : 1;
      } else {
        digits = 0;
        if (code > 127) total += wideCost(code);
        else if (code === 32) total += previous === 32 ? 0.3 : 0;
        else total += code === 10 ? 1 : 0.8;
      }
    }
    previous = code;
  }
  return total;
}

/** The longest start of `text` within `budget`, ending at a line or word break where one is near. */
export function fitTokens(text: string, budget: number): string {
  let end = Math.min(text.length, Math.ceil(budget * 8));
  for (let cost; (cost = estimateTokens(text.slice(0, end))) > budget && end > 1;) {
    end = Math.max(1, Math.floor(end * Math.min(0.97, budget / cost)));
  }
  if (end === text.length) return text;
  const breaks = ["\n", " "].map((mark) => text.lastIndexOf(mark, end - 1) + 1);
  const near = breaks.find((index) => index > end * 0.8);
  const splitsPair = end > 1 && /[\ud800-\udbff]/.test(text.charAt(end - 1));
  return text.slice(0, near ?? (splitsPair ? end - 1 : end));
}
