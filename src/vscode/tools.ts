import * as vscode from "vscode";
import { headline } from "../protocol/wording";
import { catalogue } from "../tools/catalogue";
import type { Tool, ToolResult } from "../tools/tool";
import type { App } from "./app";
import { cancellable } from "./cancellation";
import { consequenceOf } from "./confirmations";
import { invocationMessage, learnNames } from "./invocation";
import { asText, plain } from "./text";

const PROGRESS_MS = 3000;
const WAYS_TO_A_BROWSER = [
  { title: "Launch Browser", command: "tabwire.launchBrowser" },
  { title: "Install Browser Extension", command: "tabwire.installBrowserExtension" },
];

async function offerBrowser(): Promise<void> {
  const message = "Tabwire has no browser yet. Launch one that needs no set-up, or add Tabwire to your own.";
  const chosen = await vscode.window.showWarningMessage(message, ...WAYS_TO_A_BROWSER);
  if (chosen) await vscode.commands.executeCommand(chosen.command);
}

/** A call by this window's agent, whoever in the window makes it. It throws if the call fails. */
export async function callTool(
  app: App,
  name: string,
  input: unknown,
  token: vscode.CancellationToken,
): Promise<ToolResult> {
  const { pipeline, user } = await app.running();
  // A tool has no way to report progress to chat.
  const progress = (message: string): void =>
    void vscode.window.setStatusBarMessage(plain(`Tabwire: ${headline(message)}`), PROGRESS_MS);
  const result = await cancellable(token, (signal) => pipeline.call(name, input, { signal, progress }));
  if (token.isCancellationRequested) throw new vscode.CancellationError();
  if (result.code === "no_browser" && user.browsers.every((browser) => browser.private)) void offerBrowser();
  if (result.code) throw new Error(result.text);
  setImmediate(learnNames, result.text);
  return result;
}

function languageModelTool(tool: Tool, app: App): vscode.LanguageModelTool<Record<string, unknown>> {
  return {
    async prepareInvocation({ input }) {
      const consequence = await consequenceOf(tool.name, input, await app.running());
      return {
        invocationMessage: asText(invocationMessage(tool, input)),
        ...(consequence && { confirmationMessages: { title: tool.title, message: asText(consequence) } }),
      };
    },
    // VS Code checks neither the input nor the tool's `when` clause. The pipeline does both.
    async invoke({ input }, token) {
      const { text, images = [] } = await callTool(app, tool.name, input, token);
      return new vscode.LanguageModelToolResult([
        new vscode.LanguageModelTextPart(text),
        ...images.map(({ base64, mimeType }) =>
          vscode.LanguageModelDataPart.image(Buffer.from(base64, "base64"), mimeType),
        ),
      ]);
    },
  };
}

export function registerTools(app: App): vscode.Disposable[] {
  return catalogue.map((tool) => vscode.lm.registerTool(tool.name, languageModelTool(tool, app)));
}
