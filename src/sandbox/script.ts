import { errorCode } from "../protocol/errors";
import { Failure } from "../protocol/failure";
import type { Image, Reply } from "../protocol/frames";
import { limits } from "../protocol/limits";
import { fitTokens } from "../protocol/tokens";
import { count, headline, IMAGES_DROPPED, joinLines, pageContent, quote } from "../protocol/wording";
import { asFunctionBody } from "../tools/code";
import { primaryOf } from "../tools/schema";
import { structured } from "../tools/structured";
import type { Tool, ToolContext } from "../tools/tool";
import { declarationOf, declarations, isScriptable, methodOf } from "./api";
import { describeHelpers, loadHelpers } from "./helpers";
import type { Helper, Job, Thrown } from "./messages";
import { runInSandbox } from "./sandbox";

const SCRIPT_FILE = "script.js";
const SHOWN_STEPS = 12;
const SHOWN_PROBLEMS = 6;
const OUTPUT_TOKENS = 2 * limits.defaultTokens;

const methodsByTools = new Map<string, Job["methods"]>();

function methodsOf(tools: Tool[]): Job["methods"] {
  const key = tools.map(({ name }) => name).join();
  const methods =
    methodsByTools.get(key) ?? Object.fromEntries(tools.map((tool) => [methodOf(tool), [tool.name, primaryOf(tool)]]));
  methodsByTools.set(key, methods);
  return methods;
}

/** What a script has done and said so far. */
class Transcript {
  readonly prints: string[] = [];
  readonly steps: string[] = [];
  readonly problems = new Set<string>();
  readonly images: Image[] = [];
  last: Reply | undefined;
  help = "";
  hasDroppedImages = false;

  note(tool: string, reply: Reply & { code?: string }): void {
    const said = reply.text.startsWith("<page>") ? "done" : headline(reply.text);
    this.steps.push(`${this.steps.length + 1}. ${tool.replace("browser_", "")}: ${said}`);
    for (const problem of reply.text.match(/^! .*/gm) ?? [])
      if (this.problems.size < SHOWN_PROBLEMS) this.problems.add(problem);
    this.images.push(...(reply.images ?? []));
    this.hasDroppedImages ||= this.images.splice(0, this.images.length - limits.images).length > 0;
    this.last = reply;
  }

  /** A script prints what it read from pages, so all of it is marked as theirs. */
  output(returned?: string): string | false {
    const said = [...this.prints, ...(returned === undefined ? [] : [returned])]
      .join("\n")
      .replace(/^<\/?page>(?:\n|$)/gm, "");
    const fitted = fitTokens(said, OUTPUT_TOKENS);
    const lines = [
      ...(fitted ? [fitted.trimEnd()] : []),
      ...[...this.problems].filter((problem) => !fitted.includes(problem)),
    ];
    return joinLines(
      this.help,
      lines.length > 0 && pageContent(lines),
      fitted !== said && `The output was cut at ${fitted.length} of ${said.length} characters.`,
    );
  }

  get progress(): string {
    const hidden = this.steps.length - SHOWN_STEPS;
    if (this.steps.length === 0) return "No call had been made.";
    return joinLines("Calls until then:", hidden > 0 && `(${hidden} earlier)`, ...this.steps.slice(-SHOWN_STEPS));
  }
}

function placeOf({ stack }: Thrown, body: string, code: string, helpers: Helper[]): string {
  const [inner, ...outer] = Array.from(stack.matchAll(/([^\s()]+\.js):(\d+)/g), ([, path, line]) => ({
    path,
    line: Number(line),
  }));
  const own = [inner, ...outer].find((site) => site?.path === SCRIPT_FILE && site.line <= body.split("\n").length);
  const inHelper = helpers.some(({ path }) => path === inner?.path) ? ` in ${inner?.path}:${inner?.line}` : "";
  return inHelper + (own ? ` on line ${own.line} (${quote(code.split("\n")[own.line - 1]?.trim() ?? "")})` : "");
}

export async function runScript(code: string, timeoutMs: number, context: ToolContext): Promise<Reply> {
  const body = asFunctionBody(code, "code");
  const helpers = await loadHelpers(context.files);
  const tools = context.scriptTools.filter(isScriptable);
  const transcript = new Transcript();
  const stopper = new AbortController();
  const stop = (): void => stopper.abort();
  const timer = setTimeout(stop, timeoutMs);
  context.signal.addEventListener("abort", stop);
  context.signal.throwIfAborted();
  const running = new Set<{ tool: string }>();
  try {
    const ending = await runInSandbox(
      {
        pieces: [...helpers, { path: SCRIPT_FILE, source: `tabwire.run(async () => {${body}\n})` }],
        methods: methodsOf(tools),
      },
      {
        async call(tool, input) {
          const call = { tool };
          running.add(call);
          const result = await context.callFromScript(tool, input, stopper.signal);
          running.delete(call);
          transcript.note(tool, result);
          return JSON.stringify({ ...structured(result), code: result.code });
        },
        hear(message) {
          if (message.type === "print") {
            transcript.prints.push(message.text);
            return context.progress(message.text);
          }
          const one = tools.find((tool) => methodOf(tool) === message.method);
          transcript.help = one
            ? joinLines(transcript.help, declarationOf(one))
            : joinLines(declarations(tools), describeHelpers(helpers));
        },
      },
      stopper.signal,
    ).catch(() => undefined);
    const unfinished =
      running.size > 0 &&
      `Stopped in mid-call, which may have run: ${[...new Set([...running].map(({ tool }) => tool))].join(", ")}`;
    const account = (): string => joinLines(transcript.progress, unfinished, transcript.output());
    if (!ending)
      throw new Failure(
        "timeout",
        `the script was stopped after ${timeoutMs} ms; raise timeoutMs, or do less at a time\n${account()}`,
      );
    if (ending.type === "threw") {
      const known = errorCode.safeParse(ending.code).data;
      const memory = /out of memory/.test(ending.message) ? ` (a script has ${limits.scriptBytes / 2 ** 20} MiB)` : "";
      const message = known ? ending.message.replace(`${known}: `, "") : quote(ending.message, 500) + memory;
      throw new Failure(
        known ?? "script_error",
        `the script failed${placeOf(ending, body, code, helpers)}: ${message}\n${account()}`,
      );
    }
    const isSilent = ending.text === undefined && transcript.prints.length === 0 && !transcript.help;
    const failures = transcript.steps.filter((step) => errorCode.safeParse(step.split(": ")[1]).success).slice(-3);
    const text = joinLines(
      `ran ${count(transcript.steps.length, "call")}${failures.length > 0 ? ", and these failed:" : ""}`,
      ...failures,
      transcript.output(isSilent ? transcript.last?.text : ending.text),
      transcript.hasDroppedImages && IMAGES_DROPPED,
    );
    return { text, images: transcript.images, place: transcript.last?.place };
  } finally {
    clearTimeout(timer);
    context.signal.removeEventListener("abort", stop);
    stop();
  }
}
