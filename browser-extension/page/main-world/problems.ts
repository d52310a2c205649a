import type { Problem } from "../../shared/main-world";

const MOST = 50;

/** What has gone wrong during the current action. */
export const problems: Problem[] = [];

export function addProblem(text: string, stack = ""): void {
  if (problems.length < MOST) problems.push({ text: text.slice(0, 2000), stack });
}
