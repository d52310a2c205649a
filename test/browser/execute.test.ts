import assert from "node:assert/strict";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { serveShop } from "../fixtures/shop/shop";
import { type Agent, assertHas, assertLacks } from "../support/agent";
import { decode } from "../support/image";
import { eventually } from "../support/wait";
import { World } from "../support/world";

describe("browser_execute", () => {
  let world: World;
  let agent: Agent;
  before(async () => {
    world = await World.create();
    agent = await world.agent(["--launch", "chromium", "--headless"], "scripter", { TABWIRE_TOOLSETS: "execute" });
  });
  after(() => world.end());
  const run = (code: string) => agent.call("execute", { code });
  const fails = (error: string, code: string, args = {}) => agent.refused(error, "execute", { code, ...args });

  it("is the only tool listed when enabled alone, in under 900 tokens", async () => {
    const { tools } = await agent.client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      ["browser_execute"],
    );
    assert.ok(countTokens(JSON.stringify(tools)) < 900, String(countTokens(JSON.stringify(tools))));
    await agent.refused("toolset_off", "snapshot");
    assertHas(await run("help()"), "getText(options?: { main?: boolean;", "declare function find(");
  });

  it("does a whole task with data, loops and a screenshot, and streams its prints", async () => {
    const shop = serveShop(world.site);
    const code = `await browser.open("${shop.url}");
      await browser.fill([{ ref: await find("textbox", "Email"), value: "buyer@example.com" }, { ref: await find("textbox", "Password"), value: "correct-horse-9" }], { submit: true });
      print("signed in");
      await browser.type("ord142", { ref: await find("textbox", "Filter") });
      for (const link of await findAll("link", "ord")) if (link.name === "ord142") await browser.click(link);
      const { refs } = await browser.snapshot();
      await browser.type({ ref: refs.find(({ name }) => name === "Note").ref, text: "By script" });
      console.log((await browser.click(await find("button", "Save"))).content.includes("Saved"));
      await browser.screenshot();
      (await browser.network({ method: "POST" })).data.map(({ status }) => status)`;
    const progress: string[] = [];
    const onprogress = ({ message }: any) => progress.push(message);
    const { content }: any = await agent.client.callTool({ name: "browser_execute", arguments: { code } }, undefined, {
      onprogress,
    });
    assertHas(content[0].text, /^ran \d+ calls\n<page>\nsigned in\ntrue\n\[200(,200)*\]\n<\/page>$/);
    assert.deepEqual(
      [shop.notes.get("ord142"), progress, decode(Buffer.from(content[1].data, "base64")).width],
      ["By script", ["signed in", "true"], 1280],
    );
  });

  it("gives the line of a failure and what had been done, and lets a script catch one", async () => {
    const page = world.site.page(`<button onclick="log(1)">Go</button><button>Twin</button><button>Twin</button>`);
    const reply = await fails(
      "unknown_ref",
      `await browser.open("${page.url}");\nawait browser.click(await find("button", "Go"));\nawait browser.click("e9999");\nprint("never")`,
    );
    assertHas(reply, "on line 3", /1\. open: opened tab/, /3\. click: clicked e\d+ button "Go"/);
    assertLacks(reply, "never");
    assertHas(await fails("ambiguous", `1;\nawait find("button", "Twin")`), "on line 2", /there are e\d+ "Twin", e\d+/);
    assertHas(await fails("script_error", `print("so far");\n\nnull.x`), "on line 3", "TypeError", "so far");
    assertHas(await fails("invalid_input", "1;\nawait browser.click("), "line 2");
    assertHas(
      await run(`try { await browser.click("e9999") } catch (error) { return error.code }`),
      "these failed",
      "\nunknown_ref\n",
    );
    assertHas(await run(`browser.click({ selector: "button:first-child" }); 5`), "ran 1 call");
    assert.deepEqual(await page.seen(), [1, 1]);
  });

  it("has no Node access, keeps nothing between scripts, and obeys the same policy", async () => {
    assertHas(
      await run(
        `globalThis.kept = 1; [typeof process, typeof require, typeof fetch, typeof print.constructor("return this")().process].join()`,
      ),
      "undefined,undefined,undefined,undefined",
    );
    assertHas(await run("typeof kept"), "undefined");
    await fails("script_error", `await import("node:fs")`);
    await fails("forbidden_url", `await browser.open("file:///etc/hostname")`);
    await fails("forbidden_path", `await browser.upload(["/etc/hostname"], { selector: "input" })`);
    await fails("script_error", `await browser.eval("1")`);
    assertHas(await run("typeof post"), "undefined");
    await fails("script_error", "Object.prototype.toJSON = () => undefined; await browser.tabs()");
    await fails("unknown_ref", `await browser.type("SENTINEL-typed", { ref: "e9999" })`);
    await run("'last'");
    await eventually("it is recorded", () => world.activity().includes("unknown_ref; its calls"));
    assertLacks(world.activity(), "SENTINEL");
  });

  it("stops an endless, greedy or cancelled script, and holds up no other", async () => {
    const spinning = fails("timeout", "print('began'); for (;;);", { timeoutMs: 1500 });
    assertHas(await Promise.race([run("6 * 7"), spinning]), "42");
    assertHas(await spinning, "began");
    assertHas(await fails("script_error", "const all = []; for (;;) all.push(new Uint8Array(1e6))"), "128 MiB");
    await fails("timeout", "(async () => { for (let turn = 0; turn < 50; turn++) await 0; for (;;); })(); 1", {
      timeoutMs: 500,
    });
    await fails("script_error", "(function deeper() { deeper() })()");
    assertHas(await fails("script_error", "for (;;) print('x'.repeat(1000))"), "too much", "was cut");

    const page = world.site.page(`<button onclick="log(1)">Go</button>`);
    const cancellation = new AbortController();
    const code = `await browser.open("${page.url}"); await browser.click({ selector: "button" }); await browser.wait({ ms: 30000 }); await browser.click({ selector: "button" })`;
    const calling = agent.result("execute", { code }, cancellation.signal).catch(() => {});
    await eventually("it has clicked", async () => (await page.seen()).length > 0);
    cancellation.abort();
    await calling;
    await run("await browser.snapshot()");
    assert.deepEqual(await page.seen(), [1]);
  });

  it("lists the workspace's helpers, and runs them in the sandbox", async () => {
    const folder = join(world.project, ".tabwire", "helpers");
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, "shop.js"),
      '\ufeff/** Opens a page. */\r\nexport async function visit(url, { quiet } = {}) {\r\n  return (await browser.open(url)).content + shout("!");\r\n}\r\n',
    );
    writeFileSync(join(folder, "text.js"), "const shout = (text) => text.repeat(3) + typeof process;");
    assertHas(
      (await agent.client.listTools()).tools[0]!.description!,
      "visit(url, { quiet } = {}): Opens a page.",
      "shout(text)",
    );
    assertHas(await run(`await visit("${world.site.page("<p>Hi</p>").url}")`), "Hi!!!undefined");
    assertHas(await fails("forbidden_url", `\nawait visit("file:///x")`), ".tabwire/helpers/shop.js:3", "on line 2");
    writeFileSync(join(folder, "bad.js"), "function (");
    assertHas(await fails("script_error", "1"), "bad.js");
    rmSync(folder, { recursive: true });
  });
});
