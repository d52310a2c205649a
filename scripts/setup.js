// Installs what a command needs on a fresh machine: `node scripts/setup.js packages chromium display vscode`.
// It runs before `npm ci`, so it uses nothing but Node.
const { spawnSync } = require("node:child_process");
const { createHash } = require("node:crypto");
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { homedir } = require("node:os");
const { basename, delimiter, join } = require("node:path");

const ROOT = join(__dirname, "..");
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tabwire-dev");
const CODE_SERVER = join(CACHE, "code-server", "bin", "code-server");
const ACTIONLINT = join(CACHE, "actionlint", "bin", "actionlint");

function onPath(name) {
  return (process.env.PATH ?? "").split(delimiter).some((folder) => existsSync(join(folder, name)));
}

function fail(what, command) {
  console.error(`\nCould not install ${what}. Run this, then try again:\n\n  ${command}\n`);
  process.exit(1);
}

function run(command, cwd = ROOT) {
  console.log(`> ${command}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return spawnSync(command, { cwd, env, shell: true, stdio: ["ignore", "inherit", "inherit"] }).status === 0;
}

/** Installs a folder's npm packages, unless that has been done for this very lock file. */
function installPackages(folder) {
  const stamp = join(folder, "node_modules", ".tabwire-lock");
  const hash = createHash("sha256")
    .update(readFileSync(join(folder, "package-lock.json")))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === hash) return;
  const command = "npm ci --ignore-scripts --include=dev";
  if (!run(command, folder)) fail("the npm packages", `cd ${folder} && ${command}`);
  writeFileSync(stamp, hash);
}

function installWithApt(what, packages) {
  const command = (sudo) => `${sudo}apt-get update && ${sudo}apt-get install -y ${packages}`;
  if (!onPath("apt-get") || !run(command(process.getuid?.() === 0 ? "" : "sudo -n "))) fail(what, command("sudo "));
}

function installWithConda(what, program) {
  const command = `micromamba create -y -q -p "${join(program, "..", "..")}" -c conda-forge ${basename(program)}`;
  if (existsSync(program)) return;
  if (!onPath("micromamba")) fail(what, `"\${SHELL}" <(curl -L micro.mamba.pm/install.sh) && ${command}`);
  if (!run(command)) fail(what, command);
}

const steps = {
  packages: () => installPackages(ROOT),
  libraries: () => ["libraries", "apps"].forEach((name) => installPackages(join(ROOT, "test", "fixtures", name))),
  async chromium() {
    require("tsx/cjs");
    const { findBrowser } = require("../src/launcher/find.ts");
    if (await findBrowser("chromium", process.env.TABWIRE_BROWSER).catch(() => undefined)) return;
    if (process.platform === "darwin") fail("a browser", "brew install --cask google-chrome");
    if (process.platform === "win32") fail("a browser", "winget install Google.Chrome");
    installWithApt("Chromium", "chromium fonts-liberation");
  },
  firefox() {
    if (!onPath("firefox") && !onPath("firefox-esr")) installWithApt("Firefox", "firefox-esr");
  },
  display() {
    if (process.platform === "linux" && !["Xvfb", "xdotool", "openbox"].every(onPath))
      installWithApt("a virtual display", "--no-install-recommends xvfb xauth xdotool openbox");
  },
  vscode: () => installWithConda("VS Code for the tests", CODE_SERVER),
  actionlint: () => installWithConda("actionlint", ACTIONLINT),
};

async function main() {
  for (const name of process.argv.slice(2)) await steps[name]();
}

if (require.main === module) void main();
module.exports = { ACTIONLINT, CACHE, CODE_SERVER, ROOT, run };
