import assert from "node:assert/strict";
import { type Browser, chromium } from "playwright-core";
import { findBrowser } from "../../src/launcher/find";
import { libraryPage } from "../support/libraries";
import { Stage } from "../support/stage";
import { OFFLINE_FLAGS } from "../support/world";

const ROLES =
  "button link textbox searchbox combobox checkbox radio switch tab menuitem slider spinbutton treeitem".split(" ");

const NAMING = `<span id=l1>Billing</span> <span id=l2 hidden>address</span><input aria-labelledby="l1 l2">
  <label for=a>Explicit <b>label</b></label><input id=a><label>Wrapping <select><option>X</select></label>
  <input title="By title"><input placeholder="By placeholder" type=search><input type=number aria-label=" Spaced   out ">
  <input type=password aria-label=Secret><input type=range aria-label=Level><input list=d aria-label=Suggested><datalist id=d><option>A</datalist>
  <input type=submit><input type=reset><input type=button value=Valued><input type=image alt=Pictured width=20 height=20>
  <button><img alt=Icon width=9 height=9> and text</button><button><span aria-hidden=true>×</span><span aria-label=Nested></span></button>
  <button><div>Two</div><div>blocks</div></button><button>in<b>line</b></button><button aria-label=Override>1</button>
  <button><svg width=9 height=9><title>Drawn</title></svg></button><style>.g::before { content: "Generated" }</style><button class=g></button>
  <a href="/x" title="Only a title" style="display:inline-block;width:9px;height:9px"></a><p><a href="/y">Plain <span hidden>never</span>link</a></p><a>No href</a>
  <div role=button tabindex=0>Div</div><div role="bogus checkbox" aria-checked=false>Fallback role</div><button role=presentation>Still a button</button>
  <div role=menu><div role=menuitem>Item</div></div><div role=tree><div role=treeitem>Leaf</div></div><div role=textbox contenteditable aria-label=Editor></div>
  <fieldset><legend>Group</legend><label><input type=radio> First</label></fieldset><textarea aria-label=Long></textarea><details><summary>Disclose</summary></details>`;

describe("roles and names, against Chromium's own accessibility tree", () => {
  const stage = new Stage();
  let oracle: Browser;
  before(
    async () =>
      (oracle = await chromium.launch({ executablePath: await findBrowser("chromium"), args: OFFLINE_FLAGS })),
  );
  after(() => oracle.close());

  async function treeOf(url: string): Promise<string[]> {
    const page = await oracle.newPage();
    await page.goto(url);
    // React renders in a task of its own, which on a busy machine comes long after the load.
    await page.locator("input").first().waitFor({ state: "attached" });
    const { nodes } = await (await page.context().newCDPSession(page)).send("Accessibility.getFullAXTree");
    await page.close();
    return nodes.flatMap(({ ignored, role, name }) => {
      const known = role?.value === "DisclosureTriangle" ? "button" : role?.value;
      return !ignored && ROLES.includes(known) ? `${known} ${String(name?.value).replace(/\s+/g, " ").trim()}` : [];
    });
  }

  const pages = {
    "every way of naming": () => NAMING,
    MUI: () => libraryPage(stage.site, "mui.jsx"),
    Shoelace: () => libraryPage(stage.site, "shoelace.js"),
  };
  for (const [name, html] of Object.entries(pages)) {
    it(`agree on ${name}`, async () => {
      const { page } = await stage.open(html());
      const view = await stage.call("snapshot", { profile: "interactive" });
      const mentions = view.matchAll(/(?:^e\d+ |\[)(\w+)(?: ("(?:[^"\\]|\\.)*"))?/gm);
      const shown = [...mentions]
        .filter(([, role]) => ROLES.includes(role!))
        .map(([, role, quoted]) => `${role} ${JSON.parse(quoted ?? '""')}`);
      const expected = await treeOf(page.url);
      assert.ok(expected.length >= 10);
      // The tree applies `text-transform`. Capitals cost tokens, so a snapshot does not.
      const sorted = (lines: string[]) => lines.map((line) => line.toLowerCase()).toSorted();
      assert.deepEqual(sorted(shown), sorted(expected));
    });
  }
});
