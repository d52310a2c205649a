const { readdirSync, readFileSync } = require("node:fs");
const { join } = require("node:path");

/** The licence of each package that went into some esbuild results. */
function noticesFor(results) {
  const inputs = results.flatMap((result) => Object.keys(result?.metafile?.inputs ?? {}));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...folders]
    .toSorted((a, b) => a.localeCompare(b))
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
      const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
      return [
        `${name} ${version} (${license})`,
        ...files.map((file) => readFileSync(join(folder, file), "utf8").trim()),
      ].join("\n\n");
    });
  return `${notices.join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

module.exports = { noticesFor };
