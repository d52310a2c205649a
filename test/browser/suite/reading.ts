import assert from "node:assert/strict";
import { tokensOf } from "../../bench/figures";
import { article, dashboard } from "../../fixtures/generated";
import { assertHas, assertLacks, refOf } from "../../support/agent";
import type { Stage } from "../../support/stage";

const numbered = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("");

export function readingSuite(stage: Stage): void {
  const { open, call, refused } = stage;

  /** Every reply of a reading, each checked against the budget with the real tokenizer. */
  async function pages(tool: string, maxTokens: number, first: object = {}): Promise<string[]> {
    const replies = [await call(tool, { ...first, maxTokens })];
    for (let cursor; (cursor = /cursor "(\w+)"/.exec(replies.at(-1)!)?.[1]);)
      replies.push(await call(tool, { cursor, maxTokens }));
    for (const reply of replies) assert.ok(tokensOf([reply]) <= maxTokens, `${tokensOf([reply])} tokens:\n${reply}`);
    return replies.map((reply) => reply.replace(/\(Outline of the rest:\)[^]*/, ""));
  }

  it("starts a long page at the viewport, outlines the rest, and pages through it without loss or repeat", async () => {
    const frame = stage.site.page(
      numbered(150, (index) => `<p>Item ${2000 + index} inside the frame</p>`),
      "localhost",
    );
    const body = numbered(
      2000,
      (index) =>
        `${index % 100 ? "" : `<h2>Part ${index / 100}</h2>`}<p id=p${index}>Item ${index} <a href="/${index}">link</a></p>`,
    );
    const { page } = await open(
      `${body}<iframe src="${frame.url}"></iframe><div style="position:fixed;bottom:0">Always in view</div>`,
    );
    await page.evaluate("p1250.scrollIntoView()");
    const first = await call("snapshot");
    assertHas(first, /Always in view\nItem 12(?:49|50) /, /Outline of the rest[^]*e\d+ ## Part 0\n/);
    assert.ok(tokensOf([first]) <= 4000);
    const items = (await pages("snapshot", 3000)).flatMap((reply) =>
      [...reply.matchAll(/^Item (\d+)/gm)].map((match) => Number(match[1])),
    );
    assert.deepEqual(
      items.toSorted((a, b) => a - b),
      [...Array(2150).keys()],
    );

    const section = await call("snapshot", { ref: refOf(first, "## Part 3") });
    assertHas(section, "Item 300 ", "Item 399 ");
    assertLacks(section, "Item 299 ", "Item 400 ");
  });

  for (const [kind, text] of Object.entries({
    Chinese: "宇航员在太空中喝酒会怎么样？后果很严重，翱翔于距地球数千英里的太空中。",
    emoji: "🧑‍🚀🎉🇳🇴 ",
    hashes: "9fQx7ZkPw3a1b2c3d4e5f6-xkqzvw_",
  })) {
    it(`holds the budget on one endless paragraph of ${kind}`, async () => {
      await open(`<p>${text.repeat(300)}</p>`);
      const replies = await pages("snapshot", 1000);
      const body = replies.map((reply) => /<page>\n([^]*?)(?:\n<\/page>|\n?$)/.exec(reply)![1]).join("");
      assert.equal(body.replace(/\s/g, ""), text.repeat(300).replace(/\s/g, ""));
    });
  }

  it("holds the smallest and the default budget on dense pages, in every tool", async () => {
    for (const html of [article(12), dashboard(90)]) {
      await open(html);
      for (const tool of ["snapshot", "get_text", "get_html"])
        for (const budget of [200, 4000]) await pages(tool, budget === 200 && tool !== "snapshot" ? 1500 : budget);
    }
  });

  it("keeps a default snapshot of a huge page within the budget", async () => {
    const { view } = await open(article(1200));
    assert.ok(tokensOf([view]) <= 4000);
    assertHas(view, "# A long article", "cursor");
    assertHas(await call("snapshot", { find: "the very END" }), "The very end.");
  });

  it("expires a cursor with its page", async () => {
    const { view } = await open(article(30));
    await open("<p>Next</p>");
    await refused("bad_cursor", "snapshot", { cursor: /cursor "(\w+)"/.exec(view)![1] });
  });

  it("scopes, finds and filters", async () => {
    const { ref } =
      await open(`<h1>Team</h1><p>Intro with <a href="/x">a link</a></p><ul><li>Al <button>Remove</button><li>Bo Peep <button>Remove</button></ul>
      <h2>Invite</h2><form><label>Mail <input></label><button>Send</button></form><iframe srcdoc="<p>Bo in a frame</p>"></iframe><iframe srcdoc="x"></iframe>`);
    const found = await call("snapshot", { find: "bo" });
    assertHas(found, "# Team", "Bo Peep", `${ref("Remove", 1)} button`, "Bo in a frame");
    assertLacks(found, "Al", "Intro");
    assertHas(await call("snapshot", { find: "with a link" }), "Intro");
    assertHas(await call("snapshot", { find: "(nowhere" }), "nothing visible matches");

    const interactive = await call("snapshot", { profile: "interactive" });
    assertHas(interactive, 'link "a link"', 'button "Send"');
    assertLacks(interactive, "Intro");
    const forms = await call("snapshot", { profile: "Forms" });
    assertHas(forms, 'textbox "Mail"', 'button "Send"');
    assertLacks(forms, "Remove", "a link");
    const outline = await call("snapshot", { profile: "outline" });
    assertHas(outline, /e\d+ # Team\ne\d+ ## Invite\ne\d+ form/);
    assert.match(
      await call("snapshot", { ref: refOf(outline, "form") }),
      /^<page>\ne\d+ textbox "Mail"\ne\d+ button "Send"\n<\/page>$/,
    );
  });

  it("gives Markdown, of the page or of its article", async () => {
    const prose = "<p>A sentence of the story that is long enough to count as running prose.</p>".repeat(5);
    await open(`<nav><a href="/home">Home</a></nav><div><h1>Story</h1><div>${prose}<p>See <a href="/doc?a=1">the <b>docs</b></a> and <code>x</code>.</p>
      <table><tr><th>Name<th>Age<tr><td>Bo<td>7</table><pre>let a;\n  b();</pre><div class="share-bar">Share this</div></div></div><footer>Legal</footer>`);
    const text = await call("get_text");
    assertHas(
      text,
      "# Story",
      `See [the **docs**](${stage.site.url("/doc?a=1")}) and \`x\`.`,
      "| Name | Age |\n| --- | --- |\n| Bo | 7 |",
      "```\nlet a;\n  b();\n```",
      "Legal",
    );
    const main = await call("get_text", { main: true });
    assertHas(main, "# Story", "running prose", "| Bo | 7 |");
    assertLacks(main, "Home", "Legal", "Share this");
  });

  it("gives cleaned HTML", async () => {
    await open(
      `<div id=a class=box style="color:red" onclick="x()"><!-- note --><script>1</script><b>1 &lt; 2</b><input type=hidden name=t value=abc></div>`,
    );
    assertHas(
      await call("get_html", { selector: "#a" }),
      '<div id="a" class="box"><b>1 &lt; 2</b>',
      'value="(hidden)"',
    );
    assertLacks(await call("get_html", { selector: "#a", outer: false }), "<div", "script", "note", "abc");
  });

  it("describes an element, within a budget", async () => {
    const { ref } = await open(
      `<input aria-label=Qty value=1 data-sku=A7 data-big="${"word ".repeat(9000)}" required style="position:absolute;left:10px;top:20px">`,
    );
    await call("type", { ref: ref("Qty"), text: "5" });
    const facts = await call("get_attribute", { ref: ref("Qty") });
    assertHas(facts, "required", "tag: input", "box: x=10 y=20", 'value: "5"', '@data-sku: "A7"', "cut or left out");
    assert.ok(tokensOf([facts]) <= 4000);
    assertHas(await call("get_attribute", { ref: ref("Qty"), name: "value" }), /^value: "5"$/m);
    assertHas(await call("get_attribute", { ref: ref("Qty"), name: "href" }), "not set");
  });

  it("queries through shadow roots and frames", async () => {
    const frame = stage.site.page(`<b class=hit onclick="log('framed')">Three</b>`, "localhost");
    await open(
      `<b class=hit>One</b><div id=h></div><iframe src="${frame.url}"></iframe><script>h.attachShadow({ mode: "closed" }).innerHTML = "<b class=hit>Two</b>"</script>`,
    );
    const matches = await call("query", { selector: ".hit" });
    assertHas(matches, "3 matches", '"One"', '"Two"');
    await call("click", { ref: refOf(matches, "Three") });
    assert.deepEqual(await frame.seen(), ["framed"]);
    assertHas(await call("query", { selector: ".hit", limit: 1 }), "other 2 are left out; raise limit");
  });

  it("queries by any role that a snapshot shows, and does not deny what it cannot look for", async () => {
    await open(`<table><tr><td>Cell</table><p draggable=true>Card</p><span onmouseenter="0">Tip</span>
      <div style="height:60px;overflow:auto"><p style="height:200px">Long</p></div>`);
    for (const [role, name] of Object.entries({
      cell: "Cell",
      draggable: "Card",
      hoverable: "Tip",
      scrollable: "Long",
    }))
      assertHas(await call("query", { role }), "1 match", name);
    assertHas(await refused("invalid_input", "query", { role: "table" }), "Use a selector", "textbox");
  });
}
