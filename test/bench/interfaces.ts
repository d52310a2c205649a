import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { findBrowser } from "../../src/launcher/find";
import { storePolicy, TOOLSETS } from "../../src/store/policy";
import { StateFolder } from "../../src/store/folder";
import { catalogue } from "../../src/tools/catalogue";
import { article } from "../fixtures/generated";
import type { Agent } from "../support/agent";
import { Editor } from "../support/editor";
import { eventually } from "../support/wait";
import { stop, World } from "../support/world";
import { median, printTable, timed } from "./figures";

/** Makes a call that must succeed, and gives the milliseconds that it took. */
type Timer = (tool: string, args: object) => Promise<number>;

const CONTROLS = `<!doctype html><title>Tools</title><div style="position:fixed;top:0;right:0;z-index:9;background:#fff">
  <button id=b onclick="out.textContent++" ondblclick="out.textContent++" onmouseenter="out.textContent++">Count</button>
  <button id=ask onclick="confirm('Sure?')">Ask</button> <input id=t aria-label=Name> <input id=f type=file> <b id=out>0</b>
  <select id=s aria-label=Size><option>S<option>L</select> <i id=d draggable=true>Drag</i>
  <i id=z ondragover="event.preventDefault()" ondrop="event.preventDefault(); out.textContent++">Drop</i></div><script>console.log("ready")</script>`;
/** Firefox refuses these. */
const CHROMIUM_ONLY = /^(?:set_viewport|emulate|cdp|content_settings)$/;
/** VS Code asks the user about `upload` and `execute`. This user says yes the moment that the dialog shows. */
const CONFIRM = `void new MutationObserver(() =>
  [...document.querySelectorAll(".monaco-dialog-box .monaco-button")].find((button) => button.textContent === "Yes")?.click()
).observe(document.querySelector(".monaco-workbench"), { childList: true })`;

/** Every tool, in an order in which each has what it needs. A name in brackets only prepares for the next. */
function callsFor(url: string, focus: boolean): [string, object?][] {
  const button = { selector: "#b" };
  return [
    ["open", { url, focus }],
    ["request", { id: 1 }],
    ["navigate", { url: `${url}?next` }],
    ["back"],
    ["forward"],
    ["reload"],
    ["snapshot"],
    ["get_text"],
    ["get_html"],
    ["get_attribute", button],
    ["query", { selector: "button" }],
    ["screenshot"],
    ["hover", button],
    ["click", button],
    ["double_click", button],
    ["drag", { fromSelector: "#d", selector: "#z" }],
    ["type", { selector: "#t", text: "Some words" }],
    [
      "fill",
      {
        fields: [
          { selector: "#t", value: "Other words" },
          { selector: "#s", value: "L" },
        ],
      },
    ],
    ["select", { selector: "#s", value: "S" }],
    ["press_key", { key: "ArrowDown", selector: "#t" }],
    ["upload", { selector: "#f", paths: ["a.txt"] }],
    ["scroll", { deltaY: 400 }],
    ["wait", { text: "Count" }],
    ["(click)", { selector: "#ask" }],
    ["handle_dialog", { accept: true }],
    ["batch", { steps: [{ tool: "click", ...button }] }],
    ["execute", { code: 'await browser.click({ selector: "#b" })' }],
    ["console"],
    ["network"],
    ["eval", { code: "document.title" }],
    ["route", { pattern: "nothing", action: "block" }],
    ["emulate", { colorScheme: "dark" }],
    ["cookies"],
    ["content_settings", { type: "images" }],
    ["cdp", { method: "Page.getLayoutMetrics" }],
    ["audit", button],
    ["set_viewport", { width: 900, height: 700 }],
    ["tabs"],
    ["targets"],
    ["annotations"],
    ["activate", { focus }],
    ["request_feedback", { prompt: "There?", timeoutMs: 1 }],
    ["release"],
    ["close"],
  ];
}

function flagsOf(args: object): string[] {
  return Object.entries(args).flatMap(([name, value]) => {
    if (typeof value === "boolean") return `--${value ? "" : "no-"}${name}`;
    return [
      `--${name}`,
      ...(name === "paths" ? value : [typeof value === "object" ? JSON.stringify(value) : String(value)]),
    ];
  });
}

/** A temporary profile allows every toolset. Here all four interfaces must share one, so its record is opened up. */
async function startBrowser(world: World, kind: "chromium" | "firefox"): Promise<() => Promise<void>> {
  const executable = kind === "chromium" ? world.env["TABWIRE_BROWSER"] : await findBrowser(kind);
  const request = { kind, executable, headless: false, port: world.port, statePath: world.home, privateTo: "nobody" };
  const keeper = fork(resolve("dist/keeper.js"), [JSON.stringify(request)], { env: world.env, execArgv: [] });
  const [{ browserId }] = await once(keeper, "message");
  const path = join(world.home, "browsers", `${browserId}.json`);
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), privateTo: undefined }));
  return () => stop(keeper);
}

async function timersFor(world: World): Promise<Record<string, Timer>> {
  const over =
    (agent: Agent): Timer =>
    (tool, args) =>
      timed(() => agent.call(tool, args));
  const editor = await Editor.start(world);
  await editor.page.evaluate(CONFIRM);
  await editor.api("configure", { key: "toolsets", value: TOOLSETS });
  await storePolicy(new StateFolder(world.home, () => {}), { toolsets: [...TOOLSETS], timeoutMs: 30_000 });
  return {
    "MCP stdio": over(await world.agent()),
    "MCP HTTP": over(await world.httpAgent("http", [`file://${world.project}`])),
    "VS Code": (tool, input) => editor.api("time", { name: `browser_${tool}`, input }),
    CLI: (tool, args) => timed(() => world.cli(tool, ...flagsOf(args))),
  };
}

export async function measureInterfaces(rounds: number): Promise<void> {
  const timedTools = callsFor("", false)
    .map(([tool]) => tool)
    .filter((tool) => !tool.startsWith("("));
  assert.deepEqual(
    timedTools.map((tool) => `browser_${tool}`).toSorted(),
    catalogue.map(({ name }) => name).toSorted(),
  );
  const samples = new Map<string, number[]>();
  const settings: string[] = [];
  let interfaces: string[] = [];
  for (const kind of ["chromium", "firefox"] as const) {
    const world = await World.create();
    try {
      await world.useDesktop();
      writeFileSync(join(world.project, "a.txt"), "a");
      world.atEnd(await startBrowser(world, kind));
      const timers = await timersFor(world);
      interfaces = Object.keys(timers);
      await eventually("the browser has connected", async () => (await world.cli("targets")).includes("shared"));
      for (const [size, body] of Object.entries({ small: "", large: article(680) })) {
        const url = world.site.file(`/${size}`, CONTROLS + body);
        for (const place of ["front", "back"]) {
          const setting = `${kind === "firefox" ? "Firefox" : "Chromium"}, ${size}, ${place}`;
          settings.push(setting);
          for (const [name, time] of Object.entries(timers)) {
            for (let round = 0; round < (name === "MCP stdio" ? rounds : 1); round++) {
              // The tab that the user is looking at meanwhile.
              await timers["MCP stdio"]!("navigate", { url: "about:blank", group: "user" });
              await timers["MCP stdio"]!("activate", { group: "user" });
              for (const [tool, args = {}] of callsFor(url, place === "front")) {
                if (kind === "firefox" && CHROMIUM_ONLY.test(tool)) continue;
                const key = [name, setting, tool].join("|");
                samples.set(key, [...(samples.get(key) ?? []), await time(tool.replace(/[()]/g, ""), args)]);
              }
            }
          }
        }
      }
    } finally {
      await world.end();
    }
  }

  const cell = (...key: string[]) => (samples.has(key.join("|")) ? median(samples.get(key.join("|"))!) : undefined);
  const rows = timedTools.map((tool) => [tool, ...settings.map((setting) => cell("MCP stdio", setting, tool) ?? "")]);
  printTable("Each tool over MCP stdio, in milliseconds", ["Tool", ...settings], rows);
  const added = interfaces.slice(1).map((name) => {
    const byTool = timedTools.flatMap((tool) => {
      const gaps = settings.flatMap((setting) =>
        cell(name, setting, tool) === undefined ? [] : cell(name, setting, tool)! - cell("MCP stdio", setting, tool)!,
      );
      return gaps.length > 0 ? { tool, ms: median(gaps) } : [];
    });
    const worst = byTool.toSorted((a, b) => b.ms - a.ms).slice(0, 3);
    return [
      name,
      median(byTool.map(({ ms }) => ms)),
      worst.map(({ tool, ms }) => `${Math.round(ms)} (${tool})`).join(", "),
    ];
  });
  printTable("What each interface adds to that, in milliseconds", ["Interface", "Median tool", "Worst tools"], added);
}
