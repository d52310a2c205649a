import assert from "node:assert/strict";
import { assertHas, assertLacks, refOf } from "../../support/agent";
import { jqueryUi, libraryPage } from "../../support/libraries";
import type { Stage } from "../../support/stage";

export function librariesSuite(stage: Stage): void {
  const { open, call, refused } = stage;
  const show = (entry: string, widget?: string) => open(libraryPage(stage.site, entry, widget));

  it("drives React's controlled inputs, and waits for its effects but not its clock", async () => {
    const { ref, page, seen } = await show("react.jsx", "Controlled");
    const typed = await call("type", { ref: ref("Name"), text: "Bo" });
    assertHas(typed, "Results for Bo");
    assertLacks(typed, "pending");
    const values = { Code: "ab1", Day: "2027-03-09", Agreed: true, Size: "L" };
    assertHas(
      await call("fill", { fields: Object.entries(values).map(([label, value]) => ({ ref: ref(label), value })) }),
      'reformatted it to "AB1"',
    );
    assert.deepEqual(await page.evaluate("state"), {
      name: "Bo",
      code: "AB1",
      day: "2027-03-09",
      agreed: true,
      size: "L",
    });
    await call("click", { ref: ref("this") });
    assert.deepEqual(await seen(), ["word"]);
  });

  it("drives Radix's select inside its modal", async () => {
    const { ref, seen } = await show("react.jsx", "Modal");
    const opened = await call("click", { ref: ref("Edit order") });
    assertHas(opened, '+ [dialog "Order"]');
    assertLacks(await call("snapshot"), "Edit order");
    await refused("covered", "click", { ref: ref("Edit order") });
    assertHas(await refused("no_option", "select", { ref: refOf(opened, "Fruit"), value: "Plum" }), '"Banana"');
    await call("select", { ref: refOf(opened, "Fruit"), value: "Banana" });
    assertHas(await call("click", { ref: refOf(opened, "Done") }), '- [dialog "Order"]');
    assert.deepEqual(await seen(), ["Banana"]);
  });

  it("drives react-select", async () => {
    const { ref, seen } = await show("react.jsx", "Combobox");
    await call("select", { ref: ref("combobox"), value: "Apricot" });
    await call("fill", { fields: [{ ref: ref("combobox"), value: "Banana" }] });
    await call("click", { ref: refOf(await call("type", { ref: ref("combobox"), text: "appl" }), 'option "Apple"') });
    assert.deepEqual(await seen(), ["Apricot", "Banana", "Apple"]);
  });

  it("never acts on a row that a virtual list has recycled", async () => {
    const { ref, seen } = await show("react.jsx", "VirtualList");
    const scrolled = await call("scroll", { ref: ref("scrollable"), deltaY: 30_000 });
    await refused("stale_ref", "click", { ref: ref("Remove", 3) });
    await call("click", { ref: refOf(scrolled.slice(scrolled.indexOf("Customer 1003")), "Remove") });
    assert.deepEqual(await seen(), [1003]);
  });

  it("drags with dnd-kit", async () => {
    const { ref, seen } = await show("react.jsx", "Board");
    await call("drag", { fromRef: ref("Card"), selector: "#done" });
    assert.deepEqual(await seen(), ["done"]);
  });

  for (const mode of ["native", "pointer"]) {
    it(`drags with SortableJS in its ${mode} mode`, async () => {
      const { seen } = await show("sortable.js", mode);
      await call("drag", { fromSelector: "#One", selector: "#Three" });
      assert.deepEqual(await seen(), ["TwoThreeOne"]);
    });
  }

  for (const editor of ["ProseMirror", "Lexical", "CodeMirror"]) {
    it(`types into ${editor}`, async () => {
      const { ref, page } = await show("editors.js", editor);
      await call("type", { ref: ref("textbox"), text: "To be replaced" });
      assertLacks(await call("type", { ref: ref("textbox"), text: "call(a, [b]) 你好\nsecond line" }), ", but");
      assertLacks(await call("type", { ref: ref("textbox"), text: " and more", append: true }), ", but");
      assert.equal(await page.evaluate("model()"), "call(a, [b]) 你好\nsecond line and more");
    });
  }

  it("types into IMask", async () => {
    const { ref, page } = await show("editors.js", "IMask");
    await call("type", { ref: ref("textbox"), text: "1111111111" });
    assertHas(await call("type", { ref: ref("textbox"), text: "5551234567" }), 'reformatted it to "(555) 123-4567"');
    assert.equal(await page.evaluate("model()"), "5551234567");
  });

  it("drives MUI", async () => {
    const { ref, seen } = await show("mui.jsx");
    await call("select", { ref: ref("Plan"), value: "Team" });
    await call("select", { ref: ref("City"), value: "Lima" });
    await call("fill", {
      fields: [
        { ref: ref("Updates"), value: true },
        { ref: ref('"Name'), value: "Bo" },
      ],
    });
    assertHas(await call("click", { ref: ref("Advanced") }), 'button "Reset"');
    assert.deepEqual(await seen(), ["team", "Lima", true]);
  });

  it("drives Shoelace's web components", async () => {
    const { ref, seen } = await show("shoelace.js");
    await call("fill", {
      fields: [
        { ref: ref("Name"), value: "Bo" },
        { ref: ref("Updates"), value: true },
        { ref: ref("Yearly"), value: true },
      ],
    });
    await call("select", { ref: ref('combobox "Plan'), value: "Team" });
    assertHas(await call("click", { ref: ref("Billing") }), "+ Second panel");
    await call("click", { ref: refOf(await call("click", { ref: ref("Save") }), "Confirm") });
    assert.deepEqual(await seen(), ["Bo", true, "y", "team", "confirmed"]);
  });

  it("drives jQuery UI's autocomplete, tabs and date picker", async () => {
    const { ref, page } =
      await open(`${jqueryUi(stage.site)}<input id=tag aria-label=Tag><input id=day aria-label=Day value="03/09/2027"><p><b class=more>Delegated</b></p>
      <div id=tabs><ul><li><a href="#one">One</a><li><a href="#two">Two</a></ul><p id=one>First panel</p><p id=two>Second panel</p></div>
      <script>$("#tag").autocomplete({ source: ["Java", "JavaScript"] }); $("#day").datepicker(); $("#tabs").tabs(); $(document).on("click", ".more", () => {})</script>`);
    assert.ok(ref("Delegated"));
    await call("click", { ref: refOf(await call("type", { ref: ref("Tag"), text: "jav" }), "JavaScript") });
    assertHas(await call("click", { ref: ref("Two") }), "+ Second panel");
    const next = await call("click", { ref: refOf(await call("click", { ref: ref("Day") }), "Next") });
    assertHas(next, "April");
    await call("click", { ref: /\[21\]\((e\d+)\)/.exec(next)![1] });
    assert.deepEqual(await page.evaluate("[tag.value, day.value]"), ["JavaScript", "04/21/2027"]);
  });
}
