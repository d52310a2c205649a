import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { article, catalogue, dashboard } from "../fixtures/generated";
import type { Site } from "../support/site";
import { sleep } from "../support/wait";
import type { World } from "../support/world";
import type { Contender } from "./contenders";
import { median, printTable, timed, tokensOf } from "./figures";

/** The browser's own account of what is visible, less text that is clipped to a dot or pushed off the page. */
const VISIBLE = `(() => {
  for (const element of document.body.querySelectorAll("*")) {
    const { width, height, right, bottom } = element.getBoundingClientRect();
    const style = getComputedStyle(element);
    const isDot = (width <= 1 || height <= 1) && style.overflow !== "visible";
    if (isDot || right < 0 || bottom < 0 || style.opacity === "0") element.dataset.unseen = "";
  }
  document.head.append(Object.assign(document.createElement("style"), { textContent: "[data-unseen] { display: none !important }" }));
  const links = [...document.querySelectorAll("a[href]")].filter((link) => link.checkVisibility({ visibilityProperty: true }));
  return { text: document.body.innerText, links: links.map((link) => link.innerText), elements: document.querySelectorAll("*").length };
})()`;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{sc=Han}|[^\P{L}\p{sc=Han}]+|\p{N}+/gu) ?? [];
}

/** The share of `wanted` that `found` holds, counting repeats. */
function kept(wanted: string[], found: string[]): string {
  const stock = new Map<string, number>();
  for (const item of found) stock.set(item, (stock.get(item) ?? 0) + 1);
  const held = wanted.filter((item) => stock.set(item, (stock.get(item) ?? 0) - 1).get(item)! >= 0);
  return `${((100 * held.length) / wanted.length).toFixed(1)}%`;
}

function linksKept(links: string[], snapshot: string): string {
  const mentions = [...snapshot.matchAll(/^e\d+ \w+ (.*)$|\[((?:[^[\]\n]|\[[^[\]\n]*\])*)\]\(e\d+\)/gm)];
  const unused = mentions.map((match) => wordsOf(match[1] ?? match[2]!).join(""));
  const wanted = links.map((link) => wordsOf(link.trim().split("\n")[0]!).join("")).filter(Boolean);
  // Exact names are matched first, so that a short link does not use up a longer one's mention.
  const take = (test: (mention: string) => boolean) =>
    unused.findIndex(test) >= 0 && unused.splice(unused.findIndex(test), 1);
  const missing = wanted
    .filter((link) => !take((mention) => mention === link))
    .filter((link) => !take((mention) => mention.includes(link)));
  return `${(100 - (100 * missing.length) / wanted.length).toFixed(1)}%`;
}

function pagesIn(folder: string | undefined, site: Site): [string, string][] {
  const saved = folder ? readdirSync(folder).filter((name) => name.endsWith(".html")) : [];
  const pages = [
    ...saved.map((name) => [name, readFileSync(join(folder!, name), "utf8")]),
    ["generated article", article(68, 21)],
    ["generated table", dashboard(270)],
    ["generated cards", catalogue(230)],
  ];
  return pages.map(([name, html], index) => [name!, site.file(`/saved${index}`, html!)]);
}

export async function measurePages(contenders: Contender[], world: World, folder: string | undefined): Promise<void> {
  const oracle = await chromium.launch({ executablePath: world.env["TABWIRE_BROWSER"] });
  const oraclePage = await oracle.newPage();
  // The settle option does not change a snapshot.
  const distinct = contenders.filter(({ name }) => !name.includes("settle"));
  const rows = [];
  const totals = distinct.map(() => 0);
  for (const [name, url] of pagesIn(folder, world.site)) {
    await oraclePage.goto(url);
    const visible: any = await oraclePage.evaluate(VISIBLE);
    await oraclePage.goto("about:blank");
    const results = [];
    for (const contender of distinct) {
      await contender.send(contender.dialect.open(url));
      const ms = [];
      for (let round = 0; round < 5; round++)
        ms.push(await sleep(100).then(() => timed(() => contender.send(contender.dialect.look(true)))));
      results.push({
        ms: median(ms),
        text: contender.replies.at(-1)!,
        tokens: tokensOf(contender.replies.splice(0).slice(-1)),
      });
    }
    results.forEach(({ tokens }, index) => (totals[index]! += tokens));
    const [own, ...peers] = results;
    const best = (key: "ms" | "tokens") => Math.min(...peers.map((peer) => peer[key]));
    const words = kept(wordsOf(visible.text), wordsOf(own!.text.replace(/\]\(e\d+\)|\[/g, "")));
    rows.push([
      name,
      visible.elements,
      own!.tokens,
      best("tokens"),
      (own!.tokens / best("tokens")).toFixed(2),
      words,
      linksKept(visible.links, own!.text),
      own!.ms,
      best("ms"),
      `${(best("ms") / own!.ms).toFixed(1)}x`,
    ]);
  }
  await oracle.close();
  printTable(
    "Whole snapshots",
    ["Page", "Elements", "Tokens", "Leanest peer", "Share", "Words kept", "Links kept", "ms", "Fastest peer", "Speed"],
    rows,
  );
  console.log(
    `\nTotal tokens: ${distinct.map(({ name }, index) => `${name} ${totals[index]!.toLocaleString("en")}`).join(", ")}`,
  );
}

export async function measureScale({ agent }: Contender, site: Site): Promise<void> {
  const rows = [];
  const pages = {
    "article, 2,000 elements": article(45),
    "article, 200,000 elements": article(4550),
    "table, 200,000 elements": dashboard(18_200),
  };
  for (const [name, html] of Object.entries(pages)) {
    await agent.call("navigate", { url: site.file(`/scale${rows.length}`, html) });
    for (const place of ["top", "bottom"]) {
      await agent.call("scroll", { to: place });
      await sleep(1000);
      let reply = "";
      const ms = [];
      for (let round = 0; round < 3; round++) ms.push(await timed(async () => (reply = await agent.call("snapshot"))));
      rows.push([`${name}, at its ${place}`, median(ms), tokensOf([reply])]);
    }
  }
  printTable("Default snapshots of large pages", ["Page", "ms", "Tokens"], rows);
}
