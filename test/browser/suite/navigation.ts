import assert from "node:assert/strict";
import { assertHas, assertLacks, refOf } from "../../support/agent";
import type { Stage } from "../../support/stage";
import { eventually, sleep } from "../../support/wait";
import { freePort } from "../../support/world";

export function navigationSuite(stage: Stage): void {
  const { open, call, refused } = stage;

  it("opens a URL with no scheme, and only web pages", async () => {
    assertHas(await call("navigate", { url: ` LOCALHOST:${stage.site.port}/api?body=Bare ` }), "Bare");
    assertHas(await call("navigate", { url: "about:blank" }), "about:blank");
    const own = `localhost:${stage.world.port}/probe`;
    for (const url of [
      "file:///etc/hostname",
      "javascript:alert(1)",
      "data:text/html,x",
      "view-source:http://a.test",
      "chrome://version",
      "about:config",
      own,
    ]) {
      for (const tool of ["open", "navigate"]) await refused("forbidden_url", tool, { url });
    }
    const redirect = stage.site.route("/to-broker", (_, response) =>
      response.writeHead(302, { location: `http://${own}` }).end(),
    );
    await refused("forbidden_url", "navigate", { url: redirect });
    assertLacks((await stage.agent.result("snapshot")).text, /^tabwire$/m);
  });

  it("reports HTTP errors and network failures as such", async () => {
    assertHas(await call("navigate", { url: stage.site.url("/nowhere") }), "(HTTP 404)", "Not here");
    const dead = `http://127.0.0.1:${await freePort()}/`;
    assertHas(await refused("navigation_failed", "navigate", { url: dead }), "is the server running");
    await refused("navigation_failed", "snapshot");
    const { ref } = await open(`<a href="${dead}">Go</a>`);
    assertHas(await refused("navigation_failed", "click", { ref: ref("Go") }), "clicked");
  });

  it("reports a failed load only once its error page has taken the old page's place", async () => {
    const dead = `http://127.0.0.1:${await freePort()}/`;
    await call("open", { url: "about:blank" });
    // The gap is a few milliseconds, which one round would often miss.
    for (let round = 0; round < 4; round++) {
      await open(`<h1>Round ${round}</h1>`);
      await refused("navigation_failed", "navigate", { url: dead });
      if (stage.browser === "chromium" && stage.driver === "content") {
        assertHas(await refused("navigation_failed", "back"), "no real click");
      } else {
        assertHas(await call("back"), `# Round ${round}`);
        await refused("navigation_failed", "navigate", { url: dead });
      }
      assertHas(await refused("navigation_failed", "reload"), dead, "is the server running");
      assertHas(await refused("navigation_failed", "reload"), dead, "is the server running");
    }
  });

  for (const tool of ["navigate", "click"]) {
    it(`follows a ${tool} to its page while the tab still waits for another that never comes`, async () => {
      const url = stage.site.url("/api?ms=700&body=<h1>After</h1>");
      // The handler runs between the end of the one navigation and the start of the other.
      const { page, ref } = await open(
        `<a href="${url}">On</a><button onclick="this.append('ed')">Count</button><script>onbeforeunload = () => { for (const end = Date.now() + 150; Date.now() < end; ); }</script>`,
      );
      const stalled = `/hang?from=${page.path}`;
      await page.evaluate(`setTimeout(() => (location = "${stalled}")), 0`);
      await eventually("it is waiting", () => stage.site.requests.some((request) => request.url === stalled));
      assertHas(await call("click", { ref: ref("Count") }), "Counted");
      assertHas(await call(tool, tool === "click" ? { ref: ref("On") } : { url }), "# After");
    });
  }

  it("never takes the end of the page's own navigation for that of the one asked for", async () => {
    const ends = [`http://127.0.0.1:${await freePort()}/`, stage.site.url("/api?body=Other")];
    for (let wait = 0; wait < 24; wait++) {
      const { page } = await open("<p>A page that is about to leave</p>");
      const hasBegun = `/api?left=${page.path}`;
      await page.evaluate(
        `setTimeout(() => { location = "${ends[wait % 2]}"; navigator.sendBeacon("${hasBegun}") }), 0`,
      );
      while (!stage.site.requests.some(({ url }) => url === hasBegun)) await sleep(1);
      await sleep(wait);
      assertHas(await call("navigate", { url: stage.site.url("/api?ms=30&body=Asked+for") }), "\nAsked for");
    }
  });

  it("names the status of an error that has no page, and a prompt for a password", async () => {
    const { text } = await stage.agent.result("navigate", { url: stage.site.url("/api?status=500&body=") });
    assertHas(text, stage.browser === "chromium" && stage.driver === "content" ? "sent an error" : "HTTP 500");
    const url = stage.site.route("/locked", (_, response) =>
      response.writeHead(401, { "www-authenticate": 'Basic realm="x"' }).end(),
    );
    assertHas((await stage.agent.result("navigate", { url })).text, /user name and password|HTTP 401/);
    assertHas(
      await call("click", { ref: (await open("<button onclick='this.append(2)'>On</button>")).ref("On") }),
      "On2",
    );
  });

  it("reads as much of a page as the server sent before it broke off", async () => {
    const url = stage.site.route("/half", async (_, response) => {
      response.writeHead(200, { "content-type": "text/html; charset=utf-8", "content-length": 99_999 });
      response.write(`<h1>The first half of the page</h1>${" ".repeat(2000)}`);
      await sleep(700);
      response.destroy();
    });
    assertHas((await call("navigate", { url })) + (await call("wait", { ms: 700 })), "# The first half", "broke off");
    assertHas(await call("snapshot"), "# The first half");
  });

  it("reads an address that gives JSON or XML", async () => {
    for (const [type, body] of [
      ["application/json", '{"name":"Zoë"}'],
      ["application/problem+json", '{"name":"Zoë"}'],
      ["application/xml", "<person><name>Zoë</name></person>"],
    ])
      assertHas(
        await call("navigate", { url: stage.site.file(`/data/${type}`, body!, `${type}; charset=utf-8`) }),
        "Zoë",
      );
  });

  it("does not reload the answer to a form, and does the page that a form leads on to", async () => {
    // Without the debugger, Chromium does not tell how a page was asked for, and holds the reload back itself.
    const seesRequests = stage.driver === "cdp" || stage.browser === "firefox";
    const paid = stage.site.page("<button onclick='this.append(2)'>Paid</button>");
    const onwards = stage.site.route("/pay", (_, response) => response.writeHead(303, { location: paid.url }).end());
    const post = async (action: string) =>
      call("click", {
        ref: (await open(`<form method=post action="${action}"><button>Pay</button></form>`)).ref("Pay"),
      });
    await post(paid.url);
    assertHas(await refused("navigation_failed", "reload"), seesRequests ? "would send again" : "send a form again");
    assertHas(await call("click", { selector: "button" }), "Paid2");
    assert.equal(stage.site.requests.filter(({ url }) => url === paid.path).length, 1);
    await post(onwards);
    assertHas(await call("reload"), "Paid");
    assertHas(await post("/api?status=204"), seesRequests ? "answered 204" : "neither a page nor a download");
  });

  it("waits for the scripts of the page that follows an error page", async () => {
    const script = stage.site.route("/late.js", async (_, response) => {
      await sleep(400);
      response.writeHead(200, { "content-type": "text/javascript" }).end("app.append('Rendered')");
    });
    for (const kind of ["", "defer"]) {
      await refused("navigation_failed", "navigate", { url: `127.0.0.1:${await freePort()}` });
      const { view } = await open(
        `<p id=app>The shell of the application: </p><script ${kind} src="${script}"></script>`,
      );
      assertHas(view, "Rendered");
    }
  });

  it("goes to the fragment that the page is at already", async () => {
    const url = `${stage.site.page("<h1 id=top>Top</h1>").url}#top`;
    await call("navigate", { url });
    assertHas(await call("navigate", { url }), url, "# Top");
  });

  it("returns once the page is usable: after its data, and before its slow images", async () => {
    const { view } = await open(
      `<img src="/hang"><div id=app></div><script type=module>app.textContent = await (await fetch("/api?ms=200&body=Loaded+data")).text()</script>`,
    );
    assertHas(view, "Loaded data");
  });

  it("goes back and forward, with frames, and reloads", async () => {
    const frame = stage.site.file("/framed", "Framed").replace("127.0.0.1", "localhost");
    await call("open", { url: stage.site.file("/first", `<h1>First</h1><iframe src="${frame}"></iframe>`) });
    await call("navigate", { url: stage.site.file("/second", "<h1>Second</h1>") });
    assertHas(await call("back"), "# First", "Framed");
    // Only the debugger can see that the entry before is the blank page on which the tab was made.
    if (stage.driver === "cdp") await refused("navigation_failed", "back");
    assertHas(await call("forward"), "# Second");
    await refused("navigation_failed", "forward");
    stage.site.file("/second", "<h1>Changed</h1>");
    assertHas(await call("reload"), "# Changed");
  });

  it("waits for an action's work in an earlier page that loaded before the agent came", async () => {
    const group = "came later";
    const [start, last] = [stage.site.page("Start"), stage.site.page("Last")];
    // A fixture page's socket would keep it out of the history cache.
    const earlier = stage.site.file(
      "/earlier",
      `<button onclick="fetch('/api?ms=300').then(() => document.body.append('Fetched'))">Fetch</button><script>
        const leave = () => location.assign((sessionStorage.left = "${last.url}"));
        onpageshow = ({ persisted }) => sessionStorage.left ? (document.title = "Cached " + persisted) : setTimeout(leave, 100)</script>`,
    );
    await call("open", { url: start.url, group });
    await call("release", { group });
    await start.evaluate(`void setTimeout(() => location.assign("${earlier}"))`);
    await last.seen();
    const view = await call("back", { group });
    if (stage.isStock) assertHas(view, "Cached true");
    const ref = refOf(view, "Fetch");
    assertHas(await call("click", { group, ref }), "+ Fetched");
    await call("close", { group });
  });

  it("follows a route that differs only in its fragment", async () => {
    const { page } = await open(
      `<script>onhashchange = async () => (document.body.textContent = await (await fetch("/api?ms=100&body=Route+two")).text())</script>One`,
    );
    assertHas(await call("navigate", { url: `${page.url}#two` }), "Route two");
  });

  it("lists, switches and closes tabs, and keeps their refs apart", async () => {
    const { ref, seen } = await open(`<button onclick="log(1)">Go</button>`);
    const firstId = Number(/tab (\d+)/.exec(await call("tabs"))![1]);
    const second = stage.site.page(`<button onclick="log(2)">Go</button>`);
    await call("open", { url: second.url });
    assertHas(await call("tabs"), `${second.url} (current)`);
    assertHas(await refused("stale_ref", "click", { ref: ref("Go") }), "tabId");
    await call("activate", { tabId: firstId, focus: false });
    await call("click", { ref: ref("Go") });
    assert.deepEqual(await seen(), [1]);
    assertHas(await call("close"), `closed tab ${firstId}`, second.url);
    assert.deepEqual(await second.seen(), []);
    await refused("no_tab", "snapshot", { tabId: firstId });
  });

  it("runs nothing in a tab outside the groups, even one that loads the same address at the same time", async () => {
    const report = `<script>navigator.sendBeacon("/api?hooked=" + !dispatchEvent(new Event("tabwire:ask", { cancelable: true })))</script>`;
    const outside = stage.site.page("<p>The user's</p>");
    await call("open", { url: outside.url, group: "given back" });
    await call("release", { group: "given back" });
    const url = stage.site.route("/twice", (request, response) =>
      response.writeHead(200, { "content-type": "text/html" }).end(request.url!.endsWith("user") ? report : "<p>Hello"),
    );
    await call("navigate", { url });
    await outside.evaluate(`setTimeout(() => (location = "${url}?user"))`);
    await call("reload");
    const reports = () => stage.site.requests.flatMap((request) => request.url.split("hooked=")[1] ?? []);
    assert.equal(await eventually("the user's tab has reported", () => reports()[0]), "false");
    await call("close", { group: "given back" });
  });

  it("lets a cancelled call go no further in the browser", async () => {
    const { page, seen } = await open(
      `<button id=b disabled onclick="log('hit')">Go</button><button id=a onclick="log('first')">First</button>`,
    );
    const cancellation = new AbortController();
    const steps = [
      { tool: "click", selector: "#a" },
      { tool: "click", selector: "#b" },
    ];
    const calling = stage.agent.result("batch", { steps }, cancellation.signal).catch(() => "cancelled");
    await eventually("the first step has run", async () => (await seen()).length > 0);
    cancellation.abort();
    assert.equal(await calling, "cancelled");
    assertLacks(await call("snapshot"), "cancelled");
    await page.evaluate("b.disabled = false");
    await call("wait", { ms: 300 });
    assert.deepEqual(await seen(), ["first"]);
  });
}
