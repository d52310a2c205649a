import * as vscode from "vscode";
import { type FromView, fromView, type ToView } from "../../protocol/sidebar";
import { Inbox } from "../../store/inbox";
import { Journal } from "../../store/journal";
import { Replays } from "../../store/replays";
import type { App } from "../app";
import { useAnnotation, useReplay, useScreenshots } from "./actions";

type Surface = vscode.WebviewView | vscode.WebviewPanel;

function pageOf(webview: vscode.Webview, folder: vscode.Uri, mode: string): string {
  const own = webview.cspSource;
  const file = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const sources = ["img", "font", "style", "script", "connect"].map((kind) => `${kind}-src ${own}`);
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Tabwire</title>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; ${sources.join("; ")}">
    <link rel="stylesheet" href="${file("main.css")}"><script src="${file("main.js")}" defer></script>
    </head><body data-mode="${mode}"></body></html>`;
}

/** Hosts the webview, in the sidebar and as the wide gallery. Nothing is read or watched while neither is open. */
export class Sidebar implements vscode.WebviewViewProvider {
  private gallery: vscode.WebviewPanel | undefined;
  /** The screenshots that the wide gallery is to show once it has loaded. */
  private wanted: string[] = [];

  constructor(private readonly app: App) {}

  resolveWebviewView(view: vscode.WebviewView): void {
    this.serve(view, "sidebar");
  }

  openGallery(ids: string[]): void {
    this.wanted = ids;
    if (this.gallery) {
      void this.gallery.webview.postMessage({ type: "reveal", ids } satisfies ToView);
      return this.gallery.reveal();
    }
    const panel = vscode.window.createWebviewPanel("tabwire.gallery", "Screenshots", vscode.ViewColumn.Active, {
      retainContextWhenHidden: true,
    });
    panel.iconPath = vscode.Uri.joinPath(this.app.context.extensionUri, "media", "icon.png");
    panel.onDidDispose(() => (this.gallery = undefined));
    this.serve((this.gallery = panel), "gallery");
  }

  private serve(surface: Surface, mode: "sidebar" | "gallery"): void {
    const { app } = this;
    const { screenshots, activity } = new Journal(app.state);
    const [annotations, replays] = [new Inbox(app.state).shelf, new Replays(app.state).shelf];
    const { webview } = surface;
    const folder = vscode.Uri.joinPath(app.context.extensionUri, "dist", "webview");
    const pictured = Object.entries({ screenshots, annotations, replays }).map(
      ([name, { path }]) => [name, vscode.Uri.file(path)] as const,
    );
    webview.options = { enableScripts: true, localResourceRoots: [folder, ...pictured.map(([, uri]) => uri)] };
    webview.html = pageOf(webview, folder, mode);
    const imageRoots = Object.fromEntries(pictured.map(([name, uri]) => [name, webview.asWebviewUri(uri).toString()]));
    const post = (message: ToView): void => void webview.postMessage(message);
    const postOverview = (): void => {
      const {
        online = false,
        isStopped = false,
        browsers = [],
        problem,
      } = app.service?.user ?? { problem: "Tabwire is off. Turn on the tabwire.enabled setting." };
      post({
        type: "overview",
        overview: { isOnline: online, isStopped, browsers, problem, agentId: app.agentId, imageRoots },
      });
    };
    let watching = new AbortController();
    const start = async (): Promise<void> => {
      watching.abort();
      const { signal } = (watching = new AbortController());
      await app.running().catch(() => {});
      postOverview();
      await screenshots.follow((change) => post({ type: "shelf", name: "screenshots", ...change }), signal);
      if (mode === "gallery") return post({ type: "reveal", ids: this.wanted });
      await activity.follow((change) => post({ type: "shelf", name: "activity", ...change }), signal);
      await annotations.follow((change) => post({ type: "shelf", name: "annotations", ...change }), signal);
      await replays.follow((change) => post({ type: "shelf", name: "replays", ...change }), signal);
    };
    const listeners = [
      app.onChange(postOverview),
      webview.onDidReceiveMessage((sent: unknown) => {
        const message = fromView.parse(sent);
        (message.type === "ready" ? start() : this.handle(message)).catch((error: unknown) => app.complain(error));
      }),
      // A hidden sidebar is unloaded, and starts again when it is shown.
      ...("onDidChangeVisibility" in surface
        ? [surface.onDidChangeVisibility(() => surface.visible || watching.abort())]
        : []),
    ];
    surface.onDidDispose(() => {
      watching.abort();
      for (const listener of listeners) listener.dispose();
    });
  }

  private async handle(message: FromView): Promise<void> {
    const { app } = this;
    if (message.type === "command") await vscode.commands.executeCommand(`tabwire.${message.name}`);
    else if (message.type === "control") (await app.running()).control(message.browserId, message);
    else if (message.type === "annotation") await useAnnotation(app, message);
    else if (message.type === "replay") await useReplay(app, message);
    else if (message.type === "screenshots" && message.action === "widen") this.openGallery(message.ids);
    else if (message.type === "screenshots") await useScreenshots(app, message);
  }
}
