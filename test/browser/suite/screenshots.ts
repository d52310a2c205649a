import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertHas } from "../../support/agent";
import { decode, patchOf } from "../../support/image";
import type { Stage } from "../../support/stage";

const RED = [255, 0, 0];
const target = (left: number, top: number) =>
  `<div id=t style="position:absolute;left:${left}px;top:${top}px;width:24px;height:24px;background:red" onclick="log('hit')"></div>`;

export function screenshotSuite(stage: Stage): void {
  const { open, call, refused } = stage;
  const shoot = (args = {}) => stage.agent.result("screenshot", args);
  const clickRed = async (args = {}) => {
    const { images, text } = await shoot(args);
    const { width, height } = decode(images[0]);
    assert.ok(Math.max(width, height) <= 1568);
    assertHas(text, `${width}×${height}`);
    await call("click", patchOf(images[0], RED).centre);
  };

  it("captures the viewport, an element and the full page, each with pixels that can be clicked", async () => {
    const { seen, page } = await open(
      `<div id=box style="position:absolute;top:1900px;left:200px;width:300px;height:200px;background:blue"></div>${target(420, 2000)}<div style="height:3000px"></div>`,
    );
    await clickRed({ fullPage: true });
    await clickRed();
    await page.evaluate("scrollTo(0, 0)");
    const { images } = await shoot({ selector: "#box" });
    assert.deepEqual(
      [decode(images[0]).width, decode(images[0]).height, patchOf(images[0], [0, 0, 255]).pixels],
      [300, 200, 300 * 200 - 24 * 24],
    );
    await clickRed({ selector: "#box" });
    assert.deepEqual(await seen(), ["hit", "hit", "hit"]);
  });

  it("captures and clicks in a page with CSS zoom, and in its frames", async () => {
    const zoomed = "<style>html { zoom: 1.5 }</style>";
    const { seen } = await open(zoomed + target(200, 900));
    assert.equal(patchOf((await shoot({ selector: "#t" })).images[0], RED).pixels, 36 * 36);
    await clickRed();
    const frame = stage.site.page(target(100, 50), "localhost");
    assert.deepEqual(await seen(), ["hit"]);
    await open(`${zoomed}<iframe style="margin:80px;border:10px solid;padding:20px" src="${frame.url}"></iframe>`);
    await call("click", { selector: "#t" });
    assert.deepEqual(await frame.seen(), ["hit"]);
    if (stage.browser === "firefox") {
      const { images, text } = await shoot();
      assertHas(text, "A frame is blanked", "browser_snapshot");
      assert.equal(patchOf(images[0], RED).pixels, 0);
    } else {
      await clickRed();
      assert.deepEqual(await frame.seen(), ["hit", "hit"]);
    }
  });

  it("captures and clicks inside a cross-origin frame", async () => {
    const frame = stage.site.page(target(100, 50), "localhost");
    await open(`<iframe style="margin:80px" src="${frame.url}"></iframe>`);
    assert.equal(patchOf((await shoot({ selector: "#t" })).images[0], RED).pixels, 24 * 24);
    await clickRed();
    assert.deepEqual(await frame.seen(), ["hit"]);
  });

  it("says that a very tall page is partial", async () => {
    await open(`<div style="height:30000px">Tall</div>`);
    assertHas((await shoot({ fullPage: true })).text, /partial: y 0 to \d+ of 300\d\d/);
  });

  it("draws refs on request, and blanks a secret that is shown in the clear", async () => {
    await open(
      `<button style="margin:50px">Go</button><input autocomplete=cc-number value=4242424242424242 style="background:red">`,
    );
    const [plain, annotated] = [(await shoot()).images[0], (await shoot({ annotate: true })).images[0]];
    assert.equal(patchOf(plain, [196, 0, 107]).pixels + patchOf(plain, RED).pixels, 0);
    assert.ok(patchOf(annotated, [196, 0, 107]).pixels > 100);
  });

  it("saves into the workspace, and overwrites only when asked", async () => {
    await open(target(10, 10));
    const { images } = await shoot({ path: "shots/a.png" });
    assert.deepEqual(readFileSync(join(stage.world.project, "shots/a.png")), images[0]);
    assertHas(await refused("file_error", "screenshot", { path: "shots/a.png" }), "overwrite");
    await call("screenshot", { path: "shots/a.png", overwrite: true });
    await call("screenshot", { path: "b.JPG" });
    assert.equal(readFileSync(join(stage.world.project, "b.JPG")).readUInt16BE(0), 0xffd8);
    await refused("forbidden_path", "screenshot", { path: "../a.png" });
  });

  if (stage.driver !== "cdp") return;

  const viewports = {
    "high DPI": { width: 900, height: 600, deviceScaleFactor: 2 },
    "a viewport wider than a model accepts": { width: 2560, height: 1440 },
    "a phone": { width: 375, height: 667, mobile: true, deviceScaleFactor: 3 },
  };
  for (const [kind, viewport] of Object.entries(viewports)) {
    for (const meta of "mobile" in viewport ? ["", `<meta name=viewport content="width=device-width">`] : [""]) {
      it(`is right under ${kind}${meta && ", on a responsive page"}`, async () => {
        await call("open", { url: "about:blank" });
        await call("set_viewport", viewport);
        const { seen, page } = await open(`${meta}${target(300, 500)}<div style="height:2000px"></div>`);
        assert.equal(
          await page.evaluate(
            "screen.width > 0 && visualViewport.width * visualViewport.scale + 15 >= " + viewport.width,
          ),
          true,
        );
        await clickRed();
        await clickRed({ fullPage: true });
        await call("click", { selector: "#t" });
        assert.deepEqual(await seen(), ["hit", "hit", "hit"]);
        await call("close");
      });
    }
  }

  it("is right under the browser's zoom", async () => {
    const { seen, page } = await open(`${target(500, 900)}<div style="height:1500px"></div>`);
    const zoom = (factor: number) =>
      stage.user.inPopup(
        `chrome.tabs.query({ url: "${page.url}" }).then(([tab]) => chrome.tabs.setZoom(tab.id, ${factor}))`,
      );
    await zoom(1.5);
    try {
      await clickRed({ fullPage: true });
      await clickRed();
      assert.ok(patchOf((await shoot({ selector: "#t" })).images[0], RED).pixels >= 22 * 22);
      assert.deepEqual(await seen(), ["hit", "hit"]);
    } finally {
      await zoom(1);
    }
  });
}
