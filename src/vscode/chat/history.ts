import { posix } from "node:path";
import mime from "mime/lite";
import * as vscode from "vscode";
import { clip } from "../../protocol/wording";
import type { StateFolder } from "../../store/folder";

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

type Part = vscode.LanguageModelTextPart | vscode.LanguageModelDataPart;

/** What is attached to a request, each thing once. A folder or a binary file has nothing to give. */
async function attachments({ references }: vscode.ChatRequest, state: StateFolder): Promise<Part[]> {
  const parts = new Map<string, Part>();
  const add = async (value: unknown): Promise<unknown> => {
    if (typeof value === "string") return parts.set(value, new vscode.LanguageModelTextPart(value));
    const { uri, range } = value instanceof vscode.Location ? value : { uri: value, range: undefined };
    if (!(uri instanceof vscode.Uri)) return undefined;
    const type = mime.getType(uri.path);
    if (type === "image/png" || type === "image/jpeg")
      return parts.set(uri.path, vscode.LanguageModelDataPart.image(await vscode.workspace.fs.readFile(uri), type));
    const text = (await vscode.workspace.openTextDocument(uri)).getText(range);
    const lead = `Attached, ${vscode.workspace.asRelativePath(uri)}:`;
    parts.set(
      uri.path + lead + range?.start.line,
      new vscode.LanguageModelTextPart(`${lead}\n${clip(text, TEXT_LENGTH)}`),
    );
    // A note may quote a page, so only Tabwire's own images are followed.
    const own = `${vscode.Uri.file(state.root).path}/`;
    const linked = Array.from(text.matchAll(/^!\[Screenshot\]\(<(file:\S+)>\)$/gm), ([, link = ""]) =>
      vscode.Uri.parse(link),
    );
    return Promise.all(
      linked
        .filter(
          ({ path }) =>
            uri.path.startsWith(own) && posix.normalize(path).startsWith(own) && /\.(?:png|jpeg)$/.test(path),
        )
        .map(add),
    );
  };
  for (const { value } of references) await add(value).catch(() => {});
  return [...parts.values()];
}

/** The conversation so far, and the new request with what is attached to it. */
export async function openingOf(
  request: vscode.ChatRequest,
  { history }: vscode.ChatContext,
  state: StateFolder,
): Promise<vscode.LanguageModelChatMessage[]> {
  const asked = Message.User([
    ...(await attachments(request, state)),
    new vscode.LanguageModelTextPart(request.prompt),
  ]);
  return [...history.slice(-MOST_TURNS).map(earlier), asked];
}
