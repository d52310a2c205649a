// Another extension in the same window, as Copilot is. It runs what the test sends against VS Code's public API.
const { request } = require("node:http");
const { text } = require("node:stream/consumers");
const vscode = require("vscode");

const actions = {
  async invoke({ name, input, cancelAfterMs }) {
    const cancellation = new vscode.CancellationTokenSource();
    if (cancelAfterMs) setTimeout(() => cancellation.cancel(), cancelAfterMs);
    const { content } = await vscode.lm.invokeTool(name, { input }, cancellation.token);
    return content.map((part) =>
      part instanceof vscode.LanguageModelDataPart
        ? { mimeType: part.mimeType, base64: Buffer.from(part.data).toString("base64") }
        : { text: part.value },
    );
  },
  async time({ name, input }) {
    const startedAt = performance.now();
    await vscode.lm.invokeTool(name, { input });
    return performance.now() - startedAt;
  },
  tools: () => vscode.lm.tools.map(({ name }) => name),
  configure: ({ section = "tabwire", key, value }) =>
    vscode.workspace.getConfiguration(section).update(key, value, true),
  execute: async ({ command, args = [] }) => void (await vscode.commands.executeCommand(command, ...args)),
  models: async () => (await vscode.lm.selectChatModels()).map(({ name }) => name),
  cursor() {
    const { document, selection } = vscode.window.activeTextEditor ?? {};
    return document && `${vscode.workspace.asRelativePath(document.uri)}:${selection.active.line + 1}`;
  },
};

function exchange(path, outcome) {
  return new Promise((resolve, reject) => {
    request(`${process.env.DRIVER_URL}/${vscode.workspace.name}/${path}`, { method: "POST" }, (response) =>
      resolve(text(response)),
    )
      .on("error", reject)
      .end(JSON.stringify(outcome));
  });
}

async function serve() {
  for (let outcome = {}; ;) {
    const { action, ...args } = JSON.parse(await exchange("driver", outcome));
    outcome = await Promise.resolve(args)
      .then(actions[action])
      .then(
        (value) => ({ value }),
        (error) => ({ error: error.message }),
      );
  }
}

function plain(part) {
  if (part instanceof vscode.LanguageModelToolResultPart) return { result: part.content.map(plain) };
  if (part instanceof vscode.LanguageModelToolCallPart) return { call: part.name };
  return part instanceof vscode.LanguageModelDataPart ? { image: part.mimeType } : { text: part.value };
}

let calls = 0;
const scripted = {
  provideLanguageModelChatInformation: () => [
    {
      id: "scripted",
      name: "Scripted",
      family: "scripted",
      version: "1",
      maxInputTokens: 200_000,
      maxOutputTokens: 4000,
      capabilities: { toolCalling: true, imageInput: true },
      isDefault: true,
      isUserSelectable: true,
    },
  ],
  async provideLanguageModelChatResponse(_, messages, { tools = [] }, progress) {
    const asked = { messages: messages.map(({ content }) => content.map(plain)), tools: tools.map(({ name }) => name) };
    for (const { text: said, tool, input = {} } of JSON.parse(await exchange("model", asked)))
      progress.report(
        said
          ? new vscode.LanguageModelTextPart(said)
          : new vscode.LanguageModelToolCallPart(`call${++calls}`, tool, input),
      );
  },
  provideTokenCount: async () => 1,
};

exports.activate = () => {
  vscode.lm.registerLanguageModelChatProvider("scripted", scripted);
  serve().catch(() => {});
};
