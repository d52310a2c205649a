import * as vscode from "vscode";
import { messageOf } from "../../protocol/failure";
import { withoutContent } from "../../protocol/notation";
import { INSTRUCTIONS } from "../../tools/catalogue";
import type { App } from "../app";
import { openingOf } from "./history";

const Message = vscode.LanguageModelChatMessage;

export const STEP_LIMIT = 25;
/** Older replies keep their first lines, and lose the page and the image, which the page has since outdated. */
const WHOLE_ROUNDS = 2;
const SHORT_REPLY = 600;

const BRIEF = `You are @browser in VS Code. Do the user's task in their browser, then say briefly what happened. ${INSTRUCTIONS}`;

interface Round {
  said: string;
  calls: vscode.LanguageModelToolCallPart[];
  results: unknown[][];
}

function trimmed(parts: unknown[]): unknown[] {
  return parts.map((part) => {
    if (!(part instanceof vscode.LanguageModelTextPart)) return new vscode.LanguageModelTextPart("(an earlier image)");
    const shorter = withoutContent(part.value, "(an earlier view of the page, left out)");
    return part.value.length > SHORT_REPLY ? new vscode.LanguageModelTextPart(shorter) : part;
  });
}

function messagesOf(rounds: Round[]): vscode.LanguageModelChatMessage[] {
  return rounds.flatMap(({ said, calls, results }, index) => {
    const fit = (parts: unknown[] = []): unknown[] => (index < rounds.length - WHOLE_ROUNDS ? trimmed(parts) : parts);
    return [
      Message.Assistant([...(said ? [new vscode.LanguageModelTextPart(said)] : []), ...calls]),
      Message.User(calls.map(({ callId }, at) => new vscode.LanguageModelToolResultPart(callId, fit(results[at])))),
    ];
  });
}

/** Lets the chosen model call the browser tools until it is done. Resolves to `false` if it reached the step limit. */
export async function runLoop(
  app: App,
  request: vscode.ChatRequest,
  context: vscode.ChatContext,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<boolean> {
  const offered = (await (await app.running()).pipeline.tools()).map(({ name }): string => name);
  const tools = vscode.lm.tools.filter(({ name }) => offered.includes(name));
  const opening = [Message.User(BRIEF), ...(await openingOf(request, context, app.state))];
  const invoke = async ({ name, input }: vscode.LanguageModelToolCallPart): Promise<unknown[]> => {
    try {
      // A page may talk the model into naming another extension's tool, such as one that runs commands.
      if (!offered.includes(name)) throw new Error(`unknown_tool: there is no tool ${name}`);
      const { toolInvocationToken } = request;
      // Given the request's token, chat itself shows the call and its images.
      return (await vscode.lm.invokeTool(name, { input, toolInvocationToken }, token)).content;
    } catch (error) {
      return [new vscode.LanguageModelTextPart(messageOf(error))];
    }
  };

  for (const rounds: Round[] = []; rounds.length < STEP_LIMIT;) {
    const round: Round = { said: "", calls: [], results: [] };
    stream.progress(rounds.length === 0 ? "Thinking" : `Step ${rounds.length + 1}`);
    const response = await request.model.sendRequest([...opening, ...messagesOf(rounds)], { tools }, token);
    for await (const part of response.stream) {
      if (part instanceof vscode.LanguageModelToolCallPart) round.calls.push(part);
      else if (part instanceof vscode.LanguageModelTextPart) {
        round.said += part.value;
        stream.markdown(part.value);
      }
    }
    for (const call of round.calls) if (!token.isCancellationRequested) round.results.push(await invoke(call));
    if (round.calls.length === 0 || token.isCancellationRequested) return true;
    rounds.push(round);
  }
  return false;
}
