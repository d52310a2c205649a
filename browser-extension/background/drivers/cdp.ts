import type { Protocol } from "devtools-protocol";
import browser from "webextension-polyfill";
import { Failure } from "../../../src/protocol/failure";
import { sleep } from "../../../src/protocol/timing";
import { BLANK } from "../../../src/protocol/urls";
import type { Box, PointerStep } from "../../shared/input";
import type { Keystroke, Modifier } from "../../shared/keys";
import type { DialogAnswer } from "../../shared/main-world";
import { IS_MAC, MAIN_WORLD_FILE } from "../environment";
import type { PageFrame } from "../page-frame";
import { DebuggerSession } from "./debugger-session";
import { type Driver, type DriverEvents, DriverLost, type ImageFormat, type Spot, type Viewport } from "./driver";

const MODIFIER_BITS = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const MODIFIER_CODES = { Alt: 18, Control: 17, Meta: 91, Shift: 16 };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const MOUSE_TYPES = { move: "mouseMoved", down: "mousePressed", up: "mouseReleased" } as const;
/** On macOS the menu bar carries these out, and injected keys never reach it. */
const MAC_COMMANDS: Record<string, string> = { a: "selectAll", c: "copy", v: "paste", x: "cut", z: "undo", Z: "redo" };

let mainWorldSource: Promise<string> | undefined;

function bitsOf(modifiers: Modifier[]): number {
  return modifiers.reduce((bits, modifier) => bits | MODIFIER_BITS[modifier], 0);
}

function keyEvents({ key, code, keyCode, text, modifiers }: Keystroke): Protocol.Input.DispatchKeyEventRequest[] {
  const base = { key, code, windowsVirtualKeyCode: keyCode, modifiers: bitsOf(modifiers) };
  const command = IS_MAC && modifiers.includes("Meta") ? MAC_COMMANDS[key] : undefined;
  // Typing a capital needs no Shift key of its own, but a chord's modifiers may be watched.
  const held = (text.trim() ? [] : modifiers).map((name) => ({
    ...base,
    key: name,
    code: `${name}Left`,
    windowsVirtualKeyCode: MODIFIER_CODES[name],
  }));
  // A key event carries at most three UTF-16 units of text.
  const pieces = text.length > 3 ? Array.from(text) : [];
  return [
    ...held.map((event) => ({ ...event, type: "rawKeyDown" as const })),
    text && pieces.length === 0
      ? { ...base, type: "keyDown", text }
      : { ...base, type: "rawKeyDown", commands: command ? [command] : [] },
    ...pieces.map((piece) => ({ ...base, key: piece, type: "char" as const, text: piece })),
    { ...base, type: "keyUp" },
    ...held.map((event) => ({ ...event, type: "keyUp" as const, modifiers: 0 })),
  ];
}

/** Trusted input and real capture, through the browser's debugger. */
export class CdpDriver implements Driver {
  readonly kind = "cdp";
  private readonly session: DebuggerSession;
  private readonly loading = new Map<string, { url: string; at: number }>();
  private topFrameId: string | undefined;
  private dialogSession: string | undefined;
  private drag: { data?: Protocol.Input.DragData; hasEntered?: boolean } | undefined;

  private constructor(
    private readonly tabId: number,
    private readonly events: DriverEvents,
  ) {
    const loaded = ({ requestId }: { requestId: string }): void =>
      this.loading.delete(requestId) ? events.loads() : undefined;
    this.session = new DebuggerSession(
      tabId,
      {
        "Page.javascriptDialogOpening": ({ type, url, message, defaultPrompt }, sessionId) => {
          this.dialogSession = sessionId;
          events.dialog({ type, url, message, defaultPrompt });
        },
        "Page.javascriptDialogClosed": () => events.dialog(undefined),
        "Inspector.targetCrashed": (_, sessionId) => (sessionId === undefined ? events.crashed() : undefined),
        "Target.attachedToTarget": ({ sessionId }) => void this.adoptFrame(sessionId),
        "Input.dragIntercepted": ({ data }) => {
          if (this.drag) this.drag.data = data;
        },
        "Network.requestWillBeSent": ({ requestId, type, request }) => {
          if (this.loading.size > 500) this.loading.clear();
          if (type === "Script" || type === "Stylesheet")
            this.loading.set(requestId, { url: request.url, at: Date.now() });
        },
        "Fetch.requestPaused": (request) => void this.decide(request).catch(() => {}),
        "Network.loadingFinished": loaded,
        "Network.loadingFailed": loaded,
      },
      (reason) => events.lost(reason === "canceled_by_user"),
    );
  }

  static async attach(tabId: number, events: DriverEvents): Promise<CdpDriver> {
    const driver = new CdpDriver(tabId, events);
    const { session } = driver;
    await session.attach();
    await Promise.all([
      driver.prepare(undefined),
      events.admits && driver.holdRequests(),
      // Together these make a background tab run as if it were in front: without them it loses clicks and frames.
      session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
      session.send("Page.startScreencast", { maxWidth: 16, maxHeight: 16, everyNthFrame: 1e6 }),
    ]);
    return driver;
  }

  async pointer({ top }: Spot, steps: PointerStep[]): Promise<void> {
    if (steps.some(({ held }) => held) || this.drag) {
      for (const step of steps) await this.input(this.dragStep(top, step));
    } else {
      // Sent without waiting, events keep their order and skip the frame that an awaited move sits through.
      await this.input(Promise.all(steps.map((step) => this.mouse(top, step))));
    }
  }

  async keys(_: PageFrame, strokes: Keystroke[]): Promise<void> {
    await this.input(
      Promise.all(strokes.flatMap(keyEvents).map((event) => this.session.send("Input.dispatchKeyEvent", event))),
    );
  }

  async insertText(_: PageFrame, text: string): Promise<void> {
    await this.input(this.session.send("Input.insertText", { text }));
  }

  async capture(format: ImageFormat, area?: Box & { scale: number }): Promise<string> {
    const zoom = area ? await browser.tabs.getZoom(this.tabId) : 1;
    const clip = area && {
      x: area.x * zoom,
      y: area.y * zoom,
      width: area.width * zoom,
      height: area.height * zoom,
      scale: area.scale / zoom,
    };
    const options = {
      format,
      optimizeForSpeed: true,
      ...(format === "jpeg" && { quality: 85 }),
      ...(clip && { clip, captureBeyondViewport: true }),
    };
    return (await this.session.send("Page.captureScreenshot", options)).data;
  }

  async navigate(url: string): Promise<void> {
    try {
      await this.session.send("Page.navigate", { url });
    } catch (error) {
      if (error instanceof DriverLost) throw error;
      await this.input(Promise.reject(error));
    }
  }

  async traverse(step: -1 | 1): Promise<boolean> {
    const { currentIndex, entries } = await this.session.send("Page.getNavigationHistory");
    const entry = entries[currentIndex + step];
    // The first entry is the blank page on which the tab was made.
    if (!entry || (entry.url === BLANK && currentIndex + step === 0)) return false;
    await this.session.send("Page.navigateToHistoryEntry", { entryId: entry.id });
    return true;
  }

  async answerDialog({ accept, promptText }: DialogAnswer): Promise<void> {
    await this.session.send("Page.handleJavaScriptDialog", { accept, promptText }, this.dialogSession).catch(() => {
      throw new Failure("no_dialog", "the dialog has already been answered; take a browser_snapshot");
    });
  }

  async setViewport(viewport: Viewport | undefined): Promise<void> {
    const { mobile = false, deviceScaleFactor = 0 } = viewport ?? {};
    await Promise.all([
      viewport
        ? this.session.send("Emulation.setDeviceMetricsOverride", {
            width: viewport.width,
            height: viewport.height,
            mobile,
            deviceScaleFactor,
          })
        : this.session.send("Emulation.clearDeviceMetricsOverride"),
      this.session.send("Emulation.setTouchEmulationEnabled", { enabled: mobile }),
    ]);
  }

  loadingSince(since: number): string[] {
    return [...this.loading.values()].filter(({ at }) => at >= since).map(({ url }) => url);
  }

  async catchUp(): Promise<void> {
    // Any command that the page's own thread answers comes back behind its earlier events.
    await this.session.send("Runtime.getIsolateId").catch(() => {});
  }

  detach(): Promise<void> {
    return this.session.detach();
  }

  /** Losing the debugger in mid-input is not an error here: the page says what arrived. */
  private async input(sending: Promise<unknown>): Promise<void> {
    try {
      await sending;
    } catch (error) {
      // The detach event can come just after the commands that it failed.
      await sleep(20);
      if (this.session.isAttached) throw error;
    }
  }

  private mouse({ x, y }: Spot["top"], { type, button, clickCount, held, modifiers }: PointerStep): Promise<unknown> {
    const isPressed = type === "down" || held === true;
    return this.session.send("Input.dispatchMouseEvent", {
      type: MOUSE_TYPES[type],
      x,
      y,
      button: type === "move" && !held ? "none" : button,
      buttons: isPressed ? BUTTON_BITS[button] : 0,
      clickCount: type === "move" ? 0 : clickCount,
      force: isPressed ? 0.5 : 0,
      modifiers: bitsOf(modifiers),
    });
  }

  /** A native drag would take the real mouse, so it is intercepted and played on with drag events. */
  private async dragStep(point: Spot["top"], step: PointerStep): Promise<void> {
    if (!this.drag) await this.session.send("Input.setInterceptDrags", { enabled: true });
    const drag = (this.drag ??= {});
    const { data } = drag;
    if (data) {
      const types =
        step.type === "up"
          ? (["dragOver", "drop"] as const)
          : drag.hasEntered
            ? (["dragOver"] as const)
            : (["dragEnter", "dragOver"] as const);
      for (const type of types) await this.session.send("Input.dispatchDragEvent", { type, ...point, data });
      drag.hasEntered = true;
    } else await this.mouse(point, step);
    if (step.type !== "up") return;
    this.drag = undefined;
    await this.session.send("Input.setInterceptDrags", { enabled: false });
  }

  private async prepare(sessionId: string | undefined): Promise<void> {
    mainWorldSource ??= fetch(browser.runtime.getURL(MAIN_WORLD_FILE)).then((response) => response.text());
    const source = await mainWorldSource;
    const filter = [{ type: "iframe" }];
    await Promise.all([
      this.session.send("Page.enable", {}, sessionId),
      this.session.send("Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true }, sessionId),
      this.session.send(
        "Network.enable",
        { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 },
        sessionId,
      ),
      this.session.send(
        "Target.setAutoAttach",
        { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter },
        sessionId,
      ),
      sessionId && this.session.send("Runtime.runIfWaitingForDebugger", undefined, sessionId),
    ]);
  }

  private async holdRequests(): Promise<void> {
    this.topFrameId = (await this.session.send("Page.getFrameTree")).frameTree.frame.id;
    await this.session.send("Fetch.enable", { patterns: [{ resourceType: "Document" }] });
  }

  private async decide({ requestId, frameId, request }: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const isAdmitted = frameId !== this.topFrameId || (await this.events.admits?.(request.url));
    // Aborting, unlike failing, leaves the tab on the page where it was.
    if (isAdmitted) await this.session.send("Fetch.continueRequest", { requestId });
    else await this.session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
  }

  private async adoptFrame(sessionId: string): Promise<void> {
    // Frames come and go at any moment.
    await this.prepare(sessionId).catch(() => {});
  }
}
