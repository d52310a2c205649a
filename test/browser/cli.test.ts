import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { catalogue } from "../../src/tools/catalogue";
import { assertHas, refOf } from "../support/agent";
import { decode } from "../support/image";
import { eventually } from "../support/wait";
import { World } from "../support/world";

describe("tools on the command line", () => {
  let world: World;
  before(async () => {
    world = await World.create();
    await world.start("launch", "chromium", "--headless");
    // The browser is then waiting for a broker, as the user's own would be.
    await eventually("a command reaches it", async () => (await world.cli("targets")).includes("Launched"));
  });
  after(() => world.end());
  const FORM = `<input aria-label=Name><input type=checkbox aria-label=News><button onclick="log([...document.querySelectorAll('input')].map((field) => field.checked || field.value))">Go</button>`;

  it("leaves one broker behind, and keeps refs and the group from one command to the next", async () => {
    const page = world.site.page(FORM);
    const view = await world.cli("open", page.url.replace("http://", ""));
    await world.cli("type", "--ref", refOf(view, "Name"), "--", "-007 'a'");
    await world.cli("fill", "--fields", `[{ "ref": "${refOf(view, "News")}", "value": true }]`);
    assertHas(await world.cli("click", refOf(view, "Go")), "clicked");
    assert.deepEqual(await page.seen(), [["-007 'a'", true]]);
    assert.equal(world.detached("--idle").length, 1);

    const { ok, refs, url } = JSON.parse(await world.cli("snapshot", "--json", "--max-tokens", "500"));
    assert.deepEqual(
      [ok, url, refs[0]],
      [true, page.url, { ref: refOf(view, "Name"), role: "textbox", name: "Name", value: "-007 'a'" }],
    );
    assertHas(await world.cli("get-text", "--maxTokens=500"), "Go");
    assert.equal(decode(readFileSync(/image: (.+)/.exec(await world.cli("screenshot"))![1]!)).width, 1280);

    const elsewhere = join(world.root, "elsewhere");
    mkdirSync(elsewhere);
    assertHas((await world.run(["snapshot"], { cwd: elsewhere })).stderr, "no_tab");
    await world.run(["open", page.url, "--agent", "bo"], { cwd: elsewhere });
    assertHas(await world.cli("tabs", "--agent", "Bo"), 'group "bo"\ntab');
  });

  it("tells a mistake in the command from an action that failed", async () => {
    const codeOf = async (...args: string[]) => (await world.run(args)).code;
    for (const args of [
      ["clik"],
      ["click", "--reff", "e1"],
      ["click"],
      ["scroll", "--delta-y", "far"],
      ["eval", "1"],
      ["open", "a", "--url", "b"],
    ])
      assert.equal(await codeOf(...args), 2, args.join(" "));
    const { code, stdout } = await world.run(["click", "--ref", "e99999", "--json"]);
    assert.deepEqual([code, JSON.parse(stdout).ok, JSON.parse(stdout).code], [1, false, "unknown_ref"]);
    assert.equal(await codeOf("click", "--help"), 0);
  });

  it("names the flags when given two arguments without one", async () => {
    const { code, stderr } = await world.run(["type", "e1", "Zoë"]);
    assert.equal(code, 2);
    assertHas(stderr, "Only <text> goes without a flag", "--ref, --selector");
  });

  it("runs a batch from a file or standard input, as people save them, and a script", async () => {
    const page = world.site.page(FORM);
    const steps = [
      { tool: "navigate", url: page.url },
      { tool: "type", selector: "[aria-label=Name]", text: "Zoë" },
      { tool: "click", selector: "button" },
    ];
    writeFileSync(
      join(world.project, "steps.json"),
      `\ufeff// Sign up\r\n${JSON.stringify({ steps }, undefined, 2).replaceAll("\n", "\r\n").replace(/}\s+]/, "},]")}`,
    );
    assertHas(await world.cli("batch", "--file", "steps.json"), "3. clicked");
    assert.deepEqual(await page.seen(), [["Zoë", "on"]]);
    assertHas((await world.run(["batch"], { input: JSON.stringify(steps.slice(2)) })).stdout, "1. clicked");
    const broken = await world.run(["batch"], { input: '[\n{"tool": "click"\n"selector": "button"}]' });
    assertHas(`${broken.code} ${broken.stderr}`, /^2 .*comma expected on line 3/);
    assert.equal((await page.seen()).length, 2);
    const script = await world.run(["execute"], {
      input: "(await browser.tabs()).data.length",
      env: { TABWIRE_TOOLSETS: "execute" },
    });
    assertHas(script.stdout, "<page>\n1\n");
  });

  it("has a command and help for every tool, and a skill", async () => {
    const help = await world.cli("--help");
    for (const { name } of catalogue) assertHas(help, `\n  ${name.replace("browser_", "")} `);
    assertHas(await world.cli("help", "click"), "--wait-for <text>", "left, right, middle");
    assertHas(readFileSync(join(await world.cli("skill-path"), "SKILL.md"), "utf8"), "tabwire open");
  });

  it("ignores bytecode that is cut short or was made from other source", async () => {
    const help = await world.cli("--help");
    const path = join(world.home, `bytecode-cli-${process.versions.v8}`);
    const cache = readFileSync(path);
    const altered = Buffer.from(cache.toString("latin1").replaceAll("Gives coding", "Takes coding"), "latin1");
    for (const damaged of [altered, cache.subarray(0, -1000), Buffer.alloc(0)]) {
      writeFileSync(path, damaged);
      assert.equal(await world.cli("--help"), help);
      assert.ok(!readFileSync(path).equals(damaged), "it is made afresh");
    }
  });

  it("has a broker that ends when it is idle", async () => {
    const own = await World.create();
    try {
      const broker = await own.start("serve", "--idle", "1");
      await eventually("it has ended", () => broker.exitCode === 0);
    } finally {
      await own.end();
    }
  });
});
