import type { Params } from "../../../src/protocol/commands";
import { commandParams, isMethod } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import type { Reply } from "../../../src/protocol/frames";
import { limits } from "../../../src/protocol/limits";
import { estimateTokens } from "../../../src/protocol/tokens";
import { clip, count, IMAGES_DROPPED, joinLines, pageContent } from "../../../src/protocol/wording";
import type { Call } from "../call";

/** A step's reply without the page's content, except for its problems. */
function summary(text: string): string {
  const problems = text
    .split("\n")
    .filter((line) => line.startsWith("! "))
    .slice(0, 2);
  return joinLines(clip(text.split(/\n<page>\n/)[0] ?? "", 300), problems.length > 0 && pageContent(problems));
}

/** The last step comes whole. Earlier ones share one budget, the latest first. */
function transcript(texts: string[]): string {
  let left: number = limits.defaultTokens;
  const fitted = texts.toReversed().map((text, index) => {
    if (index === 0) return text;
    const cost = estimateTokens(text);
    if (cost > left) return `${summary(text)} (details left out)`;
    left -= cost;
    return text;
  });
  return fitted
    .toReversed()
    .map((text, index) => `${index + 1}. ${text}`)
    .join("\n");
}

export async function batch(
  { steps, ...address }: Params<"batch">,
  call: Call,
  perform: (method: string, params: unknown, call: Call) => Promise<Reply>,
): Promise<Reply> {
  const replies: Reply[] = [];
  for (const { method, params } of steps) {
    try {
      if (method === "batch" || !isMethod(method))
        throw new Failure("invalid_input", "this step needs a call of its own");
      call.signal.throwIfAborted();
      const inherited = Object.entries(address).filter(([key]) => key in commandParams[method].shape);
      replies.push(await perform(method, { ...Object.fromEntries(inherited), ...params }, call));
    } catch (error) {
      const { code, message } = Failure.from(error);
      const [at, skipped] = [replies.length + 1, steps.length - replies.length - 1];
      const progress = `${count(replies.length, "step")} ran before it and ${skipped} after it did not`;
      throw new Failure(
        code,
        joinLines(
          `step ${at} of ${steps.length} (${method}) failed: ${message}`,
          progress,
          transcript(replies.map(({ text }) => text)),
        ),
      );
    }
  }
  const images = replies.flatMap((reply) => reply.images ?? []);
  const note = images.length > limits.images && IMAGES_DROPPED;
  return {
    text: joinLines(transcript(replies.map(({ text }) => text)), note),
    images: images.slice(-limits.images),
    place: replies.at(-1)?.place,
  };
}
