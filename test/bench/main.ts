// npm run bench -- [folder of saved pages] [--parts speed,pages,scale] [--rows pattern] [--rounds 7] [--alone]
import { execFileSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { World } from "../support/world";
import { PEER_VERSIONS, startContenders } from "./contenders";
import { tokensOf } from "./figures";
import { measurePages, measureScale } from "./pages";
import { measureSpeed } from "./speed";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    parts: { type: "string", default: "speed,pages,scale" },
    rows: { type: "string", default: "" },
    rounds: { type: "string", default: "7" },
    alone: { type: "boolean", default: false },
  },
});

async function main(): Promise<void> {
  const world = await World.create();
  try {
    const contenders = await startContenders(world, !values.alone);
    const tabwire = contenders[0]!;
    const browser = execFileSync(world.env["TABWIRE_BROWSER"]!, ["--version"], {
      encoding: "utf8",
      stdio: "pipe",
    }).trim();
    console.log(`${browser}; Node ${process.version}; ${availableParallelism()} cores; ${PEER_VERSIONS}`);
    console.log(
      `Tabwire's tool list: ${tokensOf([JSON.stringify((await tabwire.agent.client.listTools()).tools)])} tokens`,
    );
    const parts: Record<string, () => Promise<void>> = {
      speed: () => measureSpeed(contenders, world.site, Number(values.rounds), new RegExp(values.rows, "i")),
      pages: () => measurePages(contenders, world, positionals[0]),
      scale: () => measureScale(tabwire, world.site),
    };
    for (const name of values.parts.split(",")) await parts[name]!();
  } finally {
    await world.end();
  }
}

void main();
