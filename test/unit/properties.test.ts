import assert from "node:assert/strict";
import * as fc from "fast-check";
import { GRACE_MS, LEASE_MS, Ownership } from "../../browser-extension/background/ownership";
import { disarm } from "../../src/protocol/notation";
import { parseChord } from "../../browser-extension/shared/keys";
import { maskUrls } from "../../src/protocol/secrets";
import { Failure } from "../../src/protocol/failure";
import { parseFrame } from "../../src/protocol/frames";
import { formatToken, parseToken } from "../../src/protocol/pairing";
import { estimateTokens, fitTokens } from "../../src/protocol/tokens";
import { openableUrl } from "../../src/protocol/urls";
import { pageContent, quote } from "../../src/protocol/wording";

fc.configureGlobal({ seed: 20270102, numRuns: 400 });

const pieces = (...parts: string[]) =>
  fc.array(fc.constantFrom(...parts), { maxLength: 12 }).map((chosen) => chosen.join(""));

/** The result, or nothing after a failure that is meant for the agent. */
function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    assert.ok(error instanceof Failure, String(error));
    return undefined;
  }
}

describe("properties", () => {
  it("frames: any text parses to a frame or to nothing, and a frame survives the wire", async () => {
    await fc.assert(fc.property(fc.oneof(fc.string(), fc.json()), (text) => parseFrame(text) === undefined));
    const command = fc.record({
      type: fc.constant("command"),
      id: fc.uuid(),
      browserId: fc.uuid(),
      method: fc.string(),
      params: fc.dictionary(fc.constantFrom("a", "b", "ref"), fc.jsonValue()),
      deadline: fc.nat(),
    });
    await fc.assert(
      fc.property(command, fc.constantFrom("type", "id", "browserId", "method", "params", "deadline"), (frame, key) => {
        assert.equal(JSON.stringify(parseFrame(JSON.stringify(frame))), JSON.stringify(frame));
        assert.equal(parseFrame(JSON.stringify({ ...frame, [key]: [] })), undefined);
      }),
    );
  });

  it("tokens: one survives the spaces, quotes and case of a paste", async () => {
    const noise = pieces(" ", "\r\n", '"', "`", "\t");
    await fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 65535 }),
        fc.stringMatching(/^[0-9a-f]{32}$/),
        noise,
        fc.nat(45),
        (port, secret, extra, at) => {
          const text = formatToken({ port, secret }).toUpperCase();
          assert.deepEqual(parseToken(extra + text.slice(0, at) + extra + text.slice(at) + extra), { port, secret });
        },
      ),
    );
  });

  it("URLs: only http, https and about:blank ever come out", async () => {
    const typed = pieces(
      "http",
      "s",
      "file",
      "javascript",
      "about",
      "blank",
      ":",
      "//",
      "/",
      "\\",
      " ",
      "\t",
      "a.com",
      "localhost",
      "80",
      "@",
      "<",
      ">",
    );
    await fc.assert(
      fc.property(typed, (text) =>
        /^(?:https?:\/\/|about:blank$)/.test(unlessRefused(() => openableUrl(text)) ?? "about:blank"),
      ),
    );
    const expected = {
      "localhost:3000/x": "http://localhost:3000/x",
      "example.com": "https://example.com/",
      " Example.com/A?b ": "https://example.com/A?b",
      "example.com:8080": "http://example.com:8080/",
      "[::1]:80": "http://[::1]/",
      "shop.test": "http://shop.test/",
      "HTTP://example.com": "http://example.com/",
    };
    for (const [text, url] of Object.entries(expected)) assert.equal(openableUrl(text), url);
  });

  it("URLs: secret parameters are masked, and others kept", () => {
    assert.equal(
      maskUrls("https://u:pw@a.test/?q=x&access_token=abc&code=US#id_token=1"),
      "https://u:(hidden)@a.test/?q=x&access_token=(hidden)&code=US#id_token=(hidden)",
    );
  });

  it("chords: any text gives one key or a clear refusal, whatever its case", async () => {
    const chord = pieces("ctrl", "Shift", "Mod", "+", " ", "a", "Enter", "F5", "é", "esc");
    await fc.assert(
      fc.property(chord, (text) => {
        const [stroke, shouted] = [text, text.toUpperCase()].map((each) =>
          unlessRefused(() => parseChord(each, false)),
        );
        assert.equal(stroke?.code, shouted?.code);
      }),
    );
    assert.deepEqual(
      [parseChord("Mod+A", true).modifiers, parseChord("Mod+A", false).modifiers],
      [["Meta"], ["Control"]],
    );
  });

  it("page text: it can close neither its quotes nor its marking, nor pose as a ref", async () => {
    const hostile = pieces("<", "/", "page", "PAGE", ">", " ", '"', "\\", "e", "1", "](", ")", "+ ");
    await fc.assert(
      fc.property(hostile, (text) => {
        assert.equal(pageContent([text]).match(/<\s*\/?\s*page\b/gi)?.length, 2);
        assert.match(quote(`${text}\n`), /^"(?:[^"\\\n]|\\.)*"$/);
        assert.doesNotMatch(disarm(text), /^\s*(?:\+ )*e\d+\b|\]\(e\d/);
      }),
    );
  });

  it("budgets: a fitted text is a whole-character start of it, within the budget", async () => {
    await fc.assert(
      fc.property(
        fc.string({ unit: "grapheme", maxLength: 300, size: "max" }),
        fc.integer({ min: 5, max: 200 }),
        (text, budget) => {
          const fitted = fitTokens(text, budget);
          return text.startsWith(fitted) && estimateTokens(fitted) <= budget && !/[\ud800-\udbff]$/.test(fitted);
        },
      ),
    );
  });

  it("ownership: a group changes hands only once its owner has left, dropped off or idled out", async () => {
    const agents = ["a", "b", "c"].map((id) => ({ id, label: "Same label", lasting: id === "c" }));
    const step = fc.record({
      kind: fc.constantFrom("use", "use", "leave", "drop", "return"),
      agent: fc.constantFrom(...agents),
      name: fc.constantFrom(undefined, "work", "WORK", "Same label"),
      wait: fc.constantFrom(0, 1000, GRACE_MS + 1, LEASE_MS + 1),
    });
    await fc.assert(
      fc.property(fc.array(step, { maxLength: 40, size: "max" }), (steps) => {
        const ownership = new Ownership([], () => {});
        const model = new Map<object, { owner: string; usedAt: number }>();
        const droppedAt = new Map<string, number>();
        let now = 0;
        for (const { kind, agent, name, wait } of steps) {
          now += wait;
          if (kind !== "drop") droppedAt.delete(agent.id);
          else if (!droppedAt.has(agent.id) && !agent.lasting) droppedAt.set(agent.id, now);
          ownership.attend(
            agents.map(({ id }) => id).filter((id) => !droppedAt.has(id)),
            now,
          );
          for (const group of kind === "leave" ? ownership.ownedBy(agent) : []) {
            ownership.release(group);
            model.delete(group);
          }
          if (kind !== "use") continue;
          const held = name === undefined ? undefined : model.get(ownership.named(name) ?? {});
          const isTaken =
            held &&
            held.owner !== agent.id &&
            now - held.usedAt <= LEASE_MS &&
            now - (droppedAt.get(held.owner) ?? now) <= GRACE_MS;
          const group = unlessRefused(() => ownership.claim(agent, name, now) ?? ownership.create(agent, name, now));
          assert.equal(group === undefined, Boolean(isTaken));
          if (name === undefined) assert.equal(model.get(group!)?.owner ?? agent.id, agent.id);
          group?.tabIds.push(1);
          if (group) model.set(group, { owner: agent.id, usedAt: now });
          assert.equal(new Set(ownership.groups.map((each) => each.name.toLowerCase())).size, ownership.groups.length);
        }
      }),
    );
  });
});
