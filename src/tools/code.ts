import { parse, type Program } from "acorn";
import { Failure, messageOf } from "../protocol/failure";

/** Models often wrap code in a Markdown fence. Its lines keep their numbers. */
function unfenced(code: string): string {
  return code.replace(/^\s*```\w*(\n[^]*)```\s*$/, "$1");
}

function parsed(code: string): Program {
  return parse(code, { ecmaVersion: "latest", allowAwaitOutsideFunction: true, allowReturnOutsideFunction: true });
}

function parses(code: string): boolean {
  try {
    return parsed(code).body.length === 1;
  } catch {
    return false;
  }
}

/** Code as the body of an async function that returns its last expression, as a console would. */
export function asFunctionBody(given: string, name: string): string {
  const code = unfenced(given);
  // As statements, these would be a block and a function without a name.
  if (/^\s*(?:\{|(?:async\s+)?function\b)/.test(code) && parses(`(${code}\n)`)) return `return (${code}\n)`;
  try {
    const last = parsed(code).body.findLast(({ type }) => type !== "EmptyStatement");
    return last?.type === "ExpressionStatement"
      ? `${code.slice(0, last.start)};return ${code.slice(last.start)}`
      : code;
  } catch (error) {
    const problem = messageOf(error).replace(/ \((\d+):\d+\)$/, " on line $1");
    throw new Failure("invalid_input", `${name} is not JavaScript: ${problem}. Nothing was run`);
  }
}
