import { appendFileSync, cpSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { Page, probe } from "./site";
import { eventually } from "./wait";
import { freePort, stop, type World } from "./world";

export const APPS = resolve("test/fixtures/apps");

let stopLast = async () => {};

export interface App {
  url: string;
  page: Page;
  /** `file:line` from the workspace's root, of the last line of a source file that holds the text. */
  placeOf: (file: string, text: string) => string;
}

/** Runs one of the sample apps in Vite's development server, a few folders down in the workspace. */
export async function startApp(world: World, name: "react" | "react18" | "vue" | "svelte"): Promise<App> {
  const port = await freePort();
  const folder = `apps/${name}`;
  const root = join(world.project, folder);
  // Two apps with the same paths would make a source ambiguous.
  await stopLast();
  rmSync(join(world.project, "apps"), { recursive: true, force: true });
  cpSync(join(APPS, name.replace("18", "")), root, { recursive: true });
  const page = new Page(world.site, `/${name}-${port}`, `http://127.0.0.1:${port}/`);
  appendFileSync(join(root, "index.html"), probe(JSON.stringify(`127.0.0.1:${world.site.port}${page.path}`)));
  for (const file of ["vite.config.js", "package.json"]) cpSync(join(APPS, file), join(root, file));
  symlinkSync(join(APPS, "node_modules"), join(root, "node_modules"));
  const args = [join(APPS, "node_modules/vite/bin/vite.js"), root, "--port", String(port), "--configLoader", "native"];
  const server = world.spawn(process.execPath, args, { APP: name, API: world.site.url("") });
  stopLast = () => stop(server);
  await eventually(`Vite serves ${name}`, () => server.output().includes("ready in") || server.exitCode, 60_000);
  if (server.exitCode) throw new Error(server.output());
  const { url } = page;
  // The first request for a dependency waits while Vite bundles them.
  const main = await (await fetch(`${url}src/main.${name.startsWith("react") ? "tsx" : "js"}`)).text();
  await fetch(new URL(/"(\/[^"]*deps\/[^"]+)"/.exec(main)![1]!, url));
  return {
    url,
    page,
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
