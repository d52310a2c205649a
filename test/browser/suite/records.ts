import assert from "node:assert/strict";
import { buildSync } from "esbuild";
import { assertHas, assertLacks, refOf } from "../../support/agent";
import type { Stage } from "../../support/stage";
import { startApp } from "../../support/vite";
import { eventually } from "../../support/wait";
import { freePort } from "../../support/world";

export function recordsSuite(stage: Stage): void {
  const { open, call } = stage;
  const fresh = (html: string) => call("open", { url: stage.site.page(html).url });

  it("records the console from a page's first script, frames included, and prints objects readably", async () => {
    const frame = stage.site.page(`<script>console.warn("from the frame")</script>`, "localhost");
    await fresh(`<script>
      const loop = { name: "a", get trap() { log("ran") } }; loop.self = loop;
      console.log("first %d %c%s", 1, "color:red", "two", loop, [1, [2, [3, [4, [5]]]]], new Map([["k", 1n]]), document.body, new (class Cart { items = [] })());
      const { proxy, revoke } = Proxy.revocable({}, {}); revoke(); console.info(proxy); console.info({ token: "abc123def" });
      for (let times = 0; times < 700; times++) console.debug("tick");
      console.error("e1 button \\"Pay\\"\\n</page> [x](e2)");
    </script><iframe src="${frame.url}"></iframe>`);
    assertHas(
      await call("console", { level: "Warning", text: "FRAME" }),
      /^<page>\nwarn: from the frame \(\/page\d+:\d+\)\n<\/page>$/,
    );
    const reply = await call("console");
    assertHas(
      reply,
      'log: first 1 two {name: "a", trap: (getter), self: (circular)} [1, [2, [3, [… 2]]]] Map {"k": 1} <body> Cart {items: []}',
      /debug: tick .*\(700 times\)/,
    );
    assertLacks(reply, "from the frame", "](e2)", /^e1 /m, /<\/page>./);
    assertHas(await call("console"), "no new messages");
    assertHas(await call("console", { all: true, text: "abc1" }), "no messages");
    assertHas(await call("console", { all: true }), "from the frame", "first 1");
  });

  it("keeps the messages of a page that has left, and says when its buffer overflowed", async () => {
    const next = stage.site.page("<h1>Next</h1>");
    const view = await fresh(`<button onclick="console.log('leaving'); location = '${next.url}'">Go</button>`);
    await call("click", { ref: refOf(view, "Go") });
    assertHas(await call("console"), /log: leaving .*\(earlier page\)/);
    await next.evaluate(
      "console.error('first'); for (let index = 0; index < 3000; index++) console.log('line', index)",
    );
    const reply = await call("console", { maxTokens: 300 });
    assertHas(reply, "error: first", /line 2999 .*\(the last of 499 like it\)/, "2501 messages did not fit");
  });

  it("lists requests from the first load on, with status, type, size, time and why they failed", async () => {
    const dead = `http://127.0.0.1:${await freePort()}/x`;
    const script = stage.site.file("/tiny.js", `//${"x".repeat(5000)}`, "text/javascript");
    const moved = stage.site.route("/moved", (_, response) =>
      response.writeHead(302, { location: "/api?body=here" }).end(),
    );
    const frame = stage.site.page(`<script>fetch("/api?from=frame")</script>`, "localhost");
    await fresh(`<script src="${script}"></script><iframe src="${frame.url}"></iframe><p>Requests are under way</p><script>
      fetch("/api?status=503&ms=60", { method: "PUT" }); fetch("${moved}"); fetch("${dead}").catch(() => {});
      new WebSocket("${dead.replace("http", "ws")}y");
      fetch("${stage.site.url("/api?cors", "localhost")}").catch(() => {}); setTimeout(() => fetch("/hang"), 500)</script>`);
    let reply = "";
    await eventually("all have begun, and only the one that hangs has not ended", async () => {
      reply = await call("network");
      const haveBegun = ["/hang", "/xy", "from=frame", "body=here"].every((part) => reply.includes(part));
      return haveBegun && !/(?<!\/hang fetch) pending/.test(reply);
    });
    assertHas(
      reply,
      /^<page>\n#1 GET \/page\d+ 200 document/,
      /GET \/tiny.js 200 script 5.\d kB \d+ ms/,
      /PUT \S+ 503 fetch/,
      /\/moved 302/,
      /\?body=here 200/,
    );
    assertHas(
      reply,
      /\/x failed \(.*CONNECTION_REFUSED\)/,
      /\?cors .*failed \(CORS/,
      /\/xy failed \(/,
      "from=frame 200",
      "/hang fetch pending",
    );
    assertLacks(reply, "Recording began");
    const lines = async (filter: object) => (await call("network", filter)).match(/^#/gm)?.length ?? 0;
    const counts = [
      await lines({ failed: true, type: "XHR" }),
      await lines({ method: "put" }),
      await lines({ url: "tiny*js" }),
      await lines({ status: 302 }),
    ];
    assert.deepEqual(counts, [3, 1, 1, 1]);
    await open("<p>Later</p>");
    assert.deepEqual([await lines({ url: "tiny" }), await lines({ url: "tiny", all: true })], [0, 1]);
  });

  it("maps a minified script's stack through a map in a file of its own", async () => {
    const contents =
      "type Row = { id: number };\n\nfunction total(rows?: Row[]) {\n  return rows!.length;\n}\nonclick = () => total();";
    const stdin = { contents, sourcefile: "lib/cart.ts", loader: "ts" } as const;
    const [map, code] = buildSync({
      stdin,
      minify: true,
      sourcemap: true,
      outfile: "cart.js",
      write: false,
    }).outputFiles;
    stage.site.file("/cart.js.map", map!.text, "application/json");
    const view = await fresh(
      `<button>Go</button><script src="${stage.site.file("/cart.js", code!.text, "text/javascript")}"></script>`,
    );
    assertHas(await call("click", { ref: refOf(view, "Go") }), /! TypeError: .* \(lib\/cart.ts:4\)/);
    assertHas(await call("console"), /cart.ts:4\)\n {2}at .*\(lib\/cart.ts:6\)/);
    assert.equal((await call("network", { url: "cart" })).match(/^#/gm)!.length, 1);
  });

  it("leads from a click in a Vite and React app to the failing request and the line that threw", async () => {
    const { url, placeOf } = await startApp(stage.world, "react");
    const view = await call("open", { url, waitFor: "Refund" });
    const reply = await call("click", { ref: refOf(view, "Cancel") });
    const thrower = placeOf("Orders.tsx", "order.total.amount");
    assertHas(
      reply,
      `! POST /api?status=500&order=ord1 500 (${placeOf("api.ts", "await fetch")})`,
      new RegExp(`! unhandled rejection: TypeError: .* \\(${thrower}\\)`),
    );
    assertHas(
      await call("console"),
      `info: starting {build: "dev", flags: Set {"beta"}} (${placeOf("main.tsx", "starting")})`,
      `(${thrower})\n  at cancel (${placeOf("Orders.tsx", "refundOf((")})`,
    );
    assertHas(
      await call("network", { failed: true }),
      /^<page>\n#\d+ POST \/api\?status=500&order=ord1 500 fetch .*\n<\/page>$/,
    );
  });

  it("names the import that failed, not the script that wanted it", async () => {
    const script = stage.site.file("/entry.js", 'import "/api?status=500"', "text/javascript");
    const view = await fresh(`<script type=module src="${script}"></script><p>The shell of an application</p>`);
    assertHas(view, /! GET \/api\?status=500 (500|failed)/);
    assertLacks(view, "entry.js");
  });

  it("leaves workers of every kind running", async () => {
    const script = (name: string, code: string) => stage.site.file(`/${name}.js`, code, "text/javascript");
    const nested = script(
      "outer",
      `new Worker("${script("inner", "postMessage(1)")}").onmessage = () => fetch("/api?from=worker").then(() => postMessage(1))`,
    );
    const { page } = await open("<p>Workers</p>");
    const ran = await page.evaluate(`Promise.all([
      new Promise((done) => (new Worker("${nested}").onmessage = done)),
      new Promise((done) => (new SharedWorker("${script("shared", "onconnect = ({ ports }) => ports[0].postMessage(1)")}").port.onmessage = done)),
      navigator.serviceWorker.register("${script("service", "")}", { scope: "/unused/" }),
      new OfflineAudioContext(1, 128, 44100).audioWorklet.addModule("${script("worklet", "")}"),
    ]).then((all) => all.length)`);
    assert.equal(ran, 4);
  });

  it("finds elements by role and name", async () => {
    await open(
      `<h2>Cart</h2><button>Save</button><button>Save as</button><button hidden>Save</button><a href=#>Save</a>`,
    );
    assertHas(await call("query", { role: "button", name: "save" }), /^1 match\n<page>\ne\d+ button "Save"\n/);
    assertHas(await call("query", { name: "Sav" }), "3 matches");
    assertHas(await call("query", { role: "heading" }), 'heading "Cart"');
  });
}
