import { Failure } from "../protocol/failure";
import type { StateFolder } from "../store/folder";
import { Replays } from "../store/replays";
import { htmlReplay } from "./html";
import { playwrightTest } from "./playwright";

/** A recording as a file, by default the latest one. */
export async function exportReplay(
  state: StateFolder,
  format: "html" | "test",
  recording?: string,
): Promise<{ name: string; text: string }> {
  const replays = new Replays(state);
  const steps = await replays.stepsOf(recording);
  if (!steps[0])
    throw new Failure(
      "not_found",
      "nothing is recorded; switch recording on for a group, in the sidebar or the browser's popup",
    );
  const stem = steps[0].place.group.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  return format === "html"
    ? { name: `${stem}.html`, text: await htmlReplay(steps, replays.shelf.path) }
    : { name: `${stem}.spec.ts`, text: playwrightTest(steps) };
}
