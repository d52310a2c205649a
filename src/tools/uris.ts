import { posix, win32 } from "node:path";
import { fileURLToPath } from "node:url";

export function segmentsOf(uri: URL): string[] {
  return uri.pathname.split("/").filter(Boolean).map(decodeURIComponent);
}

export function withSegments(base: URL, segments: string[]): URL {
  const uri = new URL(base);
  uri.pathname = `/${segments.map(encodeURIComponent).join("/")}`.replace(/^\/([a-z])%3A/i, "/$1:");
  return uri;
}

/** The names that lead from `folder` down to `uri`, or nothing if it is not inside. */
export function below(folder: URL, uri: URL): string[] | undefined {
  if (folder.protocol !== uri.protocol || folder.host !== uri.host) return undefined;
  const outer = segmentsOf(folder);
  const inner = segmentsOf(uri);
  return outer.every((name, index) => name === inner[index]) ? inner.slice(outer.length) : undefined;
}

export function locate(path: string, base: URL): URL {
  if (/^file:\/\//i.test(path)) return new URL(path);
  const slashed = process.platform === "win32" ? path.replaceAll("\\", "/") : path;
  const rooted = win32.isAbsolute(slashed) ? `/${slashed}` : `/${segmentsOf(base).join("/")}/${slashed}`;
  return withSegments(base, posix.normalize(rooted).split("/").filter(Boolean));
}

export function displayPath(uri: URL): string {
  return uri.protocol === "file:" ? fileURLToPath(uri) : decodeURIComponent(uri.pathname);
}

export function inside(folder: URL, ...names: string[]): URL {
  return withSegments(folder, [...segmentsOf(folder), ...names]);
}
