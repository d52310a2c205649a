import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { version } from "../../package.json";
import { limits } from "../../src/protocol/limits";
import { Agent, assertHas, assertLacks } from "../support/agent";
import { ownBrowser } from "../support/user";
import { eventually } from "../support/wait";
import { World } from "../support/world";

describe("setting up", () => {
  let world: World;
  beforeEach(async () => (world = await World.create()));
  afterEach(() => world.end());

  it("gives each client its own snippet or command, whatever characters the path holds", async () => {
    const env = { TABWIRE_HOME: join(world.root, `it's a "$HOME" & \\ folder!`) };
    const command = join(env.TABWIRE_HOME, "bin", "tabwire");
    const config = async (...args: string[]) => (await world.run(["config", ...args], { env })).stdout;
    /** The words that a shell would hand to the client. */
    const words = async (client: string, ...flags: string[]) =>
      execFileSync("sh", ["-c", `${client}() { printf '%s\\n' "$@"; }; ${await config(client, ...flags)}`], {
        encoding: "utf8",
      })
        .trim()
        .split("\n");
    const json = async (...args: string[]) => JSON.parse(await config(...args));
    const stdio = { command, args: ["mcp"] };
    assert.deepEqual(await words("claude"), ["mcp", "add", "--scope", "user", "tabwire", "--", command, "mcp"]);
    assert.deepEqual(await words("codex"), ["mcp", "add", "tabwire", "--", command, "mcp"]);
    assert.deepEqual(await words("gemini"), ["mcp", "add", "--scope", "user", "tabwire", command, "mcp"]);
    for (const client of ["cursor", "cline", "other"])
      assert.deepEqual(await json(client), { mcpServers: { tabwire: stdio } });
    assert.deepEqual(await json("zed"), { context_servers: { tabwire: stdio } });
    assert.deepEqual(await json("opencode"), {
      mcp: { servers: { tabwire: { type: "local", command: [command, "mcp"] } } },
    });

    const { url, headers } = (await json("--http")).mcpServers.tabwire;
    assert.deepEqual((await words("claude", "--http")).slice(-4), [
      "tabwire",
      url,
      "--header",
      `Authorization: ${headers.Authorization}`,
    ]);
    assert.equal(
      JSON.stringify(parseToml(await config("codex", "--http"))),
      JSON.stringify({ mcp_servers: { tabwire: { url, http_headers: headers } } }),
    );
    assert.deepEqual((await json("cline", "--http")).mcpServers.tabwire, { type: "streamableHttp", url, headers });
    assertHas((await world.run(["config", "zed"], { env })).stderr, "settings.json");

    const agent = await Agent.overStdio({
      ...stdio,
      args: ["mcp", "--launch", "chromium", "--headless"],
      env: { TABWIRE_BROWSER: world.env["TABWIRE_BROWSER"]!, TMPDIR: world.temp },
    });
    world.atEnd(() => agent.close());
    assertHas(await agent.call("open", { url: world.site.page("<h1>From the copy</h1>").url }), "From the copy");
    assertLacks(readFileSync(command, "utf8"), /[\da-f]{32}/);
  });

  it("writes out an extension that pairs by itself in two profiles, and reloads itself after an update", async () => {
    const folder = await world.cli("extension-path");
    assert.equal(statSync(join(folder, "pairing.json")).mode & 0o077, 0);
    const host = await world.start("serve");
    const one = await ownBrowser(world, "one", `--load-extension=${folder}`);
    await one.useDeveloperMode();
    const two = await ownBrowser(world, "two", `--load-extension=${folder}`);
    const agent = await world.agent();
    await eventually("both have connected", async () => (await agent.call("targets")).split("\n").length === 2);
    await two.quit();

    const update = join(world.root, "update");
    cpSync("dist", update, { recursive: true });
    for (const name of ["cli.js", "browser/chromium/manifest.json"])
      writeFileSync(
        join(update, name),
        readFileSync(join(update, name), "utf8").replaceAll(`"${version}"`, '"99.0.0"'),
      );
    execFileSync(process.execPath, [join(update, "cli.js"), "extension-path"], { env: world.env, stdio: "ignore" });
    // An update restarts the editor, and with it the broker.
    host.kill();
    await eventually(
      "the new version runs",
      async () => (await world.run(["doctor"])).stdout.includes("is 99.0.0"),
      45_000,
    );
    await world.cli("extension-path");
    assertHas(readFileSync(join(folder, "manifest.json"), "utf8"), "99.0.0");
  });

  it("has a doctor that gives the fix for each failure", async () => {
    const failures = async (env = {}) => {
      const { code, stdout } = await world.run(["doctor", "--json"], { env });
      const failed = JSON.parse(stdout).checks.filter(({ status }: any) => status === "failed");
      assert.equal(code, failed.length > 0 ? 1 : 0);
      return Object.fromEntries(failed.map(({ name, detail, fix }: any) => [name, `${detail} ${fix}`]));
    };
    assertHas((await failures())["browsers"], "tabwire launch");
    const squatter = createServer((_, response) => response.end("hello")).listen(world.port, "127.0.0.1");
    await once(squatter, "listening");
    chmodSync(join(world.home, "keys.json"), 0o644);
    const found = await failures({ TABWIRE_TOOLSETS: "pages" });
    squatter.close().closeAllConnections();
    assert.deepEqual(Object.keys(found), ["port", "host", "keys", "browsers", "toolsets"]);
    assertHas(Object.values(found).join(), "TABWIRE_PORT", "tabwire rotate", "choose from page");
    await world.cli("rotate");
    await world.start("serve");
    await world.start("launch", "chromium", "--headless");
    await eventually("all is well", async () => Object.keys(await failures()).length === 0);
  });

  it("drops the oldest screenshots past the cap", async () => {
    const folder = join(world.home, "screenshots");
    mkdirSync(folder, { recursive: true });
    const old = [1, 2, 3].map((index) => `0000000000000${index}-0-${limits.screenshotBytes / 2 - 1000}`);
    for (const id of old) for (const ending of ["json", "png"]) writeFileSync(join(folder, `${id}.${ending}`), "{}");
    const agent = await world.agent(["--launch", "chromium", "--headless"]);
    await agent.call("open", { url: world.site.page("<h1>New</h1>").url });
    await agent.call("screenshot");
    await eventually("the two oldest have gone", () => readdirSync(folder).length === 4);
    assert.ok(readdirSync(folder).includes(`${old[2]}.png`));
  });
});
