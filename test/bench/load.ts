import assert from "node:assert/strict";
import { type ChildProcess, execFileSync } from "node:child_process";
import { BrokerClient } from "../../src/broker/client";
import { StateFolder } from "../../src/store/folder";
import { DEFAULT_TOOLSETS } from "../../src/store/policy";
import { Pipeline } from "../../src/tools/pipeline";
import { diskWorkspace } from "../../src/tools/workspace";
import { pairedBrowser, type User } from "../support/user";
import { eventually, sleep } from "../support/wait";
import { stop, World } from "../support/world";
import { median, printTable, timed } from "./figures";

const AGENTS = 8;
const KILL_EVERY_MS = 4000;
const PAGE = (
  name: string,
) => `<h1>${name}</h1><button id=b onclick="textContent = 'Count ' + ++clicks">Count 0</button>
  <input id=f oninput="edits++" onkeydown="keys += event.key === 'F2'"><script>var clicks = 0, edits = 0, keys = 0</script>`;

type Host = ChildProcess & { output(): string };

async function workerMegabytes(user: User): Promise<number> {
  const sessionId = await user.attach((await user.worker()).targetId);
  await user.send("HeapProfiler.collectGarbage", {}, sessionId);
  const { usedSize } = await user.send("Runtime.getHeapUsage", {}, sessionId);
  await user.send("Target.detachFromTarget", { sessionId });
  return usedSize / 2 ** 20;
}

function residentMegabytes({ pid }: ChildProcess): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)], { encoding: "utf8" })) / 1024;
}

/** An agent on the real pipeline and client. Unlike `tabwire mcp` it never hosts, so the host can always be killed. */
async function startAgent(world: World, index: number) {
  const name = `Agent ${index}`;
  const client = new BrokerClient(
    { venue: { port: world.port, state: new StateFolder(world.home, () => {}) } },
    { id: `load-${index}`, label: name, lasting: false },
  );
  world.atEnd(() => client.leave());
  const pipeline = new Pipeline(
    client,
    diskWorkspace(async () => []),
    () => ({ toolsets: DEFAULT_TOOLSETS, timeoutMs: 30_000 }),
  );
  const expect = async (tool: string, args: object, wanted: string) => {
    const { text, code } = await pipeline.call(`browser_${tool}`, args, new AbortController());
    assert.ok(!code && text.includes(wanted), `${name}: ${tool} should show ${wanted}: ${text}`);
  };
  const page = world.site.page(PAGE(name));
  await expect("open", { url: page.url }, name);
  const sent = { clicks: 0, edits: 0, keys: 0 };
  const actions = [
    () => expect("click", { selector: "#b" }, `"Count ${++sent.clicks}"`),
    () => expect("type", { selector: "#f", text: String(sent.edits++ % 10) }, "typed"),
    () => expect("snapshot", {}, `# ${name}\n`),
    () => expect("press_key", { key: "F2" }, "pressed F2").then(() => sent.keys++),
  ];
  let turn = 0;
  return {
    async act(count: number) {
      for (let done = 0; done < count; done++) await actions[turn++ % actions.length]!();
    },
    // Replacing a value is a Backspace and a key: two edits, but for the first.
    verify: async () => assert.deepEqual(await page.evaluate("({ clicks, edits: (edits + 1) / 2, keys })"), sent),
  };
}

export async function measureLoad(total: number): Promise<void> {
  const world = await World.create();
  try {
    const hosts: Host[] = [await world.start("serve"), await world.start("serve")];
    const user = await pairedBrowser(world, "own");
    await user.closePage("popup");
    const agents = await Promise.all(Array.from({ length: AGENTS }, (_, index) => startAgent(world, index)));
    const rows: (string | number)[][] = [];
    const phase = async (name: string, count: number, host?: Host) => {
      const ms = await timed(() => Promise.all(agents.map((agent) => agent.act(count / AGENTS))));
      for (const agent of agents) await agent.verify();
      rows.push([
        name,
        count,
        (count / ms) * 1000,
        (await workerMegabytes(user)).toFixed(1),
        host ? residentMegabytes(host) : "restarted",
      ]);
    };

    const recoveries: number[] = [];
    const killing = new AbortController();
    const killer = (async () => {
      while (await sleep(KILL_EVERY_MS, true, killing).catch(() => false)) {
        await stop(hosts.shift()!, "SIGKILL");
        recoveries.push(await timed(() => eventually("the guest hosts", () => hosts[0]!.output().includes("Hosting"))));
        hosts.push(await world.start("serve"));
      }
    })();
    for (const quarter of [1, 2, 3, 4])
      await phase(`With kills, quarter ${quarter}`, Math.ceil(total / 4 / AGENTS) * AGENTS).catch(
        (error) => (killing.abort(), Promise.reject(error)),
      );
    killing.abort();
    await killer;
    for (const part of [1, 2, 3])
      await phase(`One host, part ${part}`, Math.ceil(total / 8 / AGENTS) * AGENTS, hosts[0]);
    printTable(
      `${AGENTS} agents: nothing lost, doubled or misrouted`,
      ["Phase", "Actions", "Per second", "Worker heap, MB", "Host RSS, MB"],
      rows,
    );
    console.log(
      `\n${recoveries.length} hosts killed. A guest served again after ${Math.round(median(recoveries))} ms (median), ${Math.round(Math.max(...recoveries))} ms at worst.`,
    );
  } finally {
    await world.end();
  }
}

export async function measureWakeUp(): Promise<void> {
  const world = await World.create();
  try {
    await world.start("launch", "chromium", "--headless");
    await sleep(65_000);
    const ms = await timed(async () =>
      (await world.agent()).call("open", { url: world.site.page("<p>Awake</p>").url }),
    );
    console.log(
      `\nAfter 65 s with no broker, an agent's first page was open ${Math.round(ms)} ms after its process started.`,
    );
  } finally {
    await world.end();
  }
}
