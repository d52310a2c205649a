import type * as vscode from "vscode";

/** Runs work under a signal that follows VS Code's token. */
export async function cancellable<T>(
  token: vscode.CancellationToken,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const cancellation = new AbortController();
  if (token.isCancellationRequested) cancellation.abort();
  const listener = token.onCancellationRequested(() => cancellation.abort());
  try {
    return await work(cancellation.signal);
  } finally {
    listener.dispose();
  }
}
