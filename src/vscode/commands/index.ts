import { parse } from "node:path";
import * as vscode from "vscode";
import type { App } from "../app";
import type { CommandName } from "../contributions";
import type { Service } from "../service";
import type { Sidebar } from "../sidebar/sidebar";
import { plain } from "../text";
import { openWalkthrough } from "../walkthrough";
import { addPageToChat, controlGroup, openUrl, takeScreenshot } from "./pages";
import { annotatePage, pickElement } from "./picking";
import { chooseToolsets, pairedBrowsers, rotateKeys, setStopped } from "./safety";
import { connectAgent, copyMcpConfiguration, copyPairingToken, doctor, installBrowserExtension, launch } from "./setup";

/** What a command resolves to is shown to the user. */
type Handler = (service: Service, app: App) => Promise<string | undefined>;

export function registerCommands(app: App, sidebar: Sidebar): vscode.Disposable[] {
  const handlers: Record<CommandName, Handler> = {
    getStarted: () => openWalkthrough(app),
    launchBrowser: (service) => launch(service),
    installBrowserExtension,
    copyPairingToken,
    connectAgent,
    copyMcpConfiguration,
    doctor,
    chooseToolsets,
    openUrl,
    async screenshot(service) {
      const path = await takeScreenshot(service, app);
      return path && void sidebar.openGallery([parse(path).name]);
    },
    addPageToChat,
    pickElement,
    annotate: annotatePage,
    openGallery: async () => void sidebar.openGallery([]),
    releaseGroup: (service) => controlGroup(service, "release", "Release a group; its tabs stay open"),
    closeGroup: (service) => controlGroup(service, "close", "Close a group and its tabs"),
    stop: (service) => setStopped(service, true),
    resume: (service) => setStopped(service, false),
    pairedBrowsers,
    rotateKeys,
  };
  return Object.entries(handlers).map(([name, handler]) =>
    vscode.commands.registerCommand(`tabwire.${name}`, async () => {
      try {
        const message = await handler(await app.running(), app);
        if (message) void vscode.window.showInformationMessage(plain(message));
      } catch (error) {
        app.complain(error);
      }
    }),
  );
}
