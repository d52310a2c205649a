import assert from "node:assert/strict";
import { assertHas, assertLacks } from "../../support/agent";
import type { Stage } from "../../support/stage";

const FONT = `style="font:16px monospace;padding:0;border:0;width:13ch"`;
const INPUT = `<input id=a value="one two three" ${FONT}>`;
const AREA = `<textarea id=a rows=4>one two\nthree four\nfive</textarea>`;
const EDITOR = `<div id=a contenteditable ${FONT}>one two three</div>`;
const OPTIONS = "<option>Apple<option disabled>Avocado<option>Banana<option id=b>Blueberry<option>Cherry";
const SELECT = `<select id=a>${OPTIONS}</select>`;
const SLIDER = `<input id=a type=range value=20 step=10 style="width:200px">`;

export function clipboardSuite(stage: Stage): void {
  const { open, call } = stage;
  const press = (selector: string, key: string) => call("press_key", { selector, key });

  it("copies, cuts and pastes, from page to page and through a page's own handlers", async () => {
    const first = await open(INPUT);
    await press("#a", "Mod+a");
    assertHas(await press("#a", "Mod+x"), "copied 13 characters");
    assert.equal(await first.page.evaluate("a.value"), "");
    const { page, seen } =
      await open(`<textarea id=a onpaste="log(event.clipboardData.getData('text/plain'))"></textarea>
      <div id=grid tabindex=0>Grid</div><script>document.oncopy = (event) => { event.preventDefault(); event.clipboardData.setData('text/plain', '\\n1\\t2') }</script>`);
    await press("#a", "Mod+v");
    await press("#grid", "Mod+a");
    assertHas(await press("#grid", "Mod+c"), "copied 4 characters");
    await press("#a", "End");
    await press("#a", "Shift+Insert");
    assert.deepEqual(
      [await seen(), await page.evaluate("a.value")],
      [["one two three", "\n1\t2"], "one two three\n1\t2"],
    );
  });
}

/** What the browser does by itself for real input. The same values must come of synthetic input. */
export function defaultsSuite(stage: Stage): void {
  const { open, call } = stage;
  const perform = (step: string) =>
    step.includes("click") ? call(step, { selector: "#a" }) : call("press_key", { selector: "#a", key: step });
  const check = async (cases: [html: string, steps: string, value: string][]) => {
    for (const [html, steps, value] of cases) {
      const { page } = await open(html);
      for (const step of steps.split(" ")) await perform(step);
      assert.equal(
        await page.evaluate(`a.value ?? a.textContent.replaceAll("\\xa0", " ")`),
        value,
        `${steps} in ${html}`,
      );
    }
  };

  it("moves the caret, selects and deletes by key", () =>
    check([
      [INPUT, "End ArrowLeft ArrowLeft x", "one two thrxee"],
      [INPUT, "End Control+Backspace", "one two "],
      [INPUT, "Home Control+Delete", " two three"],
      [INPUT, "Home Control+Backspace", "one two three"],
      [INPUT, "End Control+Shift+ArrowLeft x", "one two x"],
      [INPUT, "End Shift+ArrowLeft Shift+ArrowLeft Shift+ArrowRight x", "one two threx"],
      [INPUT, "End Shift+Home ArrowRight x", "one two threex"],
      [`<input id=a value="a👩‍👩‍👧">`, "End ArrowLeft x", "ax👩‍👩‍👧"],
      [AREA, "Control+Home ArrowDown End x", "one two\nthree fourx\nfive"],
      [AREA, "Control+End Home Shift+ArrowUp x", "one two\nxfive"],
      [EDITOR, "Control+End Control+Backspace", "one two "],
      [EDITOR, "Control+End Control+Shift+Home x", "x"],
      [`<input id=a type=search value=abc>`, "Escape", ""],
    ]));

  it("takes no moved caret for proof that a field took its text", async () => {
    await open(`<input id=a value=fixed oninput="this.value = 'fixed'">`);
    assertHas(await stage.refused("not_applied", "type", { selector: "#a", text: "other" }), "did not take the text");
  });

  it("puts the caret where a click lands, and selects a word at a double click", async () => {
    await check([
      [`<input id=a value=hello>`, "click x", "hellox"],
      [INPUT, "double_click x", "one x three"],
      [EDITOR, "double_click x", "one x three"],
    ]);
    await open(`<p id=a ${FONT}>one two three</p>`);
    assertHas(await perform("double_click"), 'the selection is now "two"');
    await open(INPUT);
    await perform("Home");
    assertHas(await perform("End"), "the caret is now after 13 of 13");
    await open(`<input id=a name=cvv value=4711>`);
    await perform("End");
    assertLacks(await perform("Shift+ArrowLeft"), "selection", "caret");
  });

  it("works a select and a slider by key and by pointer, with one change each time", async () => {
    await check([
      [SELECT, "ArrowDown", "Banana"],
      [SELECT, "End ArrowUp", "Blueberry"],
      [SELECT, "c", "Cherry"],
      [SELECT, "b b", "Blueberry"],
      [SLIDER, "End", "100"],
      [SLIDER.replace("<input", "<input dir=rtl"), "ArrowRight", "10"],
      [SLIDER, "Home PageUp ArrowRight", "20"],
    ]);
    const { seen } = await open(
      `${SLIDER}<select size=5>${OPTIONS}</select><script>addEventListener("change", ({ target }) => log(target.value))</script>`,
    );
    await perform("click");
    await call("drag", { fromSelector: "#a", x: 165, y: 75 });
    await call("click", { selector: "#b" });
    assert.deepEqual(await seen(), ["50", "80", "Blueberry"]);
    await open(SELECT);
    assertHas(await perform("click"), "browser_select");
    await perform("Escape");
  });

  it("scrolls by key, the box that has the focus before the page, and says where to", async () => {
    const { page } = await open(
      `<div id=a tabindex=0 aria-label=List style="height:100px;overflow:auto"><div style="height:900px"></div></div><p style="height:3000px">Long`,
    );
    assertHas(await perform("End"), "scrolled to y=800");
    assert.deepEqual(await page.evaluate("[a.scrollTop, scrollY]"), [800, 0]);
    await page.evaluate("a.blur()");
    const reply = await call("press_key", { key: "Space" });
    assertHas(reply, `the page scrolled to y=${await page.evaluate("Math.round(scrollY)")}`);
    assertLacks(reply, "y=0");
  });

  it("scrolls the pane that was clicked, or that holds the focused box", async () => {
    const pane = `<style>html,body{height:100%;margin:0;overflow:hidden}</style>
      <div id=pane style="height:200px;overflow:auto"><p id=text>Text</p><input id=box type=checkbox><div style="height:3000px"></div></div>`;
    for (const selector of ["#text", "#box"]) {
      const { page } = await open(pane);
      await call("click", { selector });
      const reply = await call("press_key", { key: "PageDown" });
      assertHas(reply, `scrolled to y=${await page.evaluate("Math.round(pane.scrollTop)")}`);
      assertLacks(reply, "y=0");
    }
  });

  it("tabs in the order of the rendered page, and from where the keyboard last was", async () => {
    const inner = `<x-box><template shadowrootmode=open><input id=s1><slot></slot><input id=s2></template><input id=slotted></x-box>`;
    const radios = `<input type=radio name=r id=r1><input type=radio name=r id=r2 checked><input type=radio name=r id=r3>`;
    const { page } =
      await open(`<a id=skip href=#main>Skip</a>${inner}${radios}<div id=editor contenteditable>x <a href=#>y</a></div>
      <button id=gone onclick="this.remove()">Gone</button><input id=after><div inert><input></div><p id=main>Text</p><input id=last>`);
    const press = async (key: string, times = 1) => {
      const reached = [];
      while (reached.length < times) {
        await call("press_key", { key });
        reached.push(await page.evaluate("(document.activeElement.shadowRoot ?? document).activeElement.id"));
      }
      return reached.join(" ");
    };
    assert.equal(await press("Tab", 9), "skip s1 slotted s2 r2 editor gone after last");
    assert.equal(await press("Shift+Tab", 5), "after gone editor r2 s2");
    for (const [selector, next] of [
      ["#gone", "after"],
      ["#main", "last"],
      ["#skip", "last"],
    ]) {
      await call("click", { selector });
      assert.equal(await press("Tab"), next, `after a click on ${selector}`);
    }
  });

  it("tabs into frames and out of them", async () => {
    for (const host of ["127.0.0.1", "localhost"]) {
      const card = stage.site.page(`<input id=first aria-label=Card><input aria-label=Expiry>`, host);
      await open(`<input id=a aria-label=Name><iframe src="${card.url}"></iframe><button>Pay</button>`);
      assertHas(await perform("Tab"), /focus is on e\d+ textbox "Card"/);
      await call("press_key", { key: "4" });
      assert.equal(await card.evaluate("first.value"), "4");
      for (const [key, name] of [
        ["Tab", "Expiry"],
        ["Tab", "Pay"],
        ["Shift+Tab", "Expiry"],
        ["Shift+Tab", "Card"],
        ["Shift+Tab", "Name"],
      ])
        assertHas(await call("press_key", { key }), new RegExp(`focus is on e\\d+ \\w+ "${name}"`));
    }
  });

  it("fires one change for each edit, however the field is left", async () => {
    const { seen } =
      await open(`<input id=a type=number value=1><input id=day type=date><input id=text><button id=away>Away</button>
      <script>document.addEventListener("change", ({ target }) => log(target.id), true)</script>`);
    await perform("ArrowUp");
    await call("type", { selector: "#day", text: "2027-03-09" });
    await call("type", { selector: "#text", text: "x", submit: true });
    await call("click", { selector: "#away" });
    assert.deepEqual(await seen(), ["a", "day", "text"]);
  });

  it("commits a field once, before Enter submits through the form's first button", async () => {
    const { seen } =
      await open(`<form onsubmit="log(event.submitter.id); return false"><input id=a onchange="log('change')">
      <input id=picture type=image alt=Send><button id=other>Other</button></form>`);
    await call("type", { selector: "#a", text: "x", submit: true });
    await call("press_key", { key: "Tab" });
    await call("press_key", { key: "Space" });
    assert.deepEqual(await seen(), ["change", "picture", "picture"]);
  });

  it("closes a dialog as it allows, and tells the page", async () => {
    const { seen } = await open(`<button id=a onclick="box.showModal()">Open</button>
      <dialog id=box closedby=any onclose="log(this.returnValue)"><form method=dialog><button id=ok value=ok>OK</button></form></dialog>`);
    for (const [tool, args] of [
      ["click", { x: 5, y: 300 }],
      ["press_key", { key: "Escape" }],
      ["click", { selector: "#ok" }],
    ] as const) {
      await perform("click");
      await call(tool, args);
    }
    assert.deepEqual(await seen(), ["", "", "ok"]);
  });

  it("runs a script link, extends a choice with Shift, and passes the focus on for a host that delegates it", async () => {
    const { page } =
      await open(`<a id=a href="javascript:void(document.body.append('Ran'))">Run</a><select id=list multiple size=5>${OPTIONS}</select>
      <x-box id=host style="display:block;padding:40px 300px 0 0"><template shadowrootmode=open shadowrootdelegatesfocus><input></template></x-box>`);
    assertHas(await perform("click"), "+ Ran");
    await call("click", { selector: "option:first-child" });
    await call("click", { selector: "#b", modifiers: ["Shift"] });
    await call("press_key", { key: "Shift+ArrowDown" });
    assert.equal(
      await page.evaluate("[...list.selectedOptions].map(({ text }) => text).join()"),
      "Apple,Banana,Blueberry,Cherry",
    );
    await call("click", { selector: "#host" });
    assert.equal(await page.evaluate("host.shadowRoot.activeElement?.localName"), "input");
  });

  clipboardSuite(stage);

  if (stage.driver === "content") {
    it("names the alternative for what synthetic input cannot do", async () => {
      await open(`<input id=a type=date value=2027-01-05>`);
      assertHas(await perform("ArrowUp"), "browser_type");
      for (const script of [
        "event.isTrusted && this.remove()",
        "navigator.clipboard.writeText('x')",
        "this.requestFullscreen()",
      ]) {
        await open(`<button id=a onclick="${script}">Go</button>`);
        assertHas(await perform("click"), "synthetic input", "cdp driver");
      }
      await open(`<button id=a onclick="this.remove()">Go</button>`);
      assertLacks(await perform("click"), "synthetic");
    });
  }
}
