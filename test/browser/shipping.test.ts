import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import { ACTIONLINT } from "../../scripts/setup";
import { Agent, assertHas, assertLacks, refOf } from "../support/agent";
import { World } from "../support/world";

const namesIn = (archive: string) => Object.keys(unzipSync(readFileSync(`dist/${archive}`)));

describe("a release", () => {
  let world: World;
  beforeEach(async () => (world = await World.create()));
  afterEach(() => world.end());

  const sources = {
    "the tarball": () => resolve("dist/tabwire.tgz"),
    // The sources that Mozilla gets, so that this also shows that they build.
    "a git URL"() {
      const folder = join(world.root, "repository");
      for (const [name, bytes] of Object.entries(unzipSync(readFileSync("dist/tabwire-sources.zip")))) {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), bytes);
      }
      const git = (...args: string[]) =>
        execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
          cwd: folder,
          stdio: "pipe",
        });
      for (const args of [["init"], ["add", "."], ["commit", "-m", "Sources"]]) git(...args);
      return `git+${pathToFileURL(folder).href}`;
    },
  };
  for (const [name, source] of Object.entries(sources)) {
    it(`does the main job when installed from ${name}`, async function () {
      this.timeout(300_000);
      execFileSync(
        "npm",
        ["install", "--global", "--prefix", world.project, "--prefer-offline", "--no-audit", source()],
        {
          cwd: world.project,
          stdio: "pipe",
        },
      );
      const env = { ...world.env, TABWIRE_TOOLSETS: "page,control,execute" };
      const agent = await Agent.overStdio({
        command: join(world.project, "bin/tabwire"),
        args: ["mcp", "--launch", "chromium", "--headless"],
        env,
      });
      world.atEnd(() => agent.close());
      const { url } = world.site.page(
        `<form method=post action="/api?body=Thanks"><input name=n aria-label=Name></form>`,
      );
      assertHas(
        await agent.call("type", { ref: refOf(await agent.call("open", { url }), "Name"), text: "Bo", submit: true }),
        "Thanks",
      );
      assert.equal(world.site.requests.filter(({ body }) => body === "n=Bo").length, 1);
      assertHas(await agent.call("execute", { code: "6 * 7" }), "42");
    });
  }

  it("has a lean .vsix, and zips with their manifest at the root and no key", () => {
    assertLacks(namesIn("tabwire.vsix").join("\n"), /node_modules|\.tsx?$|\.zip$|\.tgz$|test\//m);
    assertHas(namesIn("tabwire.vsix").join("\n"), /readme.md/i, /changelog.md/i, "icon.png", "NOTICES");
    assert.ok(statSync("dist/tabwire.vsix").size < 2_500_000);
    for (const browser of ["chromium", "firefox"]) {
      assertHas(namesIn(`tabwire-${browser}.zip`).join("\n"), /^manifest.json$/m, "NOTICES");
      assertLacks(namesIn(`tabwire-${browser}.zip`).join(), "pairing");
    }
  });

  it("has workflows that pass actionlint, and a dry run that skips each store without credentials", () => {
    const lint = spawnSync(ACTIONLINT, [".github/workflows/test.yml", ".github/workflows/release.yml"], {
      encoding: "utf8",
    });
    assert.deepEqual([lint.status, lint.stdout], [0, ""]);
    const output = execFileSync(process.execPath, ["scripts/publish.js", "--dry-run"], {
      encoding: "utf8",
      env: { OVSX_PAT: "made-up" },
    });
    assert.deepEqual(output.match(/(?<=: )(?:skipped|would run)/g), [
      "skipped",
      "would run",
      "skipped",
      "skipped",
      "skipped",
    ]);
    assertLacks(output, "made-up");
  });
});
