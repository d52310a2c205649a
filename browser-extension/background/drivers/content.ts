import browser from "webextension-polyfill";
import { Failure } from "../../../src/protocol/failure";
import type { Box, PointerStep } from "../../shared/input";
import type { Keystroke } from "../../shared/keys";
import { IS_FIREFOX } from "../environment";
import type { PageFrame } from "../page-frame";
import type { Driver, ImageFormat, Spot } from "./driver";

export const CAUSE = IS_FIREFOX ? "Firefox" : "a tab without the debugger";

/** Synthetic events from the page engine, for Firefox and for any Chromium tab where the debugger is unavailable. */
export class ContentDriver implements Driver {
  readonly kind = "content";

  constructor(private readonly tabId: number) {}

  pointer({ frame, local }: Spot, steps: PointerStep[]): Promise<void> {
    return frame.call("syntheticPointer", local, steps);
  }

  keys(frame: PageFrame, strokes: Keystroke[]): Promise<void> {
    return frame.call("syntheticKeys", strokes);
  }

  insertText(frame: PageFrame, text: string): Promise<void> {
    return frame.call("syntheticText", text);
  }

  async capture(format: ImageFormat, area?: Box & { scale: number }): Promise<string> {
    const options = { format, quality: 85 };
    if (IS_FIREFOX) {
      const part = area && {
        rect: { x: area.x, y: area.y, width: area.width, height: area.height },
        scale: area.scale,
      };
      return base64Of(await browser.tabs.captureTab(this.tabId, { ...options, ...part }));
    }
    if (area)
      throw new Failure("unsupported", `${CAUSE} can capture only its viewport; scroll, and leave out fullPage`);
    const isShown = async (): Promise<boolean> => (await browser.tabs.get(this.tabId)).active;
    const { windowId } = await browser.tabs.get(this.tabId);
    const image = (await isShown()) && (await browser.tabs.captureVisibleTab(windowId, options));
    // What is captured is whichever tab is in front, which must still be this one.
    if (image && (await isShown())) return base64Of(image);
    throw new Failure(
      "unsupported",
      `${CAUSE} can be captured only while it is in front; call browser_activate first, or use browser_snapshot`,
    );
  }

  async navigate(url: string): Promise<void> {
    await browser.tabs.update(this.tabId, { url });
  }

  async traverse(step: -1 | 1): Promise<boolean> {
    // The browser's own Back skips entries that were made without a real click.
    const go = (delta: number): void => history.go(delta);
    try {
      await browser.scripting.executeScript({ target: { tabId: this.tabId }, func: go, args: [step] });
      return true;
    } catch {
      // No script runs on an error page.
      return (step < 0 ? browser.tabs.goBack(this.tabId) : browser.tabs.goForward(this.tabId)).then(
        () => true,
        () => {
          throw new Failure(
            "navigation_failed",
            `from this page ${CAUSE} has only the browser's own Back and Forward, which found nowhere to go: they can skip pages that had no real click. Use browser_navigate`,
          );
        },
      );
    }
  }

  async answerDialog(): Promise<void> {
    throw new Failure("unsupported", `${CAUSE} cannot answer a dialog that is already showing; ask the user to`);
  }

  async setViewport(): Promise<void> {
    throw new Failure(
      "unsupported",
      `${CAUSE} cannot emulate a viewport; use a Chromium tab with the cdp driver, or ask the user to resize the window`,
    );
  }

  runScript(frame: PageFrame, source: string): Promise<void> {
    if (IS_FIREFOX) return frame.call("addScript", source);
    throw new Failure("unsupported", `${CAUSE} cannot run code; read it with browser_query or browser_get_attribute`);
  }

  async catchUp(): Promise<void> {}

  async detach(): Promise<void> {}
}

function base64Of(dataUrl: string): string {
  return dataUrl.slice(dataUrl.indexOf(",") + 1);
}
