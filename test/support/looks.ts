import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Frame, Page } from "playwright-core";

const AXE = readFileSync(require.resolve("axe-core/axe.min.js"), "utf8");

/** With `SHOTS=folder`, saves a picture there for a person to look at. */
export async function picture(name: string, page: Page): Promise<void> {
  if (process.env["SHOTS"]) await page.screenshot({ path: `${process.env["SHOTS"]}/${name}.png` });
}

/** The same of a whole virtual display, which takes ImageMagick. */
export function pictureDisplay(name: string, env: Record<string, string>): void {
  if (process.env["SHOTS"]) execFileSync("import", ["-window", "root", `${process.env["SHOTS"]}/${name}.png`], { env });
}

/** Fails on whatever axe-core rates serious. */
export async function review(name: string, view: Page | Frame): Promise<void> {
  await picture(name, "page" in view ? view.page() : view);
  await view.evaluate(AXE);
  const { violations }: any = await view.evaluate("axe.run()");
  const serious = violations.filter(({ impact }: any) => impact === "serious" || impact === "critical");
  const found = serious.flatMap(({ id, nodes }: any) =>
    nodes.map((node: any) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  assert.deepEqual(found, [], `${name}: ${found.join("\n")}`);
}
