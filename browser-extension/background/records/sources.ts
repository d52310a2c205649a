import { AnyMap, isIgnored, originalPositionFor, type TraceMap } from "@jridgewell/trace-mapping";
import { within } from "../../../src/protocol/timing";
import { clip } from "../../../src/protocol/wording";
import type { PageFrame } from "../page-frame";

/** A place in a stack. With no source map, the path is that of the script as it was served. */
export interface Site {
  path: string;
  line?: number | undefined;
  caller: string;
  isLibrary: boolean;
}

const CALL = /(?:at (?:async |new )?(\S+) \(|([^\s@]*)@)?(https?:\/\/[^\s()]+):(\d+):(\d+)/;
/** A stack also names pages with inline scripts, which must not be requested again. */
const SCRIPT = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
export const LIBRARY = /(?:^|\/)(?:node_modules|@vite|@react-refresh)\b/;
const MOST_MAPS = 20;
const MOST_SITES = 500;
const MAPPING_MS = 2000;
const DEEPEST = 12;

/** A source's URL as a path in its project. */
export function projectPath(source: string): string {
  const path = source.replace(/^[\w+.-]+:\/\/[^/]*|[?#].*/g, "");
  return (URL.canParse(source) ? decodeURI(path.replace(/%(?![\da-f]{2})/gi, "%25")) : path)
    .replace(/^(?:\/|\.\.?\/|\[project\]\/)+/, "")
    .replace(/^@fs\//, "/");
}

/** The source maps of one document's scripts. */
export class SourceMaps {
  private readonly maps = new Map<string, Promise<TraceMap | undefined>>();
  private readonly sites = new Map<string, Site>();
  /** The requests made for them, which are not the page's doing. */
  readonly fetching = new Set<string>();

  /** `frameFor` gives nothing once the document has gone: by then the script may have been edited. */
  constructor(private readonly frameFor: (url: string) => PageFrame | undefined) {}

  async sitesOf(stack: string): Promise<Site[]> {
    const calls = [...new Set(stack.split("\n"))].flatMap((line) =>
      [CALL.exec(line.slice(0, 1000).replace(/blob:\S*/, ""))].filter((call) => call !== null),
    );
    const sites = calls.slice(0, DEEPEST).map(async (call) => {
      const site = this.sites.get(call[0]) ?? (await this.siteOf(call));
      if (this.sites.size < MOST_SITES) this.sites.set(call[0], site);
      return site;
    });
    return Promise.all(sites);
  }

  /** The app's own part of a stack, or its top if it has none. Nothing if the maps are slow to come. */
  async ownSitesOf(stack: string): Promise<Site[]> {
    const sites = (await within(MAPPING_MS, this.sitesOf(stack))) ?? [];
    const own = sites.filter(
      (site, index) => !site.isLibrary && sites.findIndex((other) => placeOf(other) === placeOf(site)) === index,
    );
    return own.length > 0 ? own : sites.slice(0, 1);
  }

  /** The maps are large. The places that were looked up in them stay. */
  release(): void {
    this.maps.clear();
  }

  private async siteOf([, named, caller = named ?? "", url = "", line, column]: RegExpExecArray): Promise<Site> {
    const path = URL.parse(url)?.pathname ?? "";
    const served = { path, line: Number(line), caller, isLibrary: LIBRARY.test(path) };
    if (served.isLibrary || !SCRIPT.test(path)) return served;
    if (!this.maps.has(url) && !this.frameFor(url)) return { ...served, line: undefined };
    const map = await this.of(url);
    const original =
      map && originalPositionFor(map, { line: Math.max(1, Number(line)), column: Math.max(0, Number(column) - 1) });
    if (!map || !original?.source) return map ? { ...served, line: undefined } : served;
    const isLibrary = LIBRARY.test(original.source) || isIgnored(map, original.source);
    return { path: projectPath(original.source), line: original.line, caller, isLibrary };
  }

  private of(url: string): Promise<TraceMap | undefined> {
    const map = this.maps.get(url) ?? this.load(url).catch(() => undefined);
    this.maps.set(url, map);
    for (const oldest of this.maps.keys()) if (this.maps.size > MOST_MAPS) this.maps.delete(oldest);
    return map;
  }

  private async fetch(url: string): Promise<{ text: string; mapUrl: string | null } | null | undefined> {
    this.fetching.add(url);
    return this.frameFor(url)?.call("fetchSource", url);
  }

  private async load(url: string): Promise<TraceMap | undefined> {
    const { text = "", mapUrl } = (await this.fetch(url)) ?? {};
    const link = mapUrl ?? /^sourceMappingURL=(\S+)/.exec(text.slice(text.lastIndexOf("sourceMappingURL=")))?.[1];
    if (!link) return undefined;
    if (link.startsWith("data:")) return new AnyMap(await (await fetch(link)).text(), url);
    const { href } = new URL(link, url);
    const map = await this.fetch(href);
    return map ? new AnyMap(map.text, href) : undefined;
  }
}

export function placeOf({ path, line }: Site): string {
  // A source map is the page's own text.
  const shown = clip(path.replace(/[\p{C}\p{Zl}\p{Zp}()]/gu, "_"), 200);
  return line ? `${shown}:${line}` : shown;
}
