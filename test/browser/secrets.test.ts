import assert from "node:assert/strict";
import { closeSync, ftruncateSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { limits } from "../../src/protocol/limits";
import { assertHas, assertLacks } from "../support/agent";
import { patchOf } from "../support/image";
import { pairedBrowser } from "../support/user";
import { eventually } from "../support/wait";
import { World } from "../support/world";

const CARD = "4242424242424242";

function filesUnder(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile());
}

describe("secrets and limits", () => {
  let world: World;
  beforeEach(async () => (world = await World.create()));
  afterEach(() => world.end());

  it("lets no sentinel into any reply of any default tool, nor into any file that Tabwire writes", async () => {
    const host = await world.start("serve");
    const user = await pairedBrowser(world, "own");
    const agent = await world.agent();
    const page = world.site.page(`<style>input { background: red }</style>
      <form><input id=pw type=password name=p value="SENTINEL-preset-1"><input id=otp autocomplete=one-time-code value="SENTINEL-2">
      <input id=card aria-label=Number value="${CARD}"><input type=hidden name=csrf value="SENTINEL-hidden-3"><button id=send>Send</button></form>
      <button id=show onclick="leak()" ondblclick="leak()" onmouseover="leak()" draggable=true>Show</button><p id=out></p>
      <a href="/next?access_token=SENTINEL-link-4">Next</a><select id=s onchange="leak()"><option>A<option>B</select><input id=file type=file style="background:none">
      <button id=ask onclick="confirm('Use ' + pw.value + '?')">Ask</button>
      <script>
        document.cookie = "session=SENTINEL-cookie-value-5";
        function leak() {
          pw.type = "text";
          out.textContent = [pw.value, otp.value, card.value, document.cookie].join(" ");
          console.error("request failed", { authorization: "Bearer SENTINEL-header-6", accessToken: "SENTINEL-field" }, document.cookie);
          fetch("/api?status=401&api_key=SENTINEL-query-7");
        }
      </script>`);
    const url = `${page.url}?token=SENTINEL-url-8`;
    writeFileSync(join(world.project, "a.txt"), "a");
    const show = { selector: "#show" };
    const calls: [string, object?][] = [
      ["open", { url }],
      ["type", { selector: "#pw", text: "SENTINEL-typed-9" }],
      ["fill", { fields: [{ selector: "#otp", value: "SENTINEL-10" }] }],
      ["hover", show],
      ["click", show],
      ["double_click", show],
      ["drag", { fromSelector: "#show", selector: "#out" }],
      ["select", { selector: "#s", value: "B" }],
      ["press_key", { key: "Tab" }],
      ["scroll"],
      ["upload", { selector: "#file", paths: ["a.txt"] }],
      ["snapshot"],
      ["get_text"],
      ["get_html"],
      ["get_attribute", { selector: "#pw" }],
      ["query", { selector: "*" }],
      ["wait", { url: "token" }],
      ["click", { selector: "#ask" }],
      ["handle_dialog", { accept: false }],
      ["set_viewport", { width: 900, height: 700 }],
      ["screenshot", { path: "a.png" }],
      ["batch", { steps: [{ tool: "click", selector: "#send" }] }],
      ["console", { all: true }],
      ["network", { all: true }],
      ["request_feedback", { prompt: "Is it right?" }],
      ["annotations"],
      ["tabs"],
      ["targets"],
      ["activate"],
      ["back"],
      ["forward"],
      ["reload"],
      ["navigate", { url }],
      ["close"],
      ["release"],
    ];
    const listed = (await agent.client.listTools()).tools.map(({ name }) => name);
    assert.deepEqual([...new Set(calls.map(([tool]) => `browser_${tool}`))].toSorted(), listed.toSorted());
    const replies = [];
    for (const [tool, args] of calls) replies.push(await agent.call(tool, args));
    replies.push(
      await agent.refused("navigation_failed", "open", { url: "http://127.0.0.1:1/?password=SENTINEL-error-11" }),
    );

    const stored = JSON.stringify(
      await user.inPopup("Promise.all([chrome.storage.local.get(), chrome.storage.session.get()])"),
    );
    const files = [...filesUnder(world.home), ...filesUnder(world.project)].map((path) => readFileSync(path, "latin1"));
    for (const text of [...replies, ...files, stored, agent.log, host.output()]) assertLacks(text, "SENTINEL", CARD);
    assert.equal(patchOf(readFileSync(join(world.project, "a.png")), [255, 0, 0]).pixels, 0);
    assert.ok(world.site.requests.some((request) => request.url.includes("p=SENTINEL-typed-9")));
  });

  it("refuses what is past a limit, under a small memory cap", async () => {
    const agent = await world.agent(["--launch", "chromium", "--headless"], "small", {
      NODE_OPTIONS: "--max-old-space-size=128",
    });
    await agent.call("open", { url: world.site.page("<input id=f type=file>").url });
    for (const [name, size] of Object.entries({ "huge.bin": 2 ** 31, "most.bin": limits.uploadBytes * 0.6 })) {
      const file = openSync(join(world.project, name), "w");
      ftruncateSync(file, size);
      closeSync(file);
    }
    const upload = (name: string) => ({ selector: "#f", paths: [name] });
    assertHas(await agent.refused("too_large", "upload", upload("huge.bin")), "25 MiB");
    await agent.refused("too_large", "batch", { steps: [1, 2].map(() => ({ tool: "upload", ...upload("most.bin") })) });
    await agent.refused("too_large", "type", { selector: "#f", text: "x".repeat(limits.textLength + 1) });
    await agent.refused("too_large", "batch", {
      steps: Array.from({ length: limits.batchSteps + 1 }, () => ({ tool: "tabs" })),
    });

    const flood = await Promise.all([
      agent.result("wait", { ms: 2000 }),
      ...Array.from({ length: limits.pendingCalls + 9 }, () => agent.result("wait", { ms: 0 })),
    ]);
    assert.equal(flood.filter(({ text }) => text.startsWith("too_large")).length, 10);
    for (let tabs = 1; tabs < limits.tabsPerGroup; tabs++) await agent.call("open", { url: "about:blank" });
    await agent.refused("too_large", "open", { url: "about:blank" });
  });

  it("neither lists nor runs a tool whose toolset is off, in a batch either, and warns of debug", async () => {
    const agent = await world.agent([], "hands", { TABWIRE_TOOLSETS: "control,debug" });
    const { tools } = await agent.client.listTools();
    assert.ok(!tools.some(({ name }) => name === "browser_snapshot"));
    await agent.refused("toolset_off", "batch", { steps: [{ tool: "snapshot" }] });
    await eventually("it has warned", () => agent.log.includes("read secrets"));
    const readOnly = (await (await world.agent()).client.listTools()).tools.filter(
      ({ annotations }) => annotations?.readOnlyHint,
    );
    assert.deepEqual(
      readOnly.map(({ name }) => name.slice(8)),
      ["snapshot", "get_text", "get_html", "get_attribute", "query", "console", "network", "tabs", "targets", "wait"],
    );
  });
});
