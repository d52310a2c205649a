import * as vscode from "vscode";
import { maskUrls } from "../protocol/secrets";
import { clip } from "../protocol/wording";
import { catalogue } from "../tools/catalogue";
import type { Tool } from "../tools/tool";
import { consequenceOf } from "./confirmations";
import type { Service } from "./service";

function asText(text: string): vscode.MarkdownString {
  return new vscode.MarkdownString().appendText(text);
}

function languageModelTool(tool: Tool, service: () => Service): vscode.LanguageModelTool<Record<string, unknown>> {
  return {
    async prepareInvocation({ input }) {
      const subject = [input["url"], input["key"], input["ref"], input["selector"]].find(
        (value) => typeof value === "string",
      );
      const invocationMessage = asText(subject ? `${tool.title}: ${clip(maskUrls(subject), 80)}` : tool.title);
      const consequence = await consequenceOf(tool.name, input, service());
      return {
        invocationMessage,
        ...(consequence && { confirmationMessages: { title: tool.title, message: asText(consequence) } }),
      };
    },
    // VS Code checks neither the input nor the tool's `when` clause. The pipeline does both.
    async invoke({ input }, token) {
      const cancellation = new AbortController();
      if (token.isCancellationRequested) cancellation.abort();
      const listener = token.onCancellationRequested(() => cancellation.abort());
      try {
        const { text, images = [], isError } = await service().pipeline.call(tool.name, input, cancellation.signal);
        if (cancellation.signal.aborted) throw new vscode.CancellationError();
        if (isError) throw new Error(text);
        return new vscode.LanguageModelToolResult([
          new vscode.LanguageModelTextPart(text),
          ...images.map(({ base64, mimeType }) =>
            vscode.LanguageModelDataPart.image(Buffer.from(base64, "base64"), mimeType),
          ),
        ]);
      } finally {
        listener.dispose();
      }
    },
  };
}

export function registerTools(service: () => Service): vscode.Disposable[] {
  return catalogue.map((tool) => vscode.lm.registerTool(tool.name, languageModelTool(tool, service)));
}
