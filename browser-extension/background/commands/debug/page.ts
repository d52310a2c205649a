import browser from "webextension-polyfill";
import type { Params } from "../../../../src/protocol/commands";
import { Failure } from "../../../../src/protocol/failure";
import type { Reply } from "../../../../src/protocol/frames";
import { count, duration, joinLines, pageContent } from "../../../../src/protocol/wording";
import { AUDIT_FILE, type Vital } from "../../../shared/audit";
import type { Task } from "../../task";
import { changeSurroundings } from "../action";
import { find, hasTarget } from "../find";
import { howManyFit } from "../listing";

function localeOf(typed: string): string | undefined {
  try {
    return Intl.getCanonicalLocales(typed.replaceAll("_", "-"))[0];
  } catch {
    throw new Failure("invalid_input", "a locale looks like de-DE");
  }
}

export function emulate(task: Task, { group: _, tabId: __, ...change }: Params<"emulate">): Promise<string> {
  if ((change.latitude === undefined) !== (change.longitude === undefined))
    throw new Failure("invalid_input", "give both latitude and longitude");
  const { tab } = task;
  const driver = task.debugger("emulate these");
  const apply = async (): Promise<string> => {
    const locale = change.locale && localeOf(change.locale);
    const emulation =
      Object.keys(change).length === 0 ? undefined : { ...tab.emulation, ...change, ...(locale && { locale }) };
    await task.guard(driver.emulate(emulation ?? {}));
    tab.emulation = emulation;
    const parts = Object.entries(emulation ?? {}).map((entry) => entry.join(" "));
    const advice = (locale ?? change.latitude) === undefined ? "" : "; a page may read that only when it loads";
    return emulation ? `emulating ${parts.join(", ")}${advice}` : "emulating nothing";
  };
  return changeSurroundings(task, apply);
}

function describeVital({ name, value, rating }: Vital): string {
  return `${name} ${name === "CLS" ? value.toFixed(2) : duration(value)} (${rating})`;
}

export async function audit(task: Task, params: Params<"audit">): Promise<Reply> {
  const scopes = hasTarget(params)
    ? [await find(task, params)]
    : (await task.frames()).filter((frame) => task.mayUse(frame)).map((frame) => ({ frame, locator: undefined }));
  const reports = [];
  for (const { frame, locator } of scopes) {
    await task.guard(
      browser.scripting.executeScript({ target: { tabId: task.tab.id, frameIds: [frame.id] }, files: [AUDIT_FILE] }),
    );
    reports.push(await task.ask(frame, "audit", locator));
  }
  const gravity = (finding: string): number =>
    ["critical", "serious", "moderate", "minor"].findIndex((impact) => finding.startsWith(impact));
  const findings = reports
    .flatMap((report) => report.findings.map((lines) => lines.join("\n")))
    .toSorted((a, b) => gravity(a) - gravity(b));
  const shown = findings.slice(0, howManyFit(findings, params.maxTokens));
  const vitals = hasTarget(params) ? [] : (reports[0]?.vitals ?? []);
  return {
    data: { findings, vitals },
    text: joinLines(
      `axe-core has ${count(findings.length, "finding")}`,
      shown.length > 0 && pageContent(shown),
      findings.length > shown.length &&
        `${findings.length - shown.length} are left out; raise maxTokens, or narrow it with ref.`,
      vitals.length > 0 && `web vitals of this load: ${vitals.map(describeVital).join(", ")}`,
    ),
  };
}
