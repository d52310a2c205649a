import { Failure } from "../../../src/protocol/failure";
import { count } from "../../../src/protocol/wording";
import type { Vital } from "../../shared/audit";
import type { Locator } from "../../shared/page-api";
import { locate } from "../locate";
import { nameInFull } from "../refs";
import { nextFrame } from "../time";

const SHOWN_NODES = 5;

export async function audit(locator: Locator | undefined): Promise<{ findings: string[][]; vitals: Vital[] }> {
  const auditor = globalThis.tabwireAuditor;
  if (!auditor) throw new Failure("stale_ref", "the page navigated away meanwhile; audit it again");
  const violations = await auditor.violations(locator ? locate(locator) : document);
  const findings = violations.map(({ id, impact, help, nodes }) => [
    `${impact}: ${help} (${id}, ${count(nodes.length, "element")})`,
    ...nodes
      .slice(0, SHOWN_NODES)
      .flatMap(({ element, detail }) => (element ? `${nameInFull(element)} ${detail}`.trim() : [])),
  ]);
  // The first paint is reported a frame or two after it is asked for.
  for (let frames = 0; frames < 3; frames++) await nextFrame();
  return { findings, vitals: auditor.vitals() };
}
