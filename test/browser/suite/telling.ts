import assert from "node:assert/strict";
import { tokensOf } from "../../bench/figures";
import { article } from "../../fixtures/generated";
import { assertHas, assertLacks } from "../../support/agent";
import type { Stage } from "../../support/stage";
import { eventually } from "../../support/wait";
import { clickerOf, HELPERS } from "./clicking";

const BUSY = `<p id=clock></p><script>
  let [ticks, polls] = [0, 0];
  setInterval(() => (clock.title = Date.now()), 30);
  (function tick() { ticks++; setTimeout(tick, 80) })();
  (function draw() { requestAnimationFrame(draw) })();
  (async () => { for (;; polls++) await (await fetch("/api?ms=120")).text() })();
  fetch("/hang");</script>`;

export function tellingSuite(stage: Stage): void {
  const { open, call, refused } = stage;
  const clickOn = clickerOf(stage);

  const work = {
    "a debounce and chained fetches": "setTimeout(() => get(60).then(() => get(70)).then(done), 300)",
    XHR: `const request = new XMLHttpRequest(); request.open("GET", "/api?ms=150"); request.onload = () => setTimeout(done, 50); request.send()`,
    "a scheduler's messages":
      "const { port1, port2 } = new MessageChannel(); let hops = 0; port1.onmessage = () => (++hops < 20 ? port2.postMessage(0) : get(50).then(done)); port2.postMessage(0)",
    "animation frames":
      "let left = 12; (function step() { out.style.paddingLeft = left + 'px'; left-- ? requestAnimationFrame(step) : done() })()",
    "a long timer": "setTimeout(done, 900)",
    "a long timer behind a busy sign": "out.textContent = 'Saving…'; setTimeout(done, 1200)",
    IndexedDB: `indexedDB.open("db" + Math.random()).onsuccess = done`,
  };
  for (const [kind, script] of Object.entries(work)) {
    it(`waits for ${kind}`, async () => {
      const reply = await clickOn(script);
      assertHas(reply, "+ Finished");
      assertLacks(reply, "pending");
    });
  }

  it("waits for a transition", async () => {
    const panel = `<div id=panel style="opacity:0;transition:opacity .3s">Panel</div><script>panel.addEventListener("transitionend", done)</script>`;
    assertHas(await clickOn("panel.style.opacity = 1", panel), "+ Finished", "+ Panel");
  });

  it("waits for a debounce that each keystroke restarts", async () => {
    await open(
      `<input id=f onkeyup="clearTimeout(window.t); t = setTimeout(() => get(40).then(done), 250)">${HELPERS}`,
    );
    assertHas(await call("type", { selector: "#f", text: "many keys" }), "+ Finished");
  });

  it("ignores tickers, polls and work that was already running", async () => {
    // Without its debugger Chromium misses a page's start, and knows a ticker or a poll only from its next round.
    const isLate = stage.browser === "chromium" && stage.driver === "content";
    const { page, ref } = await open(`<button onclick="get(100).then(done)">Go</button>${HELPERS}${BUSY}`);
    if (isLate) {
      await page.evaluate("ticks = polls = 0");
      await eventually("both have come round", () => page.evaluate("ticks > 0 && polls > 0"));
    }
    const reply = await call("click", { ref: ref("Go") });
    assertHas(reply, "+ Finished");
    assertLacks(reply, "pending");
  });

  it("says what is still pending, and awaits a text when asked", async () => {
    assertHas(await clickOn(`fetch("/hang")`), "nothing changed yet", 'still pending: "GET /hang"');
    assertHas(await clickOn(`done(); setInterval(() => {}, 50)`), "+ Finished", "still pending: a repeating timer");
    assertHas(await clickOn("setTimeout(done, 2200)", "", { waitFor: "finished" }), "+ Finished");
  });

  it("says when nothing changed", async () => {
    assert.match(await clickOn(""), /^clicked e\d+ button "Go"\nnothing changed(?:\n.* has only synthetic input.*)?$/);
  });

  it("tells of a change that is only to be seen, and of a canvas that it cannot compare", async () => {
    const changes = [
      [`bar.setAttribute("height", 90)`, `<svg><rect id=bar width=20 height=20 /></svg>`, "changed its height"],
      [`field.placeholder = "New"`, `<label>Name <input id=field placeholder=Old></label>`, "changed its placeholder"],
      [`box.animate({ translate: "50px" }, { duration: 50, fill: "forwards" })`, `<p id=box>Moves</p>`, "was animated"],
      [`document.documentElement.dataset.theme = "dark"`, "", 'the page changed its data-theme to "dark"'],
      [`b.toggleAttribute("data-selected")`, "", "changed its data-selected"],
      [`dark.media = "all"`, `<style id=dark media=print>p { color: red }</style>`, "changed a stylesheet"],
      [`film.muted = true`, `<video id=film></video>`, "the video is paused, muted"],
      [`chart.getContext("2d").fillRect(0, 0, 9, 9)`, `<canvas id=chart></canvas>`, "browser_screenshot"],
    ];
    for (const [script, html, told] of changes) assertHas(await clickOn(script!, html), told!);
  });

  it("lists the controls of a frame that comes into view once", async () => {
    for (const host of ["127.0.0.1", "localhost"]) {
      const { url } = stage.site.page("<input aria-label=Card>", host);
      const reply = await clickOn("box.showModal()", `<dialog id=box><iframe src="${url}"></iframe></dialog>`);
      assert.equal(reply.match(/^\+ e\d+ textbox "Card"/gm)?.length, 1, reply);
    }
  });

  it("reports what came, went, changed and moved", async () => {
    const reply = await clickOn(
      `b.disabled = true; gone.remove(); out.innerHTML = "<a href=/n>Next</a>"; list.append(list.firstChild)`,
      "<p id=gone>Old news</p><ul id=list><li>A<li>B<li>C</ul>",
    );
    assertHas(reply, /~ e\d+ button "Go" disabled/, "- Old news", /\+ e\d+ link "Next"/, /~ - B .*\n~ - C\n~ - A/);
  });

  it("reports a new order", async () => {
    const list = "<div id=list><button>A</button><button>B</button><button>C</button></div>";
    assertHas(
      await clickOn("list.append(...[...list.children].toReversed())", list),
      /"C" \(the order has changed.*\n~ e\d+ button "B"\n~ e\d+ button "A"/,
    );
    const rows = Array.from({ length: 400 }, (_, index) => `<tr><td>${index}<td>x`).join("");
    assertHas(
      await clickOn("rows.append(...[...rows.children].toReversed())", `<table><tbody id=rows>${rows}</table>`),
      /\| 399 \| x \|.*\n. \| 398 /,
    );
  });

  it("reports a change of looks when there is no other", async () => {
    assertHas(await clickOn(`b.className = "big"`), 'button "Go" gained the class "big"');
    assertHas(await clickOn(`b.style.color = "red"`), 'changed its style to "color: red"');
    assertHas(await clickOn("scrollTo(0, 2000)", `<div style="height:4000px"></div>`), "scrolled to y=2000");
  });

  it("reports a change that only CSS makes", async () => {
    const { ref } = await open(
      `<style>input:not(:checked) ~ p { display: none }</style><input type=checkbox aria-label=More><p>Revealed</p>`,
    );
    assertHas(await call("click", { ref: ref("More") }), "+ Revealed");
  });

  it("reports changes far from the viewport of a large page, and only those", async () => {
    const reply = await clickOn(
      `[...document.querySelectorAll("h2")].at(-1).after(Object.assign(document.createElement("p"), { textContent: "Far news" }))`,
      article(60),
    );
    assert.match(reply, /^clicked .*\n<page>\n\+ Far news\n<\/page>$/);
  });

  it("keeps a large change within a budget", async () => {
    const reply = await clickOn(
      `out.innerHTML = Array.from({ length: 1200 }, (_, n) => "<div>Row number " + n + "</div>").join("") + "<div role=alert>Too many</div>"`,
    );
    assertHas(reply, "+ Row number 0", '+ alert "Too many"', "more changes not shown");
    assert.ok(tokensOf([reply]) < 2000);
  });

  it("reports messages that came and went, errors and failed requests", async () => {
    const reply =
      await clickOn(`out.innerHTML = "<b role=status>Copied</b>"; setTimeout(() => (out.innerHTML = ""), 150);
      console.error("Bad %s", "state", { id: 7 }); fetch("/api?status=500", { method: "POST" }); fetch("http://127.0.0.1:1/").catch(() => {}); setTimeout(() => missing.x)`);
    assertHas(
      reply,
      /± .*Copied.* \(came and went\)/,
      "! console.error: Bad state {id: 7}",
      "! POST /api?status=500 500",
      "! GET http://127.0.0.1:1/ failed",
      /! ReferenceError: missing is not defined \(\/page\d+:\d+\)/,
    );
  });

  it("shows the new page after a link, a form, a script or a redirect", async () => {
    const end = stage.site.page("<h1>Arrived</h1>").url;
    const redirect = stage.site.page(`<script>location.replace("${end}")</script>`).url;
    const ways = [
      `<a href="${end}">Go</a>`,
      `<form action="${end}"><button>Go</button></form>`,
      `<button onclick="setTimeout(() => (location = '${redirect}'), 200)">Go</button>`,
    ];
    for (const html of ways)
      assertHas(
        await call("click", { ref: (await open(html)).ref("Go") }),
        "clicked",
        `now at "Fixture" ${end}`,
        "# Arrived",
      );
  });

  it("reports a route change, and a navigation inside a frame", async () => {
    assertHas(await clickOn(`history.pushState(0, "", "/orders/7"); done()`), "/orders/7", "+ Finished");
    const frame = stage.site.page(`<a href="/api?body=Second+page">Go</a>`, "localhost");
    assertHas(
      await call("click", { ref: (await open(`<iframe src="${frame.url}"></iframe>`)).ref("Go") }),
      "+ Second page",
    );
  });

  it("waits for a frame whose server takes a moment, on a new page, inside a frame and after an action", async () => {
    const slow = (body: string) => `<iframe src="${stage.site.url(`/api?ms=200&body=${body}`, "localhost")}"></iframe>`;
    assertHas((await open(slow("Outer"))).view, "Outer");
    assertHas((await open(`<iframe src="${stage.site.page(slow("Nested")).url}"></iframe>`)).view, "Nested");
    assertHas(await clickOn(`out.innerHTML = '${slow("Added")}'`), "+ Added");
  });

  it("is not held up by a frame whose server never answers", async () => {
    const frame = stage.site.page(`<a href="/hang">Stall</a>`);
    const { view, ref } = await open(
      `<iframe title=Ad src="/hang?ad"></iframe><iframe src="${frame.url}"></iframe><button id=b onclick="this.after('Done')">Go</button>`,
    );
    assertHas(view, 'iframe "Ad" (cannot be read; it may still be loading)');
    assertHas(await call("click", { ref: ref("Stall") }), "still pending: a frame's next page");
    assert.match(await call("click", { selector: "#b" }), /\+ Done\n<\/page>$/);
  });

  it("shows a frame that an action adds", async () => {
    const frame = stage.site.page("<button>Pay now</button>", "localhost");
    assertHas(
      await clickOn(`out.innerHTML = '<iframe title=Checkout src="${frame.url}"></iframe>'`),
      'iframe "Checkout"',
      'button "Pay now"',
    );
  });

  it("gives the browser's reason for not sending a form, each time", async () => {
    const { ref } = await open(`<form action=/api oninput="this.checkValidity()"><input aria-label=Name>
      <input id=code aria-label=Code><button>Send</button></form><script>code.setCustomValidity("Not a code")</script>`);
    assertLacks(await call("type", { ref: ref("Name"), text: "Bo" }), "Not a code");
    for (let round = 0; round < 2; round++)
      assertHas(await call("click", { ref: ref("Send") }), /! e\d+ textbox "Code" is invalid: Not a code/);
  });

  it("tells which of several like controls has changed", async () => {
    const changes = (reply: string) => new Set(reply.match(/^[-+~] .*/gm));
    const { ref } = await open(`${"<input type=radio name=r checked>".repeat(3)}
      ${`<button onclick="this.remove()">Remove</button>`.repeat(3)}${`<button onclick="this.append('ed')">Add</button>`.repeat(3)}`);
    for (const [label, expected] of [
      ["radio", [`~ ${ref("radio")} radio checked`, `~ ${ref("radio", 2)} radio`]],
      ["Remove", [`- ${ref("Remove")} button "Remove"`]],
      ["Add", [`~ ${ref("Add")} button "Added"`]],
    ] as const)
      assert.deepEqual(changes(await call("click", { ref: ref(label) })), new Set(expected));
  });

  it("tells of a new picture and a new title", async () => {
    const [red, blue] = ["red", "blue"].map((fill) =>
      stage.site.file(
        `/${fill}.svg`,
        `<svg xmlns="http://www.w3.org/2000/svg"><circle r="9" fill="${fill}"/></svg>`,
        "image/svg+xml",
      ),
    );
    assertHas(await clickOn(`i.src = "${blue}"`, `<img id=i src="${red}" width=20 height=20>`), "changed its src");
    assertHas(await clickOn(`document.title = "Saved"`), 'title is now "Saved"');
  });

  it("tells of formatting that leaves an editor's text as it was", async () => {
    const { ref, page } = await open(`<div id=e contenteditable aria-label=Note>Some words</div>
      <button onclick="getSelection().selectAllChildren(e); document.execCommand('bold')">Bold</button>`);
    await call("click", { ref: ref("Note") });
    await page.evaluate(`document.querySelector("button").onmousedown = (event) => event.preventDefault(), 0`);
    assertHas(await call("click", { ref: ref("Bold") }), "changed its formatting");
    assert.equal(await page.evaluate("e.innerHTML"), "<b>Some words</b>");
  });

  it("closes a popover by Escape, by a click elsewhere and by its button, but not by a click in it", async () => {
    const { ref, page } = await open(
      `<button popovertarget=p>Menu</button><button>Elsewhere</button><p id=p popover>Inside</p>`,
    );
    const isOpen = () => page.evaluate(`p.matches(":popover-open")`);
    for (const [tool, args] of [
      ["press_key", { key: "Escape" }],
      ["click", { ref: ref("Elsewhere") }],
      ["click", { ref: ref("Menu") }],
    ] as const) {
      await call("click", { ref: ref("Menu") });
      await call("click", { selector: "#p" });
      assert.equal(await isOpen(), true);
      await call(tool, args);
      assert.equal(await isOpen(), false);
    }
  });

  it("runs a batch in order, and stops at the first failure", async () => {
    const { ref, seen } = await open(`<input id=f><button onclick="log(f.value)">Go</button>`);
    const steps = [
      { tool: "type", selector: "#f", text: "a" },
      { tool: "browser_click", args: { ref: ref("Go") } },
    ];
    assertHas(await call("batch", { steps }), /^1\. typed[^]*\n2\. clicked/);
    assertHas(
      await refused("bad_key", "batch", { steps: [...steps, { tool: "press_key", key: "Nope" }, ...steps] }),
      "step 3 of 5",
      "2 steps ran",
      "2. clicked",
    );
    assertHas(
      await refused("invalid_input", "batch", { steps: [...steps, { tool: "type" }] }),
      "step 3",
      "No step was run",
    );
    assert.deepEqual(await seen(), ["a", "a"]);
  });

  it("waits for time, text, an element's state and a URL", async () => {
    const { page, ref } = await open(`<button id=b disabled>Go</button><p id=s>Spinner</p>`);
    const after = async (change: string, args: object, proof: string) => {
      await page.evaluate(`void setTimeout(() => { ${change} }, 200)`);
      await call("wait", args);
      assert.equal(await page.evaluate(proof), true);
    };
    await after("b.disabled = false", { ref: ref("Go"), state: "enabled" }, "!b.disabled");
    await after("s.textContent = 'All done'", { text: "all done" }, "s.textContent === 'All done'");
    await after("s.hidden = true", { selector: "#s", state: "hidden" }, "s.hidden");
    await after("location.hash = 'step2'", { url: "page*#step2" }, "location.hash === '#step2'");
    await after("window.ran = true", { ms: 1200 }, "window.ran");
    await refused("timeout", "wait", { text: "button", ms: 200 });
  });
}
