import { limits } from "../../../src/protocol/limits";
import { disarm } from "../../../src/protocol/notation";
import { estimateTokens, fitTokens } from "../../../src/protocol/tokens";
import { joinLines, pageContent } from "../../../src/protocol/wording";

/** What the marking and a note about the rest take from a budget. */
export const WRAPPING_TOKENS = 55;

/** How many of the texts, from the first on, fit a reply. */
export function howManyFit(texts: string[], maxTokens: number = limits.defaultTokens): number {
  let left = maxTokens - WRAPPING_TOKENS;
  const over = texts.findIndex((text) => (left -= estimateTokens(text) + 1) < 0);
  return over < 0 ? texts.length : over;
}

/** Text that came from a page by another way than the engine's lines. */
export function rawContent(lines: string[]): string {
  return pageContent(lines.flatMap((line) => line.split(/\r\n?|[\n\u0085\u2028\u2029]/)).map(disarm));
}

export function boundedContent(text: string, maxTokens: number = limits.defaultTokens): string {
  const fitted = fitTokens(text, maxTokens - WRAPPING_TOKENS);
  return joinLines(
    rawContent([fitted]),
    fitted !== text &&
      `That is the first ${fitted.length} of ${text.length} characters; raise maxTokens, or ask for less.`,
  );
}
