import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { generatedFiles } from "../../scripts/generated";
import { candidatesFor } from "../../src/launcher/find";

describe("the project", () => {
  it("has no stale generated file", () => {
    for (const [path, text] of Object.entries(generatedFiles()))
      assert.equal(readFileSync(path, "utf8"), text, `Run \`npm run generate\` for ${path}.`);
  });

  it("has a linter that enforces the import boundaries", () => {
    const folder = mkdtempSync(join(tmpdir(), "tw-lint-"));
    const imports = {
      "src/broker/bad.ts": "vscode",
      "src/protocol/bad.ts": "node:fs",
      "browser-extension/page/bad.ts": "../../src/store/keys",
      "webview/bad.ts": "../src/tools/tool",
      "src/vscode/good.ts": "vscode",
      "browser-extension/page/good.ts": "../../src/protocol/frames",
    };
    for (const [path, source] of Object.entries(imports)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), `export { name } from "${source}";\n`);
    }
    cpSync(".oxlintrc.json", join(folder, ".oxlintrc.json"));
    const { stdout } = spawnSync(resolve("node_modules/.bin/oxlint"), ["--format", "unix"], {
      cwd: folder,
      encoding: "utf8",
    });
    rmSync(folder, { recursive: true });
    const flagged = stdout
      .split("\n")
      .filter((line) => line.includes("no-restricted-imports"))
      .map((line) => line.split(":")[0]!);
    assert.deepEqual(
      flagged.toSorted(),
      Object.keys(imports)
        .filter((path) => path.includes("bad"))
        .toSorted(),
    );
  });

  it("looks for Chrome, Chromium, Edge and Brave on each system", () => {
    for (const platform of ["linux", "darwin", "win32"] as const) {
      const candidates = candidatesFor("chromium", platform, { PROGRAMFILES: "C:\\Program Files" }).join();
      for (const name of [/chrome/i, /chromium/i, /edge/i, /brave/i]) assert.match(candidates, name);
    }
  });
});
