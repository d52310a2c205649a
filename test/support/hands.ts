import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual, promisify } from "node:util";
import type { Page } from "./site";
import { eventually, sleep } from "./wait";
import type { World } from "./world";

/** A person's own pace between two movements. */
const PACE_MS = 120;

const BRAND_ROW = Buffer.alloc(150 * 4, Buffer.from([0xe6, 0x37, 0x5a, 0xff]));

/** The debugger's banner goes 5 s after a tab is let go, which would move the page from under the mouse. */
export const NO_BANNER = "--silent-debugger-extension-api";

/** Plays the user with the X server's own mouse and keyboard, which no page or debugger is behind. */
export class Hands {
  private origin = { x: 0, y: 0 };

  constructor(private readonly world: World) {}

  /** Finds where a page lies on the screen, once the debugger's banner has stopped sliding it down. */
  async turnTo(page: Page): Promise<void> {
    await page.evaluate(`window.screenOrigins = [];
      addEventListener("mousemove", (e) => screenOrigins.unshift({ x: e.screenX - e.clientX, y: e.screenY - e.clientY }), true)`);
    let nudge = 0;
    let last: object | undefined;
    this.origin = await eventually("the page lies still under the mouse", async () => {
      await this.run("mousemove", 600 + (nudge++ % 7), 420);
      const [before, now] = [last, (last = await page.evaluate("screenOrigins.splice(0)[0]"))];
      return isDeepStrictEqual(before, now) && now;
    });
  }

  /** Looks at the screen for the bar of a question's card, and gives its top centre in the terms of `click`. */
  findCard(): Promise<[number, number]> {
    const look = (): [number, number] | undefined => {
      // The X server keeps its screen in this file: a header, a colour map, then BGRA pixels.
      const dump = readFileSync(join(this.world.root, "Xvfb_screen0"));
      const start = dump.readUInt32BE(0) + 12 * dump.readUInt32BE(76);
      for (let alpha = start + 3; alpha < dump.length; alpha += 4) dump[alpha] = 0xff;
      const at = dump.indexOf(BRAND_ROW, start) - start;
      const stride = dump.readUInt32BE(48);
      return at < 0 ? undefined : [(at % stride) / 4 + 75 - this.origin.x, Math.floor(at / stride) - this.origin.y];
    };
    return eventually("a card is on the screen", look);
  }

  async moveTo(x: number, y: number): Promise<void> {
    await this.run("mousemove", Math.round(this.origin.x + x), Math.round(this.origin.y + y));
  }

  async click(x: number, y: number): Promise<void> {
    await this.moveTo(x, y);
    await this.clickHere();
  }

  async clickHere(): Promise<void> {
    await this.run("click", 1);
  }

  async drag(from: [number, number], to: [number, number]): Promise<void> {
    await this.moveTo(...from);
    await this.run("mousedown", 1);
    await this.moveTo(...to);
    await this.run("mouseup", 1);
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.run("key", key);
  }

  async type(text: string): Promise<void> {
    await this.run("type", text);
  }

  /** Picks a point or a region while annotating, writes a note there and sends it. */
  async note(page: Page, at: [number, number], text: string, to?: [number, number]): Promise<void> {
    // The field lies in a closed root. Only while it has the focus does the page's `execCommand` have a target.
    const isWriting = () => page.evaluate(`document.queryCommandEnabled("insertText")`);
    await (to ? this.drag(at, to) : this.click(...at));
    await eventually("the note's field has the focus", isWriting);
    await this.type(text);
    await this.press("Return");
    await eventually("the note is sent", async () => !(await isWriting()));
  }

  private async run(...args: (string | number)[]): Promise<string> {
    const { stdout } = await promisify(execFile)("xdotool", args.map(String), { env: this.world.env });
    await sleep(PACE_MS);
    return stdout;
  }
}

/** A page can tell that the overlay is there and has the focus, though not what it holds. */
export const OVERLAY = `[...document.querySelectorAll("html > div, dialog > div:empty")].at(-1)`;

export function overlayShows(page: Page): Promise<unknown> {
  return eventually("the overlay has the focus", () => page.evaluate(`document.activeElement === ${OVERLAY}`));
}

export function overlayGoes(page: Page): Promise<unknown> {
  return eventually("the overlay has gone", () => page.evaluate(`!${OVERLAY}`));
}

/** The centre of an element in the viewport. */
export function centreOf(page: Page, selector: string): Promise<[number, number]> {
  return page.evaluate(
    `((box) => [box.x + box.width / 2, box.y + box.height / 2])(document.querySelector("${selector}").getBoundingClientRect())`,
  );
}
