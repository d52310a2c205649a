// npm runs this before it packs the project, which includes an install from a git URL.
const { existsSync, mkdirSync, realpathSync, rmSync } = require("node:fs");
const { join } = require("node:path");
const { ROOT, run } = require("./setup");

// For `npm install --global <git URL>`, npm prepares its temporary clone with a global install too. That fetches no
// packages, and leaves a link to the clone where the real package is about to be unpacked.
if (process.env.npm_config_global === "true" && /[/\\]git-clone[^/\\]*$/.test(ROOT)) {
  const installed = join(
    process.env.npm_config_global_prefix,
    process.platform === "win32" ? "" : "lib",
    "node_modules",
    "tabwire",
  );
  if (existsSync(installed) && realpathSync(installed) === realpathSync(ROOT)) {
    rmSync(installed);
    mkdirSync(installed);
  }
  if (!existsSync(join(ROOT, "node_modules")))
    run(`npm ci --ignore-scripts --include=dev --global=false --prefix "${ROOT}"`);
}

process.exitCode = run("node esbuild.js") ? 0 : 1;
