import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { assertHas, assertLacks } from "../../support/agent";
import type { Stage } from "../../support/stage";

const FIELD = "id=f aria-label=Field";

export function typingSuite(stage: Stage): void {
  const { open, call, refused } = stage;

  const texts = {
    "plain text": [`<input ${FIELD} value=old>`, "Hello, World!", "f.value"],
    "any script and emoji": [`<input ${FIELD}>`, "héllo 你好 مرحبا 👩‍👩‍👧 🎉", "f.value"],
    "any script and emoji, as keys": [`<input ${FIELD} value=old onkeydown="1">`, "héllo 你好 مرحبا 👩‍👩‍👧 🎉", "f.value"],
    "several lines, without pressing Enter": [
      `<textarea ${FIELD} onkeydown="if (event.key === 'Enter') value = 'sent'"></textarea>`,
      "one\n\ttwo",
      "f.value",
    ],
    "a long text": [`<textarea ${FIELD} onkeyup="1"></textarea>`, "All work and no play. ".repeat(2000), "f.value"],
    "nothing, which clears": [`<input ${FIELD} value=old>`, "", "f.value"],
    "a number": [`<input ${FIELD} type=number value=7>`, "-12.5", "f.value"],
    "markup, as text": [`<div ${FIELD} contenteditable><b>old</b></div>`, "<img src=x> & more", "f.textContent"],
    "into a widget that only hears keys": [
      `<div ${FIELD} tabindex=0 onkeydown="this.textContent += event.key">&#8203;</div>`,
      "Ab 1!",
      "f.textContent.slice(1)",
    ],
    "into an input that builds its value from keys": [
      `<input ${FIELD} onkeydown="event.preventDefault(); if (event.key.length === 1) value += event.key">`,
      "keys only",
      "f.value",
    ],
    "into an input that takes one character at a time": [
      `<input ${FIELD} onbeforeinput="if (event.data?.length > 1) event.preventDefault()">`,
      "slowly",
      "f.value",
    ],
    "a date": [`<input ${FIELD} type=date oninput="window.got = value">`, "2027-03-09", "got"],
    "a time": [`<input ${FIELD} type=time onchange="window.got = value">`, "14:30", "got"],
    "a range": [`<input ${FIELD} type=range oninput="window.got = value">`, "70", "got"],
    "a colour": [`<input ${FIELD} type=color oninput="window.got = value">`, "#ff8800", "got"],
  };
  for (const [kind, [html, text, reading]] of Object.entries(texts)) {
    it(`types ${kind}`, async () => {
      const { page } = await open(html!);
      assertLacks(await call("type", { selector: "#f", text }), ", but");
      assert.equal(await page.evaluate(reading!), text);
    });
  }

  it("appends", async () => {
    const { page } = await open(
      `<input id=a value=one><input id=b type=email value=a@b><div id=c contenteditable>one</div>`,
    );
    for (const selector of ["#a", "#b", "#c"])
      assertLacks(await call("type", { selector, text: ".two", append: true }), ", but");
    assert.deepEqual(await page.evaluate("[a.value, b.value, c.textContent]"), ["one.two", "a@b.two", "one.two"]);
  });

  it("reports a value that was cut short, reformatted or refused", async () => {
    await open(
      `<input id=a maxlength=3><input id=b oninput="value = value.replace(/\\D/g, '').replace(/(\\d{3})(?=\\d)/g, '$1-')"><input id=c oninput="value = ''"><input id=d type=date>`,
    );
    assertHas(await call("type", { selector: "#a", text: "abcdef" }), 'cut short to 3 of 6 characters: "abc"');
    assertHas(await call("type", { selector: "#b", text: "5551234" }), 'reformatted it to "555-123-4"');
    await refused("not_applied", "type", { selector: "#c", text: "abc" });
    assertHas(await refused("invalid_input", "type", { selector: "#d", text: "03/09/2027" }), "2027-03-09");
  });

  for (const [kind, move] of Object.entries({
    "at once": "next.focus()",
    "after a timer": "setTimeout(() => next.focus(), 15)",
  })) {
    it(`fills code boxes that pass the focus on ${kind}`, async () => {
      const box = `<input maxlength=1 size=1 oninput="const next = this.nextElementSibling; if (next && value) ${move}">`;
      const { page } = await open(`<div id=code>${box.repeat(6)}</div>`);
      for (const text of ["481516", "234200"]) {
        assertLacks(await call("type", { selector: "input:first-child", text }), ", but");
        assert.equal(await page.evaluate("[...code.children].map((box) => box.value).join('')"), text);
      }
    });
  }

  it("types nothing where it cannot have the focus, or must not write", async () => {
    const { page } = await open(
      `<input id=a onfocus="other.focus()"><input id=b onkeyup="other.focus()"><input id=c readonly><input id=d disabled><input id=other><p id=p>Text</p>`,
    );
    await refused("not_focused", "type", { selector: "#a", text: "secret" });
    assertHas(await refused("not_focused", "type", { selector: "#b", text: "secret" }), "after 1 key");
    await refused("not_editable", "type", { selector: "#c", text: "secret" });
    await refused("disabled", "type", { selector: "#d", text: "secret" });
    await refused("not_focused", "type", { selector: "#p", text: "secret" });
    assert.deepEqual(await page.evaluate("[a.value, b.value, c.value, other.value]"), ["", "s", "", ""]);
  });

  it("presses Enter in the field, wherever the page has put the focus meanwhile", async () => {
    const onInput = ["$id('c').focus()", "$id('w').innerHTML = `<input aria-label=Code value=${event.target.value}>`"];
    for (const script of onInput) {
      const { ref, seen } =
        await open(`<form onsubmit="log('sent'); return false" oninput="if (event.target.value.length === 4) ${script}">
        <span id=w><input aria-label=Code></span><button type=button id=c onclick="log('cancelled')">Cancel</button></form>`);
      await call("type", { ref: ref("Code"), text: "1234", submit: true });
      assert.deepEqual(await seen(), ["sent"]);
    }
  });

  it("fills a field that the change of the one before it enables or replaces", async () => {
    for (const [state, script] of [
      ["disabled", "$id('b').disabled = false"],
      ["", "$id('b').outerHTML = '<input id=b aria-label=City>'"],
    ]) {
      const { ref, page } = await open(
        `<input aria-label=Postcode onchange="${script}"><input id=b aria-label=City ${state}>`,
      );
      await call("fill", {
        fields: [
          { ref: ref("Postcode"), value: "0150" },
          { ref: ref("City"), value: "Oslo" },
        ],
      });
      assert.equal(await page.evaluate("$id('b').value"), "Oslo");
    }
  });

  it("fills every kind of field, reports each, and submits", async () => {
    const { ref } =
      await open(`<form action="/api" method=post><input name=n aria-label=Name><textarea name=t aria-label=Text></textarea>
      <input type=checkbox name=a aria-label=Add><input type=checkbox name=d aria-label=Drop checked><input type=checkbox name=k aria-label=Keep checked>
      <label><input type=radio name=r value=s>Small</label><label><input type=radio name=r value=l>Large</label>
      <select name=c aria-label=Country><option value=no>Norway<option value=pe>Peru</select><input name=z aria-label=Zip><button>Send</button></form>`);
    const values = {
      Name: "Bo",
      Text: "a b",
      Add: true,
      Drop: false,
      Keep: "true",
      Small: "Large",
      Country: " peru",
      Zip: 1234,
    };
    const reply = await call("fill", {
      fields: Object.entries(values).map(([label, value]) => ({ ref: ref(label), value })),
      submit: true,
    });
    assertHas(
      reply,
      `filled ${ref("Name")}`,
      `unchecked ${ref("Drop")}`,
      "was already checked",
      `checked ${ref("Large")}`,
      'selected "Peru"',
      "now at",
    );
    assert.equal(
      stage.site.requests.findLast(({ method }) => method === "POST")?.body,
      "n=Bo&t=a+b&a=on&k=on&r=l&c=pe&z=1234",
    );
  });

  it("says how far a fill got, and what the page did to its fields", async () => {
    const { seen } = await open(
      `<input id=a onchange="log(value)"><input id=b onchange="log(value); a.value = ''"><input id=c type=checkbox onclick="return false">`,
    );
    assertHas(
      await call("fill", {
        fields: [
          { selector: "#a", value: "1" },
          { selector: "#b", value: "2" },
        ],
      }),
      /filled e\d+ textbox.*, but it is empty/,
    );
    assert.deepEqual(await seen(), ["1", "2"]);
    assertHas(
      await refused("not_applied", "fill", {
        fields: [
          { selector: "#a", value: "3" },
          { selector: "#c", value: true },
        ],
      }),
      "field 2 of 2",
      "Done before that:\nfilled",
    );
  });

  it("selects by label or value, and lists the options on a miss", async () => {
    const { seen } =
      await open(`<select id=a onchange="log(value)"><option value=1>One<option value=2>Two<option value=3 disabled>Three</select>
      <select id=b multiple onchange="log([...selectedOptions].map((option) => option.text))"><option>X<option>Y<option>Z</select>`);
    await call("select", { selector: "#a", value: "Two" });
    await call("select", { selector: "#a", value: "1" });
    await call("select", { selector: "#b", values: ["Z", "x"] });
    assertHas(await refused("no_option", "select", { selector: "#a", value: "Tw" }), '"One", "Two"');
    await refused("disabled", "select", { selector: "#a", value: "Three" });
    assert.deepEqual(await seen(), ["2", "1", ["X", "Z"]]);
  });

  it("fills a select whose options depend on another, and reports a box that the page unchecks later", async () => {
    const { page } =
      await open(`<select id=a onchange="setTimeout(() => (b.innerHTML = '<option><option>Paris'), 200)"><option>US<option>FR</select><select id=b><option>NY</select>
      <input id=c type=checkbox onchange="fetch('/api?ms=80').then(() => (checked = false))">`);
    const fields = [
      { selector: "#a", value: "FR" },
      { selector: "#b", value: "Paris" },
      { selector: "#c", value: true },
    ];
    assertHas(await call("fill", { fields }), "but the page unchecked it");
    assert.equal(await page.evaluate("b.value"), "Paris");
  });

  it("selects from a datalist, and from a dropdown that has no ARIA", async () => {
    const { page, seen } =
      await open(`<input id=a list=d><datalist id=d><option>Rome</datalist><div id=b onclick="list.hidden = false">Colour</div>
      <div id=list hidden style="position:absolute"><div>Red</div><div>Blue</div></div>
      <script>document.onmousedown = ({ target }) => { if (target.parentNode === list) { log(target.textContent); list.hidden = true } }</script>`);
    await call("select", { selector: "#a", value: "rome" });
    await call("select", { selector: "#b", value: "Blue" });
    await call("click", { ref: /\+ Red \((e\d+)\)/.exec(await call("click", { selector: "#b" }))![1] });
    assert.deepEqual([await page.evaluate("a.value"), await seen()], ["Rome", ["Blue", "Red"]]);
  });

  it("drops files on a zone that has no input", async () => {
    writeFileSync(join(stage.world.project, "drop.txt"), "x");
    const { seen } = await open(
      `<div id=z ondragover="return false" ondrop="log(event.dataTransfer.files[0].name)">Drop files here</div>`,
    );
    assertHas(await call("upload", { selector: "#z", paths: ["drop.txt"] }), "dropped");
    assert.deepEqual(await seen(), ["drop.txt"]);
  });

  it("selects in an ARIA combobox", async () => {
    const { ref, seen } =
      await open(`<div id=c role=combobox tabindex=0 aria-label=Fruit aria-controls=l onclick="setTimeout(() => (l.hidden = false), 80)" onkeydown="l.hidden = true">None</div>
      <ul id=l role=listbox hidden onclick="log(c.textContent = event.target.textContent); hidden = true"><li role=option>Apple<li role=option>Apple pie</ul>`);
    assertHas(await refused("no_option", "select", { ref: ref("Fruit"), value: "Plum" }), '"Apple", "Apple pie"');
    assertHas(await call("select", { ref: ref("Fruit"), value: "apple" }), 'combobox "Fruit" = "Apple"');
    assert.deepEqual(await seen(), ["Apple"]);
  });

  it("presses keys with their default actions", async () => {
    const { ref, page, seen } =
      await open(`<form onsubmit="event.preventDefault(); log('submit ' + a.value)"><input id=a aria-label=Text value=old><input id=b type=checkbox aria-label=Box><button>Go</button></form>
      <script>onkeydown = (event) => { if (event.ctrlKey && event.key === "k") { event.preventDefault(); log("chord") } }</script>`);
    await call("press_key", { ref: ref("Text"), key: "Mod+A" });
    for (const key of ["Backspace", "Shift+x", "+", "enter", "ctrl + k"]) await call("press_key", { key });
    assertHas(await call("press_key", { key: "Tab" }), `focus is on ${ref("Box")}`);
    await call("press_key", { key: "Space" });
    assert.deepEqual([await seen(), await page.evaluate("b.checked")], [["submit X+", "chord"], true]);
    assertHas(await refused("bad_key", "press_key", { key: "Entr" }), "Enter");
    await refused("bad_key", "press_key", { key: "Hyper+a" });
  });

  it("uploads bytes through an input, or the button that opens a chooser", async () => {
    writeFileSync(join(stage.world.project, "données.png"), Buffer.from([0, 255, 128, 10]));
    const { ref, seen } =
      await open(`<script>async function got({ files: [file] }) { log([file.name, file.type, ...new Uint8Array(await file.arrayBuffer())].join()); document.body.append("Got it") }</script>
      <input id=a type=file hidden onchange="got(this)"><button onclick="a.click()">Attach</button><button>Idle</button>
      <button onclick="const input = Object.assign(document.createElement('input'), { type: 'file', onchange: () => got(input) }); input.click()">Detached</button>`);
    assertHas(await call("click", { ref: ref("Attach") }), "browser_upload");
    for (const target of [{ selector: "#a" }, { ref: ref("Attach") }, { ref: ref("Detached") }])
      assertHas(await call("upload", { ...target, paths: ["données.png"] }), "Got it");
    await refused("not_applied", "upload", { ref: ref("Idle"), paths: ["données.png"] });
    await refused("invalid_input", "upload", { selector: "#a", paths: ["données.png", "données.png"] });
    assert.deepEqual(await seen(), Array(3).fill("données.png,image/png,0,255,128,10"));
  });

  it("uploads nothing from outside the workspace, and no secrets from inside it", async () => {
    const { project, root, home } = stage.world;
    mkdirSync(join(project, ".git"), { recursive: true });
    for (const path of ["../outside.txt", ".env.local", ".git/config", "tls.KEY"])
      writeFileSync(join(project, path), "secret");
    symlinkSync(root, join(project, "door"));
    symlinkSync(join(project, ".env.local"), join(project, "harmless.txt"));
    const { page } = await open(`<input id=a type=file>`);
    for (const path of [
      "../outside.txt",
      "door/outside.txt",
      ".env.local",
      "harmless.txt",
      ".git/config",
      "tls.KEY",
      `file://${project}/..%2Foutside.txt`,
      join(home, "keys.json"),
    ]) {
      await refused("forbidden_path", "upload", { selector: "#a", paths: [path] });
    }
    await refused("file_error", "upload", { selector: "#a", paths: ["missing.txt"] });
    assert.equal(await page.evaluate("a.files.length"), 0);
  });
}
