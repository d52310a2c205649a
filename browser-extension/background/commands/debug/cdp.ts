import type { Protocol } from "devtools-protocol";
import type { Params } from "../../../../src/protocol/commands";
import { Failure, messageOf } from "../../../../src/protocol/failure";
import type { Reply } from "../../../../src/protocol/frames";
import { matchesUrl } from "../../../../src/protocol/urls";
import { quote } from "../../../../src/protocol/wording";
import { inquiries } from "../../human/inquiries";
import type { Task } from "../../task";
import { boundedContent } from "../listing";

/**
 * What stays inside one frame tree. Left out is whatever navigates, sends input, captures, touches cookies, storage or
 * files, runs in later documents, or hands out objects from the extension's own world.
 */
const METHODS: Record<string, string> = {
  Accessibility: "enable disable getFullAXTree getPartialAXTree getRootAXNode getChildAXNodes queryAXTree",
  CSS: "enable disable forcePseudoState getBackgroundColors getComputedStyleForNode getInlineStylesForNode getMatchedStylesForNode getMediaQueries getPlatformFontsForNode startRuleUsageTracking stopRuleUsageTracking takeCoverageDelta",
  DOM: "enable disable describeNode focus getAttributes getBoxModel getContentQuads getDocument getNodeForLocation getOuterHTML querySelector querySelectorAll removeAttribute removeNode requestNode resolveNode scrollIntoViewIfNeeded setAttributeValue setNodeValue setOuterHTML",
  DOMSnapshot: "captureSnapshot",
  Emulation:
    "setCPUThrottlingRate setEmulatedMedia setEmulatedVisionDeficiency setTimezoneOverride setTouchEmulationEnabled setUserAgentOverride",
  Network: "setBypassServiceWorker setCacheDisabled",
  Page: "getFrameTree getLayoutMetrics",
  Performance: "enable disable getMetrics",
  Runtime: "awaitPromise callFunctionOn evaluate getHeapUsage getProperties releaseObject",
};
/** With one of these, code would run in a context of the caller's choosing, such as the extension's. */
const CONTEXT = /contextId$/i;

function originsIn({ frame, childFrames = [] }: Protocol.Page.FrameTree): string[] {
  return [frame.url.startsWith("http") ? frame.url : frame.securityOrigin, ...childFrames.flatMap(originsIn)];
}

export async function rawCommand(task: Task, { method, params = {}, frame, maxTokens }: Params<"cdp">): Promise<Reply> {
  inquiries.refuseInput(task.tab.id);
  const [domain = "", name = "", extra] = method.split(".");
  const known = Object.hasOwn(METHODS, domain) ? METHODS[domain] : undefined;
  if (!known?.split(" ").includes(name) || extra !== undefined) {
    const offer = known ? `${domain} offers ${known}` : `the domains are ${Object.keys(METHODS).join(", ")}`;
    throw new Failure(
      "forbidden_method",
      `${quote(method)} is not offered, as it could get round the site and file rules; ${offer}`,
    );
  }
  if (Object.keys(params).some((key) => CONTEXT.test(key)))
    throw new Failure(
      "forbidden_method",
      "a context cannot be chosen by id; pass frame, or use browser_eval with a ref",
    );
  const { session } = task.debugger("take raw commands");
  const trees = await task.guard(session.frameTrees());
  const [chosen, another] =
    frame === undefined ? trees.slice(0, 1) : trees.slice(1).filter(({ tree }) => matchesUrl(tree.frame.url, frame));
  if (!chosen || another)
    throw new Failure(
      chosen ? "ambiguous" : "not_found",
      "frame must be a part of the URL of one cross-site frame; the others belong to the page's own session",
    );
  for (const origin of originsIn(chosen.tree)) if (origin.startsWith("http")) await task.checkSite(origin);
  const sending = session.sendRaw(method, params, chosen.sessionId).catch((error: unknown) => {
    throw new Failure("invalid_input", `the browser refused ${method}: ${messageOf(error)}`);
  });
  const data = await task.guard(sending);
  return { text: boundedContent(JSON.stringify(data ?? {}), maxTokens), data };
}
