import assert from "node:assert/strict";
import { assertHas, refOf } from "../../support/agent";
import type { Stage } from "../../support/stage";

const GO = `onclick="log('hit')"`;
const SPY = `<script>for (const type of ["mousedown", "click"]) document.addEventListener(type, () => log(type))</script>`;

export function landingSuite(stage: Stage): void {
  const { open, call, refused } = stage;

  const reachable = {
    "far below": `<div style="height:5000px"></div><button ${GO}>Go</button><div style="height:5000px"></div>`,
    "under a very tall sticky bar": `<div style="position:sticky;top:0;height:80vh;background:#ccc;z-index:1"></div><div style="height:2000px"></div><button ${GO}>Go</button><div style="height:2000px"></div>`,
    "between fixed bars": `<div style="position:fixed;inset:0 0 auto;height:10vh;background:#ccc"></div><div style="position:fixed;inset:auto 0 0;height:70vh;background:#ccc"></div><div style="height:2000px"></div><button ${GO}>Go</button><div style="height:2000px"></div>`,
    "in nested scrolling boxes": `<div style="height:900px"></div><div style="height:150px;overflow:auto"><div style="height:900px"></div><div style="width:200px;overflow:auto"><button style="margin-left:900px" ${GO}>Go</button></div></div>`,
    "in zoomed boxes of a zoomed page, under a sticky bar": `<style>html { zoom: 1.5 }</style><div style="position:sticky;top:0;height:40vh;background:#ccc;z-index:1"></div><div style="height:900px"></div><div style="zoom:.4;height:300px;overflow:auto"><div style="height:3000px"></div><div style="zoom:4;width:200px;overflow:auto"><button style="margin:0 900px" ${GO}>Go</button></div><div style="height:3000px"></div></div><div style="height:900px"></div>`,
    "in a scrolling box that is scaled down": `<div style="scale:.4;height:300px;overflow:auto"><div style="height:3000px"></div><button ${GO}>Go</button><div style="height:3000px"></div></div>`,
    "a link wrapped over two lines": `<p style="width:200px;font:20px monospace">aaaaaaaaaaaaa <a href="#" ${GO}>Go on</a> bbbbbbbbbbbbb</p>`,
    "half covered": `<button style="width:200px" ${GO}>Go</button><div style="position:absolute;top:0;left:0;width:150px;height:60px;background:red"></div>`,
    "in a closed shadow root": `<div id=h>Go</div><script>const root = h.attachShadow({ mode: "closed" }); root.innerHTML = "<button><slot></slot></button>"; root.firstChild.onclick = () => log("hit")</script>`,
    "a row whose middle is another button": `<div role=button style="width:300px;text-align:center" aria-label=Go ${GO}><button onclick="event.stopPropagation(); log('delete')">Delete</button></div>`,
    "on a page that scrolls smoothly": `<style>html { scroll-behavior: smooth }</style><div style="height:5000px"></div><button ${GO}>Go</button>`,
    "a link without a box": `<p><a href="#" style="display:contents" ${GO}>Go</a></p>`,
    "a straight SVG line": `<svg><line x1=0 x2=200 y1=50 y2=50 stroke=black stroke-width=8 aria-label=Go ${GO} /></svg>`,
    "an area of an image map": `<img usemap=#m width=200 height=200 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><map name=m><area shape=rect coords="150,150,170,170" href="#" alt=Go ${GO}></map>`,
    "under its own label": `<label style="position:relative;display:block"><input ${GO}><span style="position:absolute;inset:0">Go</span></label>`,
    "under its card's stretched link": `<div style="position:relative"><a href="#card">Go</a><a href="#card" style="position:absolute;inset:0" ${GO}></a></div>`,
    "pulsing for ever": `<style>@keyframes p { to { scale: 1.2 } }</style><button style="animation:p .3s infinite alternate" ${GO}>Go</button>`,
  };
  for (const [kind, html] of Object.entries(reachable)) {
    it(`clicks a target that is ${kind}`, async () => {
      const { ref, seen } = await open(html);
      assertHas(await call("click", { ref: ref("Go") }), `clicked ${ref("Go")}`);
      assert.deepEqual(await seen(), ["hit"]);
    });
  }

  const late = {
    enabled: [`<button id=b disabled ${GO}>Go</button>`, "setTimeout(() => (b.disabled = false), 600)"],
    visible: [`<button id=b hidden ${GO}>Go</button>`, "setTimeout(() => (b.hidden = false), 600)"],
    present: [
      "",
      `setTimeout(() => document.body.insertAdjacentHTML("beforeend", \`<button id=b ${GO}>Go</button>\`), 600)`,
    ],
    uncovered: [
      `<button id=b ${GO}>Go</button><div id=v style="position:fixed;inset:0" onclick="log('veil')"></div>`,
      "setTimeout(() => v.remove(), 600)",
    ],
    still: [
      `<button id=b style="position:relative" onclick="log(b.getAnimations().length ? 'moving' : 'hit')">Go</button>`,
      `void b.animate({ left: ["900px", "0px"] }, 700)`,
    ],
  };
  for (const [kind, [html, change]] of Object.entries(late)) {
    it(`waits for a target to be ${kind}`, async () => {
      const { page, seen } = await open(html!);
      await page.evaluate(change!);
      await call("click", { selector: "#b" });
      assert.deepEqual(await seen(), ["hit"]);
    });
  }

  it("clicks a restyled checkbox through its label, and not the link in it", async () => {
    const { ref, seen } = await open(
      `<label><input type=checkbox style="display:none" onchange="log(this.checked)">I accept <a href="#" onclick="log('link')">the terms and conditions</a>.</label>`,
    );
    assertHas(await call("click", { ref: ref("I accept") }), "checked");
    assert.deepEqual(await seen(), [true]);
  });

  it("clicks and types in nested, transformed cross-origin frames below the fold", async () => {
    const inner = stage.site.page(
      `<div style="height:400px"></div><button onclick="log('wrong')">No</button><button ${GO}>Go</button><input aria-label=Card oninput="window.typed = value">`,
    );
    const middle = stage.site.page(
      `<div style="height:500px"></div><iframe style="rotate:15deg;border:9px solid;padding:7px" src="${inner.url}"></iframe>`,
      "localhost",
    );
    const { ref } = await open(
      `<div style="height:1500px"></div><div style="transform:scale(.7) translateX(90px)"><iframe width=500 height=300 src="${middle.url}"></iframe></div><div style="height:900px"></div>`,
    );
    await call("click", { ref: ref("Go") });
    await call("type", { ref: ref("Card"), text: "hello" });
    assert.deepEqual([await inner.seen(), await inner.evaluate("typed")], [["hit"], "hello"]);
  });

  it("refuses a covered target, touches nothing, and names the way out", async () => {
    const { ref, seen, page } = await open(`<div style="height:2000px"></div><button>Pay</button>${SPY}`);
    await page.evaluate(
      `document.body.insertAdjacentHTML("beforeend", '<div style="position:fixed;inset:0"><div role=dialog aria-label="Cookie settings"><button>Accept</button><button>Reject all</button></div></div>')`,
    );
    assertHas(
      await refused("covered", "click", { ref: ref("Pay") }),
      'dialog "Cookie settings"',
      /close it first \(e\d+ button "Reject all"\)/,
    );
    assert.deepEqual([await seen(), await page.evaluate("scrollY")], [[], 0]);
  });

  it("refuses a target in a frame that the page covers", async () => {
    const frame = stage.site.page(`<button ${GO}>Go</button>`, "localhost");
    const { ref, seen } = await open(
      `<iframe src="${frame.url}"></iframe><div style="position:fixed;inset:0"></div>${SPY}`,
    );
    await refused("covered", "click", { ref: ref("Go") });
    assert.deepEqual([await seen(), await frame.seen()], [[], []]);
  });

  it("refuses disabled, hidden and restless targets", async () => {
    const { seen } =
      await open(`<style>@keyframes m { to { left: 900px } }</style><button id=a aria-disabled=true>A</button><button id=b hidden>B</button>
      <button id=c style="position:relative;left:0;animation:m 1s linear infinite">C</button>${SPY}`);
    await refused("disabled", "click", { selector: "#a" });
    await refused("hidden", "click", { selector: "#b" });
    // Without the debugger a background tab is hidden, and nothing in it moves.
    if (stage.driver === "cdp") await refused("moving", "click", { selector: "#c" });
    assert.deepEqual(await seen(), []);
  });

  it("does not press what appears under the pointer as it arrives", async () => {
    const { ref, seen } = await open(
      `<button onmouseover="trap.hidden = false" ${GO}>Go</button><div id=trap hidden style="position:fixed;inset:0">Offer</div>${SPY}`,
    );
    await refused("covered", "click", { ref: ref("Go") });
    assert.deepEqual(await seen(), []);
  });

  it("completes a click whose press shifts the page, with one press and no stray click", async () => {
    const { ref, seen } =
      await open(`<input id=f onblur="error.hidden = false"><p id=error hidden style="height:80px" onclick="log('wrong')">Required</p>
      <p><button ${GO}>Go</button></p>${SPY}`);
    await call("type", { selector: "#f", text: "a" });
    await call("click", { ref: ref("Go") });
    assert.deepEqual(await seen(), ["mousedown", "hit", "click"]);
  });

  it("lists the matches of an ambiguous selector", async () => {
    const { ref, seen } = await open(`<button>One</button><button>Two</button>${SPY}`);
    assertHas(
      await refused("ambiguous", "click", { selector: "button" }),
      `${ref("One")} button "One"`,
      `${ref("Two")} button "Two"`,
    );
    assert.deepEqual(await seen(), []);
  });

  const list = (row: string, render: string) => `<div id=list></div><script>
    var names = ["Al", "Bo", "Cy"];
    const row = (name) => \`${row}\`;
    function render() { ${render} }
    list.innerHTML = names.map(row).join("");
    list.onclick = ({ target }) => { if (target.matches("button")) { const name = target.parentElement.querySelector("b").textContent; log(name); names = names.filter((other) => other !== name); render() } };</script>`;
  const renders = {
    "re-renders": `list.innerHTML = names.map(row).join("")`,
    recycles: `[...list.children].forEach((node, index) => names[index] ? (node.querySelector("b").textContent = names[index]) : node.remove())`,
  };
  for (const [kind, render] of Object.entries(renders)) {
    for (const row of [
      "<li><b>${name}</b> <button>Remove</button></li>",
      "<div><i>User:</i> <b>${name}</b> <button>Remove</button></div>",
    ]) {
      it(`follows a row when a list of ${row.slice(0, 4)}… ${kind} its nodes, and refuses once it is gone`, async () => {
        const { ref, seen } = await open(list(row, render));
        await call("click", { ref: ref("Remove", 0) });
        await refused("stale_ref", "click", { ref: ref("Remove", 0) });
        await call("snapshot");
        await call("click", { ref: ref("Remove", 1) });
        assertHas(await refused("stale_ref", "click", { ref: ref("Remove", 1) }), "Bo");
        assert.deepEqual(await seen(), ["Al", "Bo"]);
      });
    }
  }

  const awkwardRows = {
    "numbered rows": (name: string, index: number) =>
      `<div><b>Guest ${index + 1}</b> <span>${name}</span><button>Remove</button></div>`,
    "rows told apart by a field": (name: string, index: number) =>
      `<div><b>Guest ${index + 1}</b> <input value=${name}><button>Remove</button></div>`,
    "rows told apart by a picture": (name: string) =>
      `<div><img alt=${name} width=40 height=40><button>Remove</button></div>`,
    "a flat grid": (name: string) => `<span>${name}</span><button>Remove</button>`,
  };
  for (const [kind, row] of Object.entries(awkwardRows)) {
    it(`never acts on another row in ${kind}`, async () => {
      const { ref, page, seen } = await open(
        `<div id=list onclick="log([...list.querySelectorAll('button')].indexOf(event.target))">${["Al", "Bo", "Cy"].map(row).join("")}</div>`,
      );
      // Al goes. Each button stays where it is, and the rest of the markup moves up around it.
      await page.evaluate(
        `{ const buttons = [...list.querySelectorAll("button")]; list.innerHTML = '${["Bo", "Cy"].map(row).join("")}'; list.querySelectorAll("button").forEach((button, index) => button.replaceWith(buttons[index])) }`,
      );
      const { isError } = await stage.agent.result("click", { ref: ref("Remove", 1) });
      assert.deepEqual(await seen(), isError ? [] : [0]);
    });
  }

  it("refuses once when the heading over a button has changed unseen", async () => {
    const { ref, page, seen } = await open(`<h2 id=h>Mail from Al</h2><div><button ${GO}>Delete</button></div>`);
    await page.evaluate(`h.textContent = "Mail from Bo"`);
    assertHas(await refused("stale_ref", "click", { ref: ref("Delete") }), "Mail from Bo");
    await call("click", { ref: ref("Delete") });
    assert.deepEqual(await seen(), ["hit"]);
  });

  it("drags to a target that is off the screen", async () => {
    const rows = Array.from(
      { length: 40 },
      (_, index) => `<div draggable=true id=r${index} style="height:50px">Row ${index}</div>`,
    );
    const { seen } = await open(
      `<div ondragstart="log(event.target.id)" ondragover="return false" ondrop="log(event.target.id)">${rows.join("")}</div>`,
    );
    await call("drag", { fromSelector: "#r1", selector: "#r35" });
    assert.deepEqual(await seen(), ["r1", "r35"]);
  });

  it("keeps a ref while its row only counts up or changes its status", async () => {
    const row = (name: string) =>
      `<li><span>${name}: 0</span> <i>new</i> <button onclick="log('${name}'); parentNode.firstChild.textContent = '${name}: ' + seen.length; previousElementSibling.textContent = 'edited'">More</button>`;
    const { ref, seen } = await open(`<ul>${row("Apples")}${row("Pears")}</ul>`);
    for (let times = 0; times < 3; times++) await call("click", { ref: ref("More", 1) });
    assert.deepEqual(await seen(), ["Pears", "Pears", "Pears"]);
  });

  it("refuses a button that has been relabelled unseen, and twins that cannot be told apart", async () => {
    const { ref, page, seen } = await open(`<button id=b>Save</button><p id=p><button>Twin</button></p>${SPY}`);
    await page.evaluate(`b.textContent = "Delete account"; p.innerHTML += "<button>Twin</button>"`);
    assertHas(await refused("stale_ref", "click", { ref: ref("Save") }), "Delete account");
    assertHas(await refused("stale_ref", "click", { ref: ref("Twin") }), "several");
    assert.deepEqual(await seen(), []);
  });

  it("sends buttons, modifiers, double clicks and hovers", async () => {
    const { ref, seen } =
      await open(`<button onclick="log('click ' + event.shiftKey)" ondblclick="log('double')" oncontextmenu="log('menu'); return false">Go</button>
      <span onmouseenter="tip.hidden = false">Help</span><p id=tip role=tooltip hidden>It helps</p>`);
    await call("click", { ref: ref("Go"), modifiers: ["shift"] });
    await call("click", { ref: ref("Go"), button: "right" });
    await call("double_click", { ref: ref("Go") });
    assert.deepEqual(await seen(), ["click true", "menu", "click false", "click false", "double"]);
    assertHas(await call("hover", { ref: ref("Help") }), '+ tooltip "It helps"');
  });

  it("drags with HTML5 drag and drop, and with the pointer", async () => {
    const { ref, seen } =
      await open(`<div draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</div>
      <div id=bin style="height:80px;margin:90px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); log(event.dataTransfer.getData('text/plain')); this.append(' full')">Bin</div>
      <div style="cursor:grab;width:60px" onpointerdown="window.held = true">Knob</div>
      <script>onpointerup = ({ target }) => window.held && log("released on " + target.id)</script>`);
    assertHas(await call("drag", { fromRef: ref("Card"), selector: "#bin" }), "Bin full");
    await call("drag", { fromRef: ref("Knob"), selector: "#bin" });
    assert.deepEqual(await seen(), ["card", "released on bin"]);
  });

  it("scrolls a box, and reports the position and what was loaded", async () => {
    const { view, page } =
      await open(`<div id=box style="height:200px;overflow:auto" onscroll="if (scrollTop > 700 && !window.asked++) fetch('/api?ms=80&body=Fresh+row').then((r) => r.text()).then((text) => box.insertAdjacentHTML('beforeend', '<p style=height:100px;margin:0>' + text))"><p style="height:1000px;margin:0">Old row</p></div>
      <div style="height:3000px"></div><script>var asked = 0</script>`);
    const ref = refOf(view, "scrollable");
    assertHas(await call("scroll", { ref, deltaY: 300 }), "y=300 of 800");
    assertHas(await call("scroll", { ref, to: "bottom" }), "y=800 of 900", "+ Fresh row");
    assertHas(await call("scroll", { to: "top" }), "did not move");
    assert.equal(await page.evaluate("scrollY"), 0);
  });
}
