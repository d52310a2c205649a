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
    ]));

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
