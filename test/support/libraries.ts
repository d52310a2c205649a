import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { buildSync } from "esbuild";
import type { Site } from "./site";

const LIBRARIES = resolve("test/fixtures/libraries");
const TYPES: Record<string, string> = { js: "text/javascript", css: "text/css" };

const built = new Map<string, [name: string, text: string][]>();

function tagsFor(site: Site, files: [name: string, text: string][]): string {
  const tags = files.map(([name, text]) => {
    const url = site.file(`/${name}`, text, `${TYPES[name.split(".").at(-1)!]}; charset=utf-8`);
    return name.endsWith(".css") ? `<link rel=stylesheet href="${url}">` : `<script src="${url}"></script>`;
  });
  return tags.join("");
}

/** The markup of a page that runs one of the entries in `test/fixtures/libraries/pages`. */
export function libraryPage(site: Site, entry: string, widget = ""): string {
  if (!built.has(entry)) {
    const options = {
      bundle: true,
      write: false,
      outdir: "out",
      jsx: "automatic",
      minify: true,
      tsconfigRaw: "{}",
    } as const;
    const { outputFiles } = buildSync({ ...options, entryPoints: [join(LIBRARIES, "pages", entry)] });
    built.set(
      entry,
      outputFiles.map(({ path, text }) => [basename(path), text]),
    );
  }
  return `<div id=app></div><script>var widget = "${widget}"</script>${tagsFor(site, built.get(entry)!)}`;
}

export function jqueryUi(site: Site): string {
  const paths = [
    "jquery/dist/jquery.min.js",
    "jquery-ui/dist/jquery-ui.min.js",
    "jquery-ui/dist/themes/base/jquery-ui.min.css",
  ];
  return tagsFor(
    site,
    paths.map((path) => [basename(path), readFileSync(join(LIBRARIES, "node_modules", path), "utf8")]),
  );
}
