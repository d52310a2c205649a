import { sleep } from "../support/wait";
import type { World } from "../support/world";
import type { Contender } from "./contenders";
import { median, printTable, THINK_MS, timed, tokensOf } from "./figures";
import { measureFloors } from "./floors";
import { rowsFor } from "./rows";

export async function measureSpeed(contenders: Contender[], world: World, rounds: number, only: RegExp): Promise<void> {
  const times: (string | number)[][] = [];
  const costs: string[][] = [];
  const ratios: number[] = [];
  const rows = rowsFor(world.site);
  const floors = contenders.length > 1 ? await measureFloors(world, rounds) : {};
  for (const row of rows.filter(({ name }) => only.test(name))) {
    const samples = contenders.map(() => ({ ms: [] as number[], cost: "" }));
    // The first round warms up. Each round starts with another contender.
    for (let round = 0; round <= rounds; round++) {
      for (const turn of contenders.keys()) {
        const index = (turn + round) % contenders.length;
        const contender = contenders[index]!;
        const work = await row.prepare(contender, round);
        await sleep(THINK_MS + Math.random() * 17);
        Object.assign(contender, { calls: 0, replies: [] });
        const ms = await timed(work);
        if (round > 0) samples[index]!.ms.push(ms);
        if (round === 1)
          samples[index]!.cost = `${contender.calls} / ${tokensOf(contender.replies).toLocaleString("en")}`;
      }
    }
    const [own = 0, ...peers] = samples.map(({ ms }) => median(ms));
    ratios.push(Math.min(...peers) / own);
    times.push([
      row.name,
      own,
      ...peers,
      peers.length > 0 ? `${ratios.at(-1)!.toFixed(2)}x` : "",
      floors[row.name] ?? "",
    ]);
    costs.push([row.name, ...samples.map(({ cost }) => cost)]);
  }
  const names = contenders.map(({ name }) => name);
  printTable(`Median milliseconds of ${rounds} rounds`, ["Row", ...names, "Fastest peer / Tabwire", "Floor"], times);
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  if (contenders.length > 1) console.log(`\nGeometric mean: ${mean.toFixed(2)}x`);
  printTable("Calls / tokens", ["Row", ...names], costs);
}
