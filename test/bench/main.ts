// npm run bench -- [folder of saved pages] [--parts speed,pages,scale,interfaces,overheads,load,wake] [--rows pattern] [--rounds 7] [--alone]
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { World } from "../support/world";
import { PEER_VERSIONS, startContenders } from "./contenders";
import { tokensOf } from "./figures";
import { measureInterfaces } from "./interfaces";
import { measureLoad, measureWakeUp } from "./load";
import { measureOverheads } from "./overheads";
import { measurePages, measureScale } from "./pages";
import { measureSpeed } from "./speed";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    parts: { type: "string", default: "speed,pages,scale,interfaces,overheads,load,wake" },
    rows: { type: "string", default: "" },
    rounds: { type: "string", default: "7" },
    actions: { type: "string", default: "10000" },
    alone: { type: "boolean", default: false },
  },
});

async function compare(parts: string[]): Promise<void> {
  const world = await World.create();
  try {
    const contenders = await startContenders(world, !values.alone);
    const tabwire = contenders[0]!;
    const browser = execFileSync(world.env["TABWIRE_BROWSER"]!, ["--version"], { encoding: "utf8", stdio: "pipe" });
    console.log(`${browser.trim()}; Node ${process.version}; ${availableParallelism()} cores; ${PEER_VERSIONS}`);
    const { tools } = await tabwire.agent.client.listTools();
    console.log(`Tabwire's tool list: ${tokensOf([JSON.stringify(tools)])} tokens`);
    if (parts.includes("speed"))
      await measureSpeed(contenders, world, Number(values.rounds), new RegExp(values.rows, "i"));
    if (parts.includes("pages")) await measurePages(contenders, world, positionals[0]);
    if (parts.includes("scale")) await measureScale(tabwire, world.site);
  } finally {
    await world.end();
  }
}

async function main(): Promise<void> {
  const parts = values.parts.split(",");
  if (parts.some((part) => ["speed", "pages", "scale"].includes(part))) await compare(parts);
  if (parts.includes("interfaces")) await measureInterfaces(3);
  if (parts.includes("overheads")) await measureOverheads();
  if (parts.includes("load")) await measureLoad(Number(values.actions));
  if (parts.includes("wake")) await measureWakeUp();
}

void main();
