export const MOST_REQUESTS = 1000;

export type Headers = Record<string, string>;

export interface Exchange {
  id: number;
  at: number;
  method: string;
  url: string;
  type: string;
  /** The page or frame that made the request. */
  documentUrl: string;
  isTopPage?: boolean;
  status?: number | undefined;
  bytes?: number | undefined;
  /** Present once it has ended. */
  ms?: number;
  failure?: string;
  note?: string;
  /** These are kept only while the agent has the debug toolset. */
  requestHeaders?: Headers;
  responseHeaders?: Headers;
  requestBody?: () => Promise<string | undefined>;
  responseBody?: () => Promise<string | undefined>;
}

/** A URL without the origin that it shares with its page. */
export function shortUrl(url: string, pageUrl = ""): string {
  const origin = `${URL.parse(pageUrl)?.origin}/`;
  return url.startsWith(origin) ? url.slice(origin.length - 1) : url;
}

export function hasFailed({ status = 0, failure }: Exchange): boolean {
  return status >= 400 || failure !== undefined;
}

/** A tab's requests, from whichever source its browser has. */
export class NetworkLog {
  keepsDetails = false;
  readonly exchanges: Exchange[] = [];
  private readonly byKey = new Map<string, Exchange>();
  private lastId = 0;

  constructor(
    private readonly isOwn: (url: string) => boolean,
    private readonly onLoaded: () => void,
  ) {}

  begin(key: string, request: Omit<Exchange, "id" | "at">): Exchange | undefined {
    if (!/^(?:http|ws)/.test(request.url) || (request.type === "fetch" && this.isOwn(request.url))) return undefined;
    const exchange = { ...request, url: request.url.slice(0, 2000), id: ++this.lastId, at: Date.now() };
    if (this.exchanges.push(exchange) > MOST_REQUESTS) this.exchanges.shift();
    this.byKey.delete(key);
    this.byKey.set(key, exchange);
    for (const oldest of this.byKey.keys()) if (this.byKey.size > MOST_REQUESTS) this.byKey.delete(oldest);
    return exchange;
  }

  get topUrl(): string | undefined {
    return this.exchanges.findLast(({ isTopPage }) => isTopPage)?.url;
  }

  /** The latest request for the page or frame at an address. */
  documentAt(address = ""): Exchange | undefined {
    const [wanted] = address.split("#");
    return this.exchanges.findLast(({ type, url }) => type === "document" && url.split("#")[0] === wanted);
  }

  find(key: string): Exchange | undefined {
    return this.byKey.get(key);
  }

  end(key: string, ending: Partial<Exchange>): void {
    const exchange = this.byKey.get(key);
    if (!exchange) return;
    Object.assign(exchange, { ms: Date.now() - exchange.at }, ending);
    if (isCode(exchange)) this.onLoaded();
  }

  since(time: number): Exchange[] {
    return this.exchanges.slice(this.exchanges.findLastIndex(({ at }) => at < time) + 1);
  }

  /** The scripts and stylesheets, requested after `since`, that are still on their way. */
  loadingSince(since: number): string[] {
    return this.since(since)
      .filter((exchange) => isCode(exchange) && exchange.ms === undefined)
      .map(({ url }) => url);
  }
}

function isCode({ type }: Exchange): boolean {
  return type === "script" || type === "stylesheet";
}
