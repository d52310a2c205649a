import assert from "node:assert/strict";
import * as fc from "fast-check";
import { projectPath } from "../../browser-extension/background/records/sources";
import { parseJson } from "../../src/cli/input";
import { Failure } from "../../src/protocol/failure";
import { controlsIn } from "../../src/protocol/notation";
import { maskFields } from "../../src/protocol/secrets";
import { quote } from "../../src/protocol/wording";
import { playwrightTest } from "../../src/replay/playwright";
import { asFunctionBody } from "../../src/tools/code";
import { lineInTemplate } from "../../src/tools/template-line";

const check = <T>(arbitrary: fc.Arbitrary<T>, holds: (value: T) => void) =>
  fc.assert(fc.property(arbitrary, holds), { seed: 7, numRuns: 300 });
const awkward = fc.string({ unit: fc.constantFrom(..."\"'`\\\n{}[]()<>/*$=:;, a1".split(""), "${", "*/", "\u2028") });

describe("parsers", () => {
  it("fields: a secret is hidden however it is written, and its neighbours are kept", async () => {
    const secret = fc.stringMatching(/^[A-Za-z]{4,20}\d[\w-]{0,20}$/).map((value) => `Zq${value}`);
    const name = fc.constantFrom("password", "accessToken", "client_secret", "API_KEY", "sid", "credentials", "tokens");
    await check(fc.tuple(name, secret), ([key, value]) => {
      const json = JSON.stringify({ [key]: value });
      const forms = [
        json,
        JSON.stringify({ body: json }),
        JSON.stringify({ [key]: { inner: [value] } }),
        JSON.stringify({ name: key, value }),
        `{${key}: "${value}"}`,
        `${key}: ${value}`,
        `a=1&${key}=${value}&b=2`,
        `next=${encodeURIComponent(`/cb?${key}=${value}&x=1`)}`,
        `<${key}>${value}</${key}>`,
        `Content-Disposition: form-data; name="${key}"\r\n\r\n${value}\r\n`,
      ];
      for (const form of forms)
        assert.match(maskFields(`user: "bo" ${form} total: 12345`), /^user: "bo" (?![^]*Zq)[^]* total: 12345$/, form);
    });
    for (const plain of ["Unexpected token: name", '{"code":"NOT_FOUND","key":"row-1","token":null}'])
      assert.equal(maskFields(plain), plain);
  });

  it("refs: a control's line reads back as it was written", async () => {
    // Quoting writes every kind of line break as \n.
    const oneLine = awkward.filter((text) => !text.includes("\u2028"));
    await check(fc.tuple(oneLine, oneLine), ([name, value]) =>
      assert.deepEqual(controlsIn(`+ e7 textbox ${quote(`n${name}`)} = ${quote(`v${value}`)} focused`), [
        { ref: "e7", role: "textbox", name: `n${name}`, value: `v${value}` },
      ]),
    );
  });

  it("code: any text is refused, or stays inside its function", async () => {
    const pieces = fc.array(
      fc.constantFrom("}", "{", ")", "(", ";", "1", "x", "\n", "//", "/*", "*/", "`", "function", "=>", ","),
      { maxLength: 8 },
    );
    await check(pieces, (parts) => {
      try {
        // oxlint-disable-next-line typescript/no-implied-eval -- it is parsed, as a body alone, and never run
        assert.ok(new Function(asFunctionBody(parts.join(""), "code")));
      } catch (error) {
        assert.ok(error instanceof Failure, parts.join(""));
      }
    });
  });

  it("JSON: a value survives comments and line ends, and other text is refused with its line", async () => {
    await check(
      fc.jsonValue().filter((value) => !JSON.stringify(value).includes("__proto__")),
      (value) => {
        const text = JSON.stringify(value, undefined, 1);
        assert.equal(
          JSON.stringify(parseJson(`// note\r\n${text.replaceAll("\n", "\r\n")} /* end */`, "x"), undefined, 1),
          text,
        );
        assert.throws(() => parseJson(`\n${text} ]`, "x"), /on line \d+/);
      },
    );
  });

  it("exported tests: whatever a page or an agent said stays a string", async () => {
    await check(awkward, (text) => {
      const on = { frames: [text], css: text, role: "button", name: text };
      const step = {
        recording: "",
        at: 0,
        agent: text,
        urlBefore: "",
        caption: text,
        place: { group: text, tabId: 1, url: "" },
      };
      const source = playwrightTest([{ ...step, gestures: [{ do: "fill", on, text }] }]).replace(/^import.*/, "");
      const said: unknown[] = [];
      const page: any = new Proxy({}, { get: () => (first: unknown) => (said.push(first), page) });
      // oxlint-disable-next-line typescript/no-implied-eval -- the generated test, against a recorder
      new Function("test", source)((title: string, body: any) => (said.push(title), void body({ page })));
      assert.deepEqual(said.slice(0, 4), [text, text, "button", text]);
    });
  });

  it("source paths: each bundler's spelling gives the project's own", () => {
    const spellings = [
      "http://localhost:5173/src/A%20b.tsx?t=1",
      "webpack://app/./src/A b.tsx",
      "../../src/A b.tsx",
      "turbopack:///[project]/src/A b.tsx",
    ];
    assert.deepEqual(new Set(spellings.map(projectPath)), new Set(["src/A b.tsx"]));
  });

  it("Vue templates: twins go by their order, and a loop that leaves it open gives no line", () => {
    const item = { tag: "li", parent: "ul", attributes: {}, events: [], isKeyed: false, text: "x" };
    const lineOf = (lines: string, amount: number, index: number) =>
      lineInTemplate(`<template><ul>\r\n${lines}</ul></template>`, {
        rendered: Array.from({ length: amount }, () => item),
        index,
      });
    assert.equal(lineOf("<li>{{ a }}</li>\r\n<li>{{ b }}</li>", 2, 1), 3);
    assert.equal(lineOf('<li v-for="a in b">{{ a }}</li>', 5, 3), 2);
    assert.equal(lineOf('<li v-for="a in b">{{ a }}</li>\n<li v-for="c in d">{{ c }}</li>', 2, 1), undefined);
  });
});
