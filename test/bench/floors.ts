import { chromium } from "playwright-core";
import { sleep } from "../support/wait";
import type { World } from "../support/world";
import { THINK_MS, timed } from "./figures";

/** The least that a row can take: the best round of bare DevTools commands in a browser with no extension, and no reading of the page. */
export async function measureFloors(world: World, rounds: number): Promise<Record<string, number>> {
  const browser = await chromium.launch({ executablePath: world.env["TABWIRE_BROWSER"] });
  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await session.send("Page.enable");
  const open = async (path: string) => {
    const parsed = new Promise((resolve) => session.once("Page.domContentEventFired", resolve));
    await session.send("Page.navigate", { url: world.site.url(path) });
    await parsed;
  };
  const shows = (text: string) => {
    const expression = `new Promise((done) => { const look = () => out.textContent === "${text}" && done(); look(); new MutationObserver(look).observe(out, { childList: true }) })`;
    return session.send("Runtime.evaluate", { expression, awaitPromise: true });
  };
  const click = async (name: string, result: string) => {
    const { x, y } = (await page.getByRole("button", { name }).boundingBox())!;
    const event = { x: x + 5, y: y + 5, button: "left", clickCount: 1 } as const;
    return async () => {
      await Promise.all(
        (["mousePressed", "mouseReleased"] as const).map((type) =>
          session.send("Input.dispatchMouseEvent", { type, ...event }),
        ),
      );
      await shows(result);
    };
  };
  const rows: Record<string, () => Promise<() => Promise<unknown>>> = {
    "Open a small page": async () => () => open("/small"),
    "Open a long article": async () => () => open("/article"),
    Click: () => click("Count", "Clicked it"),
    "Click with a 100 ms fetch": () => click("Load", "Fetched it"),
    Screenshot: async () => () => session.send("Page.captureScreenshot", { optimizeForSpeed: true }),
  };
  const floors: Record<string, number> = {};
  for (const [name, prepare] of Object.entries(rows)) {
    const samples = [];
    for (let round = 0; round <= rounds; round++) {
      await open(`/small?${round}`);
      const work = await prepare();
      await sleep(THINK_MS + Math.random() * 17);
      samples.push(await timed(work));
    }
    floors[name] = Math.min(...samples);
  }
  await browser.close();
  return floors;
}
