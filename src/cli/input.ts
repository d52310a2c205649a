import { createReadStream } from "node:fs";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { Failure, messageOf } from "../protocol/failure";
import { limits } from "../protocol/limits";

/** A file's text, or with `-` that of standard input. */
export async function readInput(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (path === "-" ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > limits.httpBodyBytes)
        throw new Error(`it holds more than ${limits.httpBodyBytes / 2 ** 20} MiB`);
      chunks.push(chunk);
    }
    return new TextDecoder("utf-8", { fatal: true }).decode(Buffer.concat(chunks));
  } catch (error) {
    const advice = error instanceof TypeError ? "it is not UTF-8; save it as that" : messageOf(error);
    throw new Failure("invalid_input", `${path === "-" ? "standard input" : path} cannot be read: ${advice}`);
  }
}

/** JSON as people write it, with comments and trailing commas. */
export function parseJson(text: string, source: string): unknown {
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, { allowTrailingComma: true });
  } catch {
    throw new Failure("invalid_input", `${source} is nested too deeply`);
  }
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split("\n").length;
  const problem = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  const found = JSON.stringify(text.slice(first.offset, first.offset + Math.min(30, first.length)));
  throw new Failure("invalid_input", `${source} is not JSON: ${problem} on line ${line}, at ${found}. Nothing was run`);
}
