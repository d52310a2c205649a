import assert from "node:assert/strict";
import { assertHas, assertLacks, refOf } from "../support/agent";
import { Stage } from "../support/stage";
import { pairedBrowser } from "../support/user";
import { eventually } from "../support/wait";
import { World } from "../support/world";
import { answerNewTabsDialog } from "./suite/dialogs";

const toolsets = "page,control,debug";

function inBothBrowsers(stage: Stage): void {
  const { open, call, refused } = stage;
  const value = async (code: string, args = {}) =>
    /^<page>\n(.*)\n<\/page>/.exec(await call("eval", { code, ...args }))![1];

  it("evaluates in the page's own world under a strict CSP, with await, an element and a bounded result", async () => {
    const script = stage.site.file("/store.js", "var store = { items: [1, 2] }", "text/javascript");
    const csp = {
      "content-security-policy": "default-src 'none'; script-src 'self'; require-trusted-types-for 'script'",
    };
    const view = await call("navigate", {
      url: stage.site.file("/strict", `<script src="${script}"></script><button data-n=7>Go</button>`, undefined, csp),
    });
    assert.equal(await value("const n = await Promise.resolve(2); store.items.concat(n) // done"), "[1, 2, 2]");
    assert.equal(await value("{ a: 1, b: undefined }"), "{a: 1, b: undefined}");
    assert.equal(await value("if (store) return 'early'; 1"), '"early"');
    assert.equal(await value("(node) => node.dataset.n + element.localName", { ref: refOf(view, "Go") }), '"7button"');
    assertHas(await call("eval", { code: "document.body.append('Added')" }), "+ Added");
    assertHas(await call("eval", { code: "'word '.repeat(1e6)", maxTokens: 300 }), /^.{0,2000}raise maxTokens/s);
    assertHas(await refused("script_error", "eval", { code: "store.missing.x" }), "TypeError");
    assertHas(await refused("invalid_input", "eval", { code: "1;\n}); alert(1); ({" }), "line 2");
  });

  it("evaluates in the frame that holds the element, and awaits a condition, across a navigation too", async () => {
    const frames = ["localhost", "127.0.0.1", "127.0.0.1"].map((host, index) =>
      stage.site.page(`<button>In ${index}</button>`, host),
    );
    const { ref } = await open(frames.map(({ url }) => `<iframe src="${url}"></iframe>`).join(""));
    for (const index of [0, 2]) await call("eval", { code: "log(element.textContent)", ref: ref(`In ${index}`) });
    assert.deepEqual(await Promise.all(frames.map((frame) => frame.seen())), [["In 0"], [], ["In 2"]]);
    const next = stage.site.page("<script>setTimeout(() => (window.ready = 'yes'), 300)</script><h1>Next</h1>");
    assertHas(
      await call("eval", { code: `void setTimeout(() => (location = "${next.url}"), 50)`, until: "window.ready" }),
      "until came true",
      '"yes"',
      "# Next",
    );
  });

  it("awaits a condition in a page whose markup comes long after its headers", async () => {
    const url = stage.site.route("/slow", (_, response) => {
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).write(`<!--${" ".repeat(3000)}-->`);
      setTimeout(() => response.end("<script>var ready = true</script><h1>Late</h1>"), 700);
    });
    await open("<p>First</p>");
    const code = `void setTimeout(() => (location = "${url}"), 50)`;
    assertHas(await call("eval", { code, until: "window.ready" }), "until came true", "# Late");
  });

  it("says so when a script has removed the whole document", async () => {
    const { page } = await open("<p>First</p>");
    await page.evaluate("document.documentElement.remove()");
    for (const tool of ["snapshot", "screenshot"]) assertHas(await refused("unreadable", tool), "browser_reload");
    assertHas(await call("reload"), "First");
  });

  it("shows a request's headers and bodies with their secrets masked, and stores none of it", async () => {
    stage.site.file("/login", '{"error":"bad_user","refreshToken":"SENTINEL-a"}', "application/json", {
      "set-cookie": "sid=SENTINEL-b; HttpOnly",
      "x-trace": "t-77",
    });
    const { page } = await open("<p>Hello</p>");
    const send = `fetch("/login", { method: "POST", headers: { authorization: "SENTINEL-c", "x-api-key": "SENTINEL-d" }, body: JSON.stringify({ user: "bo", password: "SENTINEL-e" }) }).then((r) => r.text())`;
    await page.evaluate(`${send}.then(() => ${send})`);
    const id = Number(/#(\d+).*\n<\/page>/.exec(await call("network", { url: "/login" }))![1]);
    const reply = await call("request", { id });
    assertHas(
      reply,
      '"user":"bo"',
      "bad_user",
      "x-trace: t-77",
      "authorization: (hidden)",
      "\ncookie: sid=(hidden)",
      stage.driver === "cdp" ? "withholds Set-Cookie" : "set-cookie: sid=(hidden)",
    );
    assertLacks(reply, "SENTINEL");
    await refused("not_found", "request", { id: 99_999 });

    assertLacks(await call("cookies"), "SENTINEL");
    assertHas(await call("cookies", { includeValues: true }), /sid=SENTINEL-b;.*HttpOnly/);
    await call("cookies", { name: "theme", value: "dark" });
    await call("cookies", { op: "set", name: "sid", value: "new" });
    assert.equal(await page.evaluate("document.cookie"), "theme=dark");
    assertHas(await call("cookies", { op: "delete", name: "sid" }), "deleted 1 cookie");
    assert.equal(await page.evaluate("document.cookie"), "theme=dark");
    assertHas(await call("cookies", { url: "localhost" }), "0 cookies");
    await eventually("the last call is recorded", () => stage.world.activity().includes("0 cookies"));
    assertLacks(stage.world.activity(), "SENTINEL");
  });

  it("mocks, delays, fails and blocks requests, until the tab is released", async () => {
    const page = stage.site.page("<p>Routes</p>");
    const group = "routed";
    await call("open", { url: page.url, group });
    const get = (url: string) =>
      page.evaluate(`fetch("${url}").then(async (r) => r.status + " " + await r.text(), () => "failed")`);
    const status = stage.driver === "cdp" ? 418 : 200;
    await call("route", { group, pattern: "/api*mocked", status, body: '{"é":1}' });
    await call("route", { group, pattern: "slow", delayMs: 300 });
    await call("route", { group, pattern: "broken", action: "fail" });
    await call("route", { group, pattern: "ads", action: "block" });
    await call("route", { group, pattern: "posted", action: "block", method: "post" });
    assert.deepEqual(
      [await get("/api?mocked"), await get("/api?broken"), await get("/api?ads"), await get("/api?posted")],
      [`${status} {"é":1}`, "failed", "failed", "200 ok"],
    );
    assert.equal(
      await page.evaluate(`Promise.race([fetch("/api?slow"), new Promise((done) => setTimeout(done, 200, "held"))])`),
      "held",
    );
    assert.ok(!stage.site.requests.some(({ url }) => /mocked|broken|ads/.test(url)));
    assertHas(await call("network", { group }), /mocked \d+ .*mocked/, "blocked by a route");
    assertHas(await call("route", { group, pattern: "ads", action: "clear" }), /mock "\/api\*mocked".*1 request/);
    assert.equal(await get("/api?ads"), "200 ok");
    await call("release", { group });
    assert.equal(await get("/api?mocked"), "200 ok");
    await call("close", { group });
  });

  it("audits a page with axe-core, with refs, and gives its web vitals", async () => {
    const { seen } = await open(
      `<h1>Shop</h1><button style="width:30px;height:30px" onclick="log('hit')"></button><p style="color:#ccc">Faint words</p>`,
    );
    const reply = await call("audit");
    assertHas(
      reply,
      /critical: Buttons must have discernible text.*\ne\d+ button/,
      /color-contrast.*\ne\d+ .*contrast of 1\.6/,
      /web vitals.*TTFB \d+ ms/,
    );
    if (stage.driver === "cdp") assertHas(reply, /LCP \d+ ms/);
    await call("click", { ref: refOf(reply, "button") });
    assert.deepEqual(await seen(), ["hit"]);
  });
}

describe("the debug toolset", () => {
  describe("in Chromium", () => {
    const stage = new Stage({ toolsets });
    const { open, call, refused } = stage;
    inBothBrowsers(stage);

    it("answers the dialog that a new tab shows before its first command", () => answerNewTabsDialog(stage));

    it("emulates media, a locale, a place and the network, and stops", async () => {
      const frame = stage.site.page("", "localhost");
      const { page } = await open(
        `<iframe src="${frame.url}"></iframe><style>p { display: none } @media (prefers-color-scheme: dark) { p { display: block } }</style><p>Night</p>`,
      );
      const media = `["color-scheme: dark", "reduced-motion"].map((query) => matchMedia("(prefers-" + query + ")").matches)`;
      assertHas(await call("emulate", { colorScheme: "Dark", reducedMotion: true }), "+ Night");
      await call("emulate", { locale: "de_DE", latitude: 59.9, longitude: 10.7 });
      await call("reload");
      assert.deepEqual(await frame.evaluate(media), [true, true]);
      assert.deepEqual(await page.evaluate("[navigator.language, (1234.5).toLocaleString()]"), ["de-DE", "1.234,5"]);
      assert.equal(
        await page.evaluate(
          "new Promise((found) => navigator.geolocation.getCurrentPosition(found)).then(({ coords }) => coords.latitude)",
        ),
        59.9,
      );
      await call("emulate", { throttle: "4g" });
      assertHas(
        await call("eval", { code: "const at = Date.now(); await fetch('/api'); Date.now() - at > 140" }),
        "true",
      );
      await call("emulate", { offline: true });
      assertHas(await refused("script_error", "eval", { code: "fetch('/api')" }), "Failed to fetch");
      await call("emulate");
      assertHas(
        await call("eval", { code: `[${media}, (await fetch('/api')).ok, (1.5).toLocaleString()]` }),
        '[[false, false], true, "1.5"]',
      );
    });

    it("changes a site setting until the group is released", async () => {
      const url = stage.site.file(
        "/scripted",
        "<script>document.write('Scripts run')</script><noscript>No scripts</noscript>",
      );
      await call("content_settings", { group: "plain", url, type: "javascript", setting: "block" });
      assertLacks(await call("open", { group: "plain", url }), "Scripts run");
      assertHas(await refused("unsupported", "eval", { group: "plain", code: "1" }), "blocks JavaScript");
      await call("release", { group: "plain" });
      await eventually("it is undone", async () =>
        (await call("content_settings", { url, type: "javascript" })).endsWith("allow"),
      );
      await call("close", { group: "plain" });
    });

    it("sends raw commands to a tab and its frames, from a list that cannot get round the rules", async () => {
      const frame = stage.site.page("", "localhost");
      await open(`<iframe src="${frame.url}"></iframe>`);
      const evaluate = { method: "Runtime.evaluate", params: { expression: "location.hostname" } };
      assertHas(await call("cdp", evaluate), '"value":"127.0.0.1"');
      assertHas(await call("cdp", { ...evaluate, frame: "localhost" }), '"value":"localhost"');
      for (const method of [
        "Page.navigate",
        "DOM.setFileInputFiles",
        "Network.getAllCookies",
        "Input.insertText",
        "Target.createTarget",
        "Page.captureScreenshot",
        "constructor.name",
      ])
        await refused("forbidden_method", "cdp", { method });
      await refused("forbidden_method", "cdp", {
        method: "Runtime.evaluate",
        params: { expression: "chrome.storage", contextId: 2 },
      });
      await refused("invalid_input", "cdp", { method: "DOM.getOuterHTML" });
    });
  });

  describe("in Firefox", () => {
    const stage = new Stage({ browser: "firefox", toolsets });
    inBothBrowsers(stage);

    it("says what it cannot do, and what to do instead", async () => {
      await stage.open("<p>Hello</p>");
      const calls = {
        cdp: { method: "Page.getFrameTree" },
        emulate: { offline: true },
        route: { pattern: "a", status: 500 },
        content_settings: { type: "images" },
      };
      for (const [tool, args] of Object.entries(calls))
        assertHas(await stage.refused("unsupported", tool, args), "Firefox", "Chromium");
    });
  });

  it("must be allowed in the user's browser itself, and keeps to the sites that are", async () => {
    const world = await World.create();
    try {
      const agent = await world.agent([], "Debugger", { TABWIRE_TOOLSETS: toolsets });
      const user = await pairedBrowser(world, "own");
      const script = world.site.file("/bank.js", "log('real')", "text/javascript").replace("127.0.0.1", "bank.test");
      const frame = world.site.page(
        `<script src="${script}"></script><script>console.log("balance"); fetch("/api?account")</script>`,
        "bank.test",
      );
      await agent.call("open", {
        url: world.site.page(
          `<iframe src="${frame.url}"></iframe><img src="${world.site.url("/api?statement", "bank.test")}">`,
        ).url,
      });
      assertHas(await agent.refused("toolset_off", "eval", { code: "1" }), "dashboard");
      await agent.refused("toolset_off", "batch", { steps: [{ tool: "cookies" }] });
      await user.press("Allow the debug tools in this browser", "dashboard");
      await eventually("it is allowed", async () => !(await agent.result("cookies")).isError);

      await agent.call("route", { pattern: "bank.js", body: "log('planted')", contentType: "text/javascript" });
      await agent.call("reload");
      assert.deepEqual(await eventually("the frame has run", async () => (await frame.seen())[0]), "real");
      const requests = await agent.call("network", { all: true });
      assertLacks(requests + (await agent.call("console", { all: true })), "account", "balance");
      const asking = agent.refused("no_consent", "request", {
        id: Number(/#(\d+) \S+ \S+statement/.exec(requests)![1]),
      });
      await user.press("Never");
      await asking;
      await agent.refused("no_consent", "cookies", { url: frame.url });
      await agent.refused("no_consent", "cdp", { method: "DOM.getDocument", frame: "bank.test" });
      assertHas(await agent.refused("toolset_off", "content_settings", { type: "images" }), "dashboard");
    } finally {
      await world.end();
    }
  });
});
