// Builds, and packs everything that a release is made of.
const { execFileSync } = require("node:child_process");
const { readdirSync, readFileSync, renameSync, statSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { createVSIX } = require("@vscode/vsce");
const { zipSync } = require("fflate");
const { name, version } = require("../package.json");

/** What Mozilla's reviewers need to build the add-on again, with `npm ci && npm run build`. */
const SOURCES =
  ".gitignore .npmignore browser-extension media scripts skills src webview esbuild.js package.json package-lock.json tsconfig.base.json tsconfig.json LICENSE README.md docs";

function filesIn(root, path) {
  if (statSync(join(root, path)).isFile()) return [path];
  return readdirSync(join(root, path)).flatMap((entry) => filesIn(root, path ? `${path}/${entry}` : entry));
}

function zip(target, root, paths) {
  const files = paths.flatMap((path) => filesIn(root, path)).map((path) => [path, readFileSync(join(root, path))]);
  writeFileSync(`dist/${name}-${target}.zip`, zipSync(Object.fromEntries(files)));
}

/** A store shows the README away from the repository, so its links must be absolute there. */
function readmeLinks() {
  const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: repository, GITHUB_SHA: commit } = process.env;
  if (!repository) return { rewriteRelativeLinks: false };
  return {
    baseContentUrl: `${server}/${repository}/blob/${commit}`,
    baseImagesUrl: `${server}/${repository}/raw/${commit}`,
  };
}

async function main() {
  // This builds first, through the `prepare` script.
  execFileSync(
    process.execPath,
    [process.env.npm_execpath, "pack", "--loglevel=warn", "--ignore-scripts=false", "--pack-destination", "dist"],
    { stdio: "inherit" },
  );
  renameSync(`dist/${name}-${version}.tgz`, `dist/${name}.tgz`);
  for (const browser of ["chromium", "firefox"]) zip(browser, `dist/browser/${browser}`, [""]);
  zip("sources", ".", SOURCES.split(" "));
  await createVSIX({
    packagePath: `dist/${name}.vsix`,
    dependencies: false,
    allowMissingRepository: true,
    ...readmeLinks(),
  });
}

void main();
