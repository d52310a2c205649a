import * as z from "zod";
import { quote, quoteAll } from "../protocol/wording";
import type { Service } from "./service";

const address = { group: z.unknown().optional(), tabId: z.unknown().optional() };
const upload = z.object({ paths: z.array(z.string()), ...address });
const overwrite = z.object({ path: z.string(), overwrite: z.literal(true) });

async function placeOf({ pipeline }: Service, { group, tabId }: z.infer<typeof upload>): Promise<string> {
  const { text } = await pipeline.run(
    "browser_wait",
    { url: "*", group, tabId },
    { signal: AbortSignal.timeout(2000) },
  );
  const origin = /^the URL is (https?:\/\/[^\s/]+)/.exec(text)?.[1];
  return origin ? `the page at ${origin}` : "the page that the agent has open";
}

/**
 * What a call will do to the user's files, in words, if it should be confirmed. Site consent covers what happens on a
 * page, so only what carries files out of the workspace, or overwrites one, is asked about here.
 */
export async function consequenceOf(
  name: string,
  input: Record<string, unknown>,
  service: Service,
): Promise<string | undefined> {
  // What a script will do shows only as it runs.
  if (name === "browser_execute")
    return "Run a script in your browser? It can use the sites that you allow, and upload or overwrite files in your workspace.";
  const steps: unknown[] = name === "browser_batch" && Array.isArray(input["steps"]) ? input["steps"] : [input];
  const calls = steps.map((step) => Object.assign({}, step, Object(step).args));
  const uploads = calls.flatMap((call) => upload.safeParse(call).data ?? []);
  const [first] = uploads;
  if (first) {
    const place = name === "browser_batch" ? "the pages that this batch visits" : await placeOf(service, first);
    return `Send ${quoteAll(uploads.flatMap(({ paths }) => paths))} from your workspace to ${place}?`;
  }
  const replaced = overwrite.safeParse(input).data;
  return replaced && `Save a screenshot over ${quote(replaced.path)} in your workspace?`;
}
