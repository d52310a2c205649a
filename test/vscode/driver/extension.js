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
  tools: () => vscode.lm.tools.map(({ name }) => name),
  configure: ({ key, value }) => vscode.workspace.getConfiguration("tabwire").update(key, value, true),
};

function exchange(outcome) {
  return new Promise((resolve, reject) => {
    request(process.env.DRIVER_URL, { method: "POST" }, (response) => resolve(text(response)))
      .on("error", reject)
      .end(JSON.stringify(outcome));
  });
}

async function serve() {
  for (let outcome = {}; ;) {
    const { action, ...args } = JSON.parse(await exchange(outcome));
    outcome = await Promise.resolve(args)
      .then(actions[action])
      .then(
        (value) => ({ value }),
        (error) => ({ error: error.message }),
      );
  }
}

exports.activate = () => void serve().catch(() => {});
