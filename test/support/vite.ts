import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { eventually } from "./wait";
import { freePort, type World } from "./world";

export const APPS = resolve("test/fixtures/apps");

export interface App {
  url: string;
  /** `file:line` from the workspace's root, of the last line of a source file that holds the text. */
  placeOf: (file: string, text: string) => string;
}

/** Runs one of the sample apps in Vite's development server, a few folders down in the workspace. */
export async function startApp(world: World, name: "react" | "react18" | "vue" | "svelte"): Promise<App> {
  const folder = `apps/${name}`;
  const root = join(world.project, folder);
  cpSync(join(APPS, name.replace("18", "")), root, { recursive: true });
  for (const file of ["vite.config.js", "package.json"]) cpSync(join(APPS, file), join(root, file));
  symlinkSync(join(APPS, "node_modules"), join(root, "node_modules"));
  const port = await freePort();
  const args = [join(APPS, "node_modules/vite/bin/vite.js"), root, "--port", String(port), "--configLoader", "native"];
  const server = world.spawn(process.execPath, args, { APP: name, API: world.site.url("") });
  await eventually(`Vite serves ${name}`, () => server.output().includes("ready in") || server.exitCode, 60_000);
  if (server.exitCode) throw new Error(server.output());
  const url = `http://127.0.0.1:${port}/`;
  // The first request for a dependency waits while Vite bundles them.
  const main = await (await fetch(`${url}src/main.${name.startsWith("react") ? "tsx" : "js"}`)).text();
  await fetch(new URL(/"(\/[^"]*deps\/[^"]+)"/.exec(main)![1]!, url));
  return {
    url,
    placeOf(file, text) {
      const line =
        readFileSync(join(root, "src", file), "utf8")
          .split("\n")
          .findLastIndex((each) => each.includes(text)) + 1;
      if (line === 0) throw new Error(`${file} lacks ${text}`);
      return `${folder}/src/${file}:${line}`;
    },
  };
}
