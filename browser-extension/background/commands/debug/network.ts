import type { Params } from "../../../../src/protocol/commands";
import { Failure } from "../../../../src/protocol/failure";
import type { Reply } from "../../../../src/protocol/frames";
import { limits } from "../../../../src/protocol/limits";
import { maskFields, maskHeader } from "../../../../src/protocol/secrets";
import { count, joinLines, quote } from "../../../../src/protocol/wording";
import { consent } from "../../consent";
import { IS_FIREFOX } from "../../environment";
import type { Headers } from "../../records/network";
import type { Route } from "../../routes";
import type { Task } from "../../task";
import { boundedContent } from "../listing";
import { exchangeLine } from "../records";

const MOST_ROUTES = 50;

function maskedHeaders(headers: Headers = {}): Headers {
  const own = Object.entries(headers).filter(([name]) => !/^(?::|sec-)/.test(name));
  return Object.fromEntries(own.map(([name, value]) => [name, maskHeader(name, value)]));
}

export async function showRequest(
  task: Task,
  { id, maxTokens = limits.defaultTokens }: Params<"request">,
): Promise<Reply> {
  const { network, group } = task.tab;
  const exchange = network.exchanges.find(
    (candidate) => candidate.id === id && consent.allows(group, candidate.documentUrl),
  );
  if (!exchange) throw new Failure("not_found", `this tab has no request #${id}; browser_network lists them`);
  // The browser sent that site's cookies, and the page itself may not be able to read the answer.
  await task.checkSite(exchange.url.replace(/^ws/, "http"));
  if (!exchange.requestHeaders && !exchange.responseHeaders && exchange.status !== undefined && !exchange.note)
    throw new Failure("not_found", `the details of #${id} were not kept; repeat the request, as with browser_reload`);
  const bodyOf = async (read: (() => Promise<string | undefined>) | undefined): Promise<string | undefined> => {
    const body = await task.guard(Promise.resolve(read?.()).catch(() => undefined));
    return body && maskFields(body);
  };
  const data = {
    requestHeaders: maskedHeaders(exchange.requestHeaders),
    requestBody: await bodyOf(exchange.requestBody),
    responseHeaders: maskedHeaders(exchange.responseHeaders),
    responseBody: await bodyOf(exchange.responseBody),
  };
  const side = (title: string, headers: Headers, body: string | undefined, share: number): string => {
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`);
    return joinLines(title, boundedContent([...lines, ...(body ? ["", body] : [])].join("\n"), maxTokens * share));
  };
  return {
    data,
    text: joinLines(
      side(`request ${quote(exchangeLine(exchange), 400)}`, data.requestHeaders, data.requestBody, 0.35),
      exchange.status !== undefined &&
        side(
          IS_FIREFOX ? "response" : "response (Chromium withholds Set-Cookie; see browser_cookies)",
          data.responseHeaders,
          data.responseBody,
          0.65,
        ),
      exchange.status !== undefined &&
        data.responseBody === undefined &&
        (exchange.ms === undefined
          ? "Its body has not finished arriving, or the page has not read it; try again."
          : "Its body is not text, or was not kept."),
    ),
  };
}

function describeRoute({ action, method = "", pattern, status = 200, delayMs, hits }: Route): string {
  const how = [action === "mock" && `with ${status}`, delayMs && `after ${delayMs} ms`].filter(Boolean).join(" ");
  return `${[action, method.toUpperCase(), quote(pattern), how].filter(Boolean).join(" ")}: ${count(hits, "request")} so far`;
}

export async function route(
  task: Task,
  { pattern, action: given, group: _, tabId: __, ...how }: Params<"route">,
): Promise<string> {
  const { routes } = task.tab;
  const action = given ?? ((how.body ?? how.status) === undefined ? how.delayMs && "delay" : "mock");
  if (action ? action !== "clear" && pattern === undefined : pattern !== undefined)
    throw new Failure(
      "invalid_input",
      "give a pattern and an action; action clear removes routes, and no argument lists them",
    );
  if (action === "delay" && !how.delayMs) throw new Failure("invalid_input", "say how long, with delayMs");
  if (IS_FIREFOX && action === "mock" && (how.status ?? 200) !== 200)
    throw new Failure("unsupported", "Firefox can mock only with status 200; use action fail, or a Chromium tab");
  if (!IS_FIREFOX) task.debugger("route requests");
  if (action) {
    const isReplaced = (old: Route): boolean =>
      (pattern ?? old.pattern) === old.pattern && (action === "clear" || old.method === how.method);
    const kept = routes.filter((old) => !isReplaced(old));
    if (kept.length >= MOST_ROUTES) throw new Failure("too_large", `a tab may have ${MOST_ROUTES} routes; clear some`);
    routes.splice(
      0,
      routes.length,
      ...kept,
      ...(action !== "clear" && pattern ? [{ ...how, pattern, action, hits: 0 }] : []),
    );
    if (!IS_FIREFOX) await task.guard(task.debugger("route requests").applyRoutes());
  }
  return routes.length > 0
    ? joinLines("this tab's routes, until it is released:", ...routes.map(describeRoute))
    : "this tab has no routes";
}
