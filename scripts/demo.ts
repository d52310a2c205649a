// A real MCP client does a small task on the sample shop, in a browser that Tabwire launches.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { hasDisplay } from "../src/launcher/launch";
import { serveShop } from "../test/fixtures/shop/shop";
import { Agent, refOf } from "../test/support/agent";
import { Site } from "../test/support/site";
import { CLI, freePort } from "../test/support/world";

const NOTE = "Leave at the door";
const SHOWN_LINES = 14;

async function main(): Promise<void> {
  const site = await Site.start();
  const shop = serveShop(site);
  // A state folder and port of its own keep the demo apart from a Tabwire that is in use.
  const home = mkdtempSync(join(tmpdir(), "tabwire-demo-"));
  const env: any = { ...process.env, TABWIRE_HOME: home, TABWIRE_PORT: String(await freePort()), TABWIRE_TOOLSETS: "" };
  const args = [CLI, "mcp", "--launch", "chromium", ...(hasDisplay() ? [] : ["--headless"])];
  const agent = await Agent.overStdio({ command: process.execPath, args, env }, "Tabwire demo");

  async function step(tool: string, input: object): Promise<string> {
    const startedAt = performance.now();
    const reply = await agent.call(tool, input);
    const lines = reply.split("\n");
    const shown =
      lines.length > SHOWN_LINES
        ? [...lines.slice(0, SHOWN_LINES - 2), `… ${lines.length - SHOWN_LINES + 1} more lines`, lines.at(-1)]
        : lines;
    console.log(`\n→ browser_${tool} ${JSON.stringify(input)}  (${Math.round(performance.now() - startedAt)} ms)`);
    console.log(shown.map((line) => `  ${line}`).join("\n"));
    return reply;
  }

  try {
    const signIn = await step("open", { url: shop.url, focus: true });
    const fields = [
      { ref: refOf(signIn, "Email"), value: "buyer@example.com" },
      { ref: refOf(signIn, "Password"), value: "correct-horse-9" },
    ];
    const orders = await step("fill", { fields, submit: true });
    const filtered = await step("type", { ref: refOf(orders, "Filter"), text: "ord142" });
    const order = await step("click", {
      ref: refOf(filtered.split("<page>")[1]!.replace(/^.*Filter.*$/m, ""), "ord142"),
    });
    await step("type", { ref: refOf(order, "Note"), text: NOTE });
    await step("click", { ref: refOf(order, "Save") });
    await step("screenshot", { path: "out/demo.png", overwrite: true });
    assert.equal(shop.notes.get("ord142"), NOTE);
    console.log(`\nThe shop's server has the note. The first call included starting the browser.`);
    console.log(
      `\nInstall the extension in VS Code with:\n\n  code --install-extension ${resolve("dist/tabwire.vsix")}\n`,
    );
  } finally {
    await agent.close();
    site.close();
    rmSync(home, { recursive: true, force: true });
  }
}

void main();
