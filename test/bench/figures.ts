import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export function tokensOf(texts: string[]): number {
  return texts.reduce((sum, text) => sum + countTokens(text, { disallowedSpecial: new Set() }), 0);
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export function printTable(title: string, head: string[], rows: (string | number)[][]): void {
  const cell = (value: string | number) => (typeof value === "number" ? Math.round(value).toLocaleString("en") : value);
  const lines = [head, head.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`);
  console.log(`\n## ${title}\n\n${lines.join("\n")}`);
}

/** An agent thinks between calls. Without a pause, the page's first paint would be charged to the next call. */
export const THINK_MS = 200;
