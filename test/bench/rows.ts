import assert from "node:assert/strict";
import { article } from "../fixtures/generated";
import { serveShop } from "../fixtures/shop/shop";
import type { Site } from "../support/site";
import type { Contender, Field } from "./contenders";

/** `prepare` is not timed. What it returns is, from the call until the agent has seen the right result. */
export interface Row {
  name: string;
  prepare(contender: Contender, round: number): Promise<() => Promise<unknown>>;
}

const SENTENCE = "The quick brown fox jumps over the lazy dog.";
const TEXT_FIELDS = ["First name", "Last name", "Email", "Street", "City", "Postcode"];

const SMALL = `<!doctype html><title>Small</title><h1>A small page</h1>
<button onclick="out.textContent = 'Clicked it'">Count</button>
<button onclick="fetch('/api?ms=100&body=Fetched+it').then((r) => r.text()).then((text) => (out.textContent = text))">Load</button>
<p><label>Message <input size="60" oninput="out.textContent = 'Typed ' + this.value.length"></label></p>
<form oninput="out.textContent = 'Filled ' + [...new FormData(this).values()].filter(Boolean).length">
${TEXT_FIELDS.map((name) => `<p><label>${name} <input name="${name}"></label></p>`).join("")}
<p><label>Country <select name="country"><option></option><option>Norway</option><option>Peru</option></select></label></p>
<p><label><input type="checkbox" name="news"> Newsletter</label></p></form><p id="out">Ready now</p>`;

export function rowsFor(site: Site): Row[] {
  const small = site.file("/small", SMALL);
  const long = site.file("/article", article(68));
  const shop = serveShop(site);
  const visit = async (contender: Contender, url: string, text: string) => {
    await contender.send(contender.dialect.open(url));
    await contender.see(text);
  };
  const onPage = (name: string, url: string, act: (contender: Contender) => Promise<unknown>): Row => ({
    name,
    async prepare(contender, round) {
      await visit(contender, `${url}?${round}`, url === small ? "Ready now" : "Part 1:");
      return () => act(contender);
    },
  });
  const click =
    (name: string, result: string, role = "button") =>
    async (contender: Contender) => {
      await contender.send(contender.dialect.click(contender.ref(role, name)));
      await contender.see(result);
    };

  return [
    onPage("Open a small page", small, (contender) => visit(contender, small, "Ready now")),
    onPage("Open a long article", small, (contender) => visit(contender, long, "Part 1:")),
    onPage("Whole snapshot of it", long, async (contender) => {
      await contender.send(contender.dialect.look(true));
      await contender.see("The very end.", true);
    }),
    onPage("Click", small, click("Count", "Clicked it")),
    onPage("Click with a 100 ms fetch", small, click("Load", "Fetched it")),
    onPage("Click in the article", long, click("Like", "Liked 1 times")),
    onPage("Type 44 characters", small, async (contender) => {
      await contender.send(...contender.dialect.type(contender.ref("textbox", "Message"), SENTENCE, false));
      await contender.see("Typed 44");
    }),
    onPage("Fill 8 fields", small, async (contender) => {
      const field = (role: Field["role"], name: string, value: string): Field => ({
        role,
        value,
        ref: contender.ref(role, name),
      });
      const texts = TEXT_FIELDS.map((name) => field("textbox", name, `Some ${name}`));
      await contender.send(
        contender.dialect.fillIn([
          ...texts,
          field("combobox", "Country", "Peru"),
          field("checkbox", "Newsletter", "true"),
        ]),
      );
      await contender.see("Filled 8");
    }),
    onPage("Screenshot", small, async (contender) =>
      assert.equal((await contender.send(contender.dialect.screenshot())).length, 1),
    ),
    onPage("Sign in, filter, open, edit, save", small, async (contender) => {
      const { dialect } = contender;
      const type = (name: string, text: string) =>
        contender.send(...dialect.type(contender.ref("textbox", name), text, false));
      shop.notes.clear();
      await visit(contender, shop.url, "Password");
      const account = Object.entries({ Email: "buyer@example.com", Password: "correct-horse-9" });
      await contender.send(
        dialect.fillIn(
          account.map(([name, value]) => ({ role: "textbox", value, ref: contender.ref("textbox", name) })),
        ),
      );
      await click("Sign in", "Showing 25")(contender);
      await type("Filter", "ord142");
      await contender.see("Showing 1 of");
      await click("ord142", "Order ord142", "link")(contender);
      await type("Note", "Leave at the door");
      await click("Save", "Saved ord142")(contender);
      assert.equal(shop.notes.get("ord142"), "Leave at the door");
    }),
  ];
}
