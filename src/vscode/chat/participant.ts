import * as vscode from "vscode";
import { messageOf } from "../../protocol/failure";
import { headline } from "../../protocol/wording";
import type { App } from "../app";
import { describeStatus } from "../status";
import { asBlock, asText } from "../text";
import { callTool } from "../tools";
import { runLoop, STEP_LIMIT } from "./loop";

/** The slash commands, which need no model. */
async function runCommand(
  app: App,
  { command, prompt, toolInvocationToken }: vscode.ChatRequest,
  stream: vscode.ChatResponseStream,
  token: vscode.CancellationToken,
): Promise<void> {
  const call = async (tool: string, input = {}): Promise<string> =>
    (await callTool(app, `browser_${tool}`, input, token)).text;
  if (command === "open") {
    if (!prompt.trim()) throw new Error("Say what to open, as in /open localhost:3000");
    stream.markdown(asText(headline(await call("open", { url: prompt }))));
  } else if (command === "screenshot") {
    // Chat shows an image only as a tool's result.
    await vscode.lm.invokeTool(
      "browser_screenshot",
      { input: { fullPage: /full/i.test(prompt) }, toolInvocationToken },
      token,
    );
    stream.button({ title: "Open the Gallery", command: "tabwire.openGallery" });
  } else if (command === "tabs") stream.markdown(asBlock(await call("tabs")));
  else {
    const service = await app.running();
    stream.markdown(asText(describeStatus(service)[1]));
    if (service.user.browsers.length > 0) return stream.markdown(asBlock(await call("targets")));
    stream.button({ title: "Launch Browser", command: "tabwire.launchBrowser" });
    stream.button({ title: "Install Browser Extension", command: "tabwire.installBrowserExtension" });
  }
}

/** A thin layer over the tools: whatever it can do, Copilot's own agent can too. */
export function registerParticipant(app: App): vscode.ChatParticipant {
  const participant = vscode.chat.createChatParticipant("tabwire.browser", async (request, context, stream, token) => {
    try {
      if (request.command) await runCommand(app, request, stream, token);
      else if (!(await runLoop(app, request, context, stream, token))) {
        stream.markdown(`\n\nI stopped after ${STEP_LIMIT} steps. The tabs are as I left them.`);
        return { metadata: { isUnfinished: true } };
      }
      return {};
    } catch (error) {
      return token.isCancellationRequested ? {} : { errorDetails: { message: asText(messageOf(error)).value } };
    }
  });
  participant.iconPath = vscode.Uri.joinPath(app.context.extensionUri, "media", "icon.png");
  participant.followupProvider = {
    provideFollowups: ({ metadata }) =>
      metadata?.["isUnfinished"] ? [{ prompt: "Go on from where you stopped." }] : [],
  };
  return participant;
}
