import mime from "mime/lite";
import * as vscode from "vscode";
import { clip } from "../../protocol/wording";

const Message = vscode.LanguageModelChatMessage;

const MOST_TURNS = 20;
const TEXT_LENGTH = 20_000;

function earlier(turn: vscode.ChatRequestTurn | vscode.ChatResponseTurn): vscode.LanguageModelChatMessage {
  if (turn instanceof vscode.ChatRequestTurn)
    return Message.User(`${turn.command ? `/${turn.command} ` : ""}${turn.prompt}`);
  const said = turn.response.flatMap((part) =>
    part instanceof vscode.ChatResponseMarkdownPart ? part.value.value : [],
  );
  return Message.Assistant(clip(said.join(""), TEXT_LENGTH) || "(used the browser)");
}

async function attachment({
  value,
}: vscode.ChatPromptReference): Promise<(vscode.LanguageModelTextPart | vscode.LanguageModelDataPart)[]> {
  if (typeof value === "string") return [new vscode.LanguageModelTextPart(value)];
  const { uri, range } = value instanceof vscode.Location ? value : { uri: value, range: undefined };
  if (!(uri instanceof vscode.Uri)) return [];
  const type = mime.getType(uri.path);
  if (type === "image/png" || type === "image/jpeg")
    return [vscode.LanguageModelDataPart.image(await vscode.workspace.fs.readFile(uri), type)];
  const text = (await vscode.workspace.openTextDocument(uri)).getText(range);
  return [
    new vscode.LanguageModelTextPart(`Attached, ${vscode.workspace.asRelativePath(uri)}:\n${clip(text, TEXT_LENGTH)}`),
  ];
}

/** The conversation so far, and the new request with what is attached to it. */
export async function openingOf(
  request: vscode.ChatRequest,
  { history }: vscode.ChatContext,
): Promise<vscode.LanguageModelChatMessage[]> {
  // A folder or a binary file has no text to give.
  const attached = await Promise.all(request.references.map((reference) => attachment(reference).catch(() => [])));
  return [
    ...history.slice(-MOST_TURNS).map(earlier),
    Message.User([...attached.flat(), new vscode.LanguageModelTextPart(request.prompt)]),
  ];
}
