import * as vscode from "vscode";

/** Notifications turn `[text](command:…)` into links, and quick picks `$(name)` into icons. Others' words stay text. */
export function plain(text: string): string {
  return text.replace(/\]\(|\$\(/g, (mark) => `${mark[0]}\u200b(`);
}

export function asText(text: string): vscode.MarkdownString {
  return new vscode.MarkdownString().appendText(text);
}

export function asBlock(text: string): vscode.MarkdownString {
  return new vscode.MarkdownString().appendCodeblock(text, "text");
}
