import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { article } from "../fixtures/generated";
import { Editor } from "../support/editor";
import { fillGallery } from "../support/gallery";
import { pairedBrowser } from "../support/user";
import { sleep } from "../support/wait";
import { World } from "../support/world";
import { median, printTable, timed } from "./figures";

type Figure = [what: string, measured: string];

const IDLE_MS = 30_000;
const TICK_MS = 10;

/** What an app does all day: it renders rows with listeners, schedules work, computes and logs. */
const WORKLOAD = `<div id=app></div><script>async function work() {
  const startedAt = performance.now();
  for (let round = 0; round < 20; round++) {
    const rows = JSON.parse(JSON.stringify(Array.from({ length: 200 }, (_, id) => ({ id, name: "Row " + ((id * 7919 + round) % 1000) })))).sort((a, b) => a.name.localeCompare(b.name));
    app.replaceChildren(...rows.map(({ name }) => {
      const row = document.createElement("p");
      row.innerHTML = "<b>" + name + "</b> <button>Edit</button>";
      row.lastChild.addEventListener("click", () => row.remove());
      return row;
    }));
    app.offsetHeight;
    for (let timer = 0; timer < 10; timer++) clearTimeout(setTimeout(() => {}, 100));
    console.debug("rendered", { round });
    await new Promise((done) => { const { port1, port2 } = new MessageChannel(); port1.onmessage = done; port2.postMessage(0) });
  }
  return performance.now() - startedAt;
}</script>`;

/** The difference between the medians of two things that take turns. */
async function gap(rounds: number, first: () => Promise<unknown>, second: () => Promise<unknown>): Promise<string> {
  const [a, b]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    a.push(await timed(first));
    b.push(await timed(second));
  }
  return `${(median(a) - median(b)).toFixed(1)} ms (${median(a).toFixed(1)} against ${median(b).toFixed(1)})`;
}

function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ");
  return (Number(fields[11]) + Number(fields[12])) * TICK_MS;
}

async function inBrowser(world: World): Promise<Figure[]> {
  const host = await world.start("serve");
  const user = await pairedBrowser(world, "own");
  const agent = await world.agent([], "bench", { TABWIRE_TOOLSETS: "page,control,execute" });
  const [controlled, free] = [world.site.page(WORKLOAD), world.site.page(WORKLOAD, "localhost")];
  await agent.call("open", { url: controlled.url });
  await user.inPopup(`chrome.tabs.create({ url: "${free.url}" })`);
  const tabIds = [(await user.tabAt(controlled.url)).id, (await free.seen().then(() => user.tabAt(free.url))).id];
  const times: [number[], number[]] = [[], []];
  for (let round = 0; round < 200; round++) {
    await user.inPopup(`chrome.tabs.update(${tabIds[round % 2]}, { active: true })`);
    await sleep(100);
    times[round % 2]!.push(await [controlled, free][round % 2]!.evaluate("work()"));
  }
  const [slower, usual] = times.map((each) => median(each.slice(5))) as [number, number];

  await agent.call("navigate", { url: world.site.file("/long", article(68)) });
  await world.cli("open", world.site.page("<p>Hello</p>").url);
  const figures: Figure[] = [
    [
      "A controlled page's own scripts",
      `${(100 * (slower / usual - 1)).toFixed(1)}% slower (${slower.toFixed(0)} ms against ${usual.toFixed(0)})`,
    ],
    [
      "A warm `tabwire snapshot`, above bare `node`",
      await gap(
        21,
        () => world.cli("snapshot"),
        () => promisify(execFile)(process.execPath, ["-e", "0"], { env: world.env }),
      ),
    ],
    [
      "A warm `browser_execute` of one call, above that call",
      await gap(
        101,
        () => agent.call("execute", { code: "await browser.tabs()" }),
        () => agent.call("tabs"),
      ),
    ],
  ];

  await user.closePage("popup");
  const { processInfo } = await user.send("SystemInfo.getProcessInfo");
  const isExtension = ({ id }: any) => readFileSync(`/proc/${id}/cmdline`, "utf8").includes("--extension-process");
  const pids: Record<string, number[]> = {
    broker: [host.pid!],
    extension: processInfo.filter(isExtension).map(({ id }: any) => id),
  };
  const used = () => Object.values(pids).map((own) => own.reduce((sum, pid) => sum + cpuMs(pid), 0));
  await sleep(IDLE_MS);
  const before = used();
  await sleep(IDLE_MS);
  const shares = used().map((ms, index): Figure => [
    `CPU of the idle ${Object.keys(pids)[index]}`,
    `${((100 * (ms - before[index]!)) / IDLE_MS).toFixed(2)}% of a core`,
  ]);
  fillGallery(world, (await agent.result("screenshot")).images[0]!, 2000);
  return [...figures, ...shares];
}

async function inEditor(world: World): Promise<Figure[]> {
  const editor = await Editor.start(world);
  const activations = [];
  for (let round = 0; round < 5; round++) {
    await editor.statusShows("Tabwire: 1 browser");
    await editor.runCommand("Developer: Show Running Extensions");
    const row = editor.page.locator(".runtime-extensions-editor .extension", { hasText: "Tabwire" }).first();
    activations.push(Number(/Activation: (\d+)/.exec(await row.innerText())![1]));
    await editor.api("execute", { command: "workbench.action.closeAllEditors" });
    await editor.reload();
  }
  await editor.runCommand("Tabwire: Open the Screenshot Gallery");
  const gallery = await editor.webview("gallery");
  await gallery.getByRole("option").first().waitFor();
  await sleep(2000);
  const frames: number[] = await gallery.evaluate(`(async () => {
    const gaps = [];
    for (let last = await new Promise(requestAnimationFrame); gaps.length < 300; ) {
      document.querySelector(".grid").scrollTop += 40;
      const now = await new Promise(requestAnimationFrame);
      gaps.push(now - last);
      last = now;
    }
    return gaps.sort((a, b) => a - b);
  })()`);
  return [
    [
      "Activation in VS Code, loading the code included",
      `${median(activations.slice(1))} ms, and ${activations[0]} the first time`,
    ],
    [
      "A frame while scrolling 2,000 screenshots",
      `${frames[150]!.toFixed(0)} ms, and ${frames[285]!.toFixed(0)} at the 95th percentile`,
    ],
  ];
}

export async function measureOverheads(): Promise<void> {
  const world = await World.create();
  try {
    printTable("Overheads", ["What", "Measured"], [...(await inBrowser(world)), ...(await inEditor(world))]);
  } finally {
    await world.end();
  }
}
