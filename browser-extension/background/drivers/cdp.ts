import type { Protocol } from "devtools-protocol";
import browser from "webextension-polyfill";
import { Failure, messageOf } from "../../../src/protocol/failure";
import { sleep, unlessAborted, within } from "../../../src/protocol/timing";
import { BLANK } from "../../../src/protocol/urls";
import { quote } from "../../../src/protocol/wording";
import type { Box, PointerStep } from "../../shared/input";
import type { Keystroke } from "../../shared/keys";
import type { DialogAnswer } from "../../shared/main-world";
import { MAIN_WORLD_FILE } from "../environment";
import { TOP } from "../journeys";
import type { PageFrame } from "../page-frame";
import { type Emulation, Emulator } from "./cdp-emulation";
import { keyEvents, mouseEvent } from "./cdp-input";
import { enableNetwork, networkHandlers } from "./cdp-network";
import { decide, holdRequests } from "./cdp-requests";
import { DebuggerSession } from "./debugger-session";
import { type Driver, type DriverEvents, DriverLost, type ImageFormat, type Spot, type Viewport } from "./driver";

type Context = Protocol.Runtime.ExecutionContextDescription & { sessionId: string | undefined };

/** A worker or worklet waits for the debugger whether or not it is attached to, so it has to be. */
const AUTO_ATTACH = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  filter: ["iframe", "worker", "worklet"].map((type) => ({ type })),
};

/** While a tab waits for its next page, the debugger answers nothing. */
const FOCUS_MS = 1000;

let mainWorldSource: Promise<string> | undefined;

/** Trusted input and real capture, through the browser's debugger. */
export class CdpDriver implements Driver {
  readonly kind = "cdp";
  readonly session: DebuggerSession;
  private readonly emulator: Emulator;
  private emulation: Emulation | undefined;
  /** Collects the contexts of frames, while they are asked for. */
  private contexts: Context[] | undefined;
  private topFrameId: string | undefined;
  private dialogSession: string | undefined;
  private readonly firstDialog = Promise.withResolvers<void>();
  private focusing: Promise<unknown> | undefined;
  private drag: { data?: Protocol.Input.DragData; hasEntered?: boolean } | undefined;

  private constructor(
    private readonly tabId: number,
    private readonly events: DriverEvents,
  ) {
    this.session = new DebuggerSession(
      tabId,
      {
        "Page.javascriptDialogOpening": ({ type, url, message, defaultPrompt }, sessionId) => {
          this.dialogSession = sessionId;
          this.firstDialog.resolve();
          // Nothing says whose a blank frame is.
          const isUnowned = url.startsWith("about:") && this.session.children.size > 0;
          events.dialog({ type, url: isUnowned ? "unknown:" : url.replace(/^about:.*/, ""), message, defaultPrompt });
        },
        "Page.javascriptDialogClosed": () => events.dialog(undefined),
        "Inspector.targetCrashed": (_, sessionId) => (sessionId === undefined ? events.crashed() : undefined),
        "Target.attachedToTarget": ({ sessionId, targetInfo }) =>
          void this.adopt(sessionId, targetInfo.type).catch(() => {}),
        "Input.dragIntercepted": ({ data }) => {
          if (this.drag) this.drag.data = data;
        },
        "Target.detachedFromTarget": ({ sessionId }) => void this.session.children.delete(sessionId),
        "Runtime.executionContextCreated": ({ context }, sessionId) =>
          void this.contexts?.push({ ...context, sessionId }),
        "Fetch.requestPaused": (paused, sessionId) =>
          void decide(this.session, events, paused, paused.frameId === this.topFrameId, sessionId).catch(() => {}),
        ...networkHandlers(
          events.network,
          () => this.session,
          (frameId) => frameId === this.topFrameId,
        ),
      },
      (reason) => events.lost(reason === "canceled_by_user"),
    );
    this.emulator = new Emulator(this.session);
  }

  static async attach(tabId: number, events: DriverEvents, signal: AbortSignal): Promise<CdpDriver> {
    const driver = new CdpDriver(tabId, events);
    const { session } = driver;
    await session.attach();
    const ready = Promise.all([
      // Consent goes by this id. A halted page cannot give it, and its target has the same unless it was prerendered.
      session.send("Target.getTargetInfo").then(({ targetInfo }) => (driver.topFrameId ??= targetInfo.targetId)),
      driver.findTopFrame(),
      driver.prepare(undefined),
      driver.startScreencast(),
    ]);
    // A dialog halts the page's part in all that until it is answered, which takes this driver.
    await unlessAborted(signal, Promise.race([ready, driver.firstDialog.promise])).catch(async (error: unknown) => {
      await session.detach();
      throw error;
    });
    ready.catch(() => session.giveUp());
    return driver;
  }

  /** With the screencast, this makes a background tab run as if in front: without them it loses clicks and frames. */
  emulateFocus(): Promise<unknown> {
    const { session } = this;
    return (this.focusing ??= within(
      FOCUS_MS,
      session.send("Emulation.setFocusEmulationEnabled", { enabled: true }).catch(() => session.giveUp()),
    ));
  }

  /** A prerendered page brings a top frame of its own, and the debugger has no event for that. */
  async findTopFrame(): Promise<void> {
    this.topFrameId = (await this.session.send("Page.getFrameTree")).frameTree.frame.id;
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

  async runScript({ id, origin }: PageFrame, expression: string): Promise<void> {
    const { session } = this;
    const contexts: Context[] = [];
    if (id !== TOP) {
      // Left on, this domain would slow the page's console down.
      this.contexts = contexts;
      await session.everywhere((sessionId) => session.send("Runtime.enable", undefined, sessionId));
      await session.everywhere((sessionId) => session.send("Runtime.disable", undefined, sessionId));
      this.contexts = undefined;
    }
    const places =
      id === TOP
        ? [{ uniqueId: undefined, sessionId: undefined }]
        : contexts.filter((context) => context.auxData?.isDefault && [origin, "://"].includes(context.origin));
    for (const { uniqueId, sessionId } of places) {
      const { exceptionDetails } = await session.send(
        "Runtime.evaluate",
        { expression, uniqueContextId: uniqueId },
        sessionId,
      );
      if (exceptionDetails)
        throw new Failure(
          "script_error",
          `the code did not start: ${quote(exceptionDetails.exception?.description ?? exceptionDetails.text, 300)}`,
        );
    }
  }

  applyRoutes(): Promise<unknown> {
    return this.session.everywhere((sessionId) => holdRequests(this.session, this.events, sessionId));
  }

  applyNetworkBuffers(): Promise<unknown> {
    return this.session.everywhere((sessionId) => enableNetwork(this.session, this.events.network, sessionId));
  }

  async emulate(emulation: Emulation): Promise<void> {
    await this.session.everywhere((sessionId) => this.emulator.apply(emulation, sessionId));
    this.emulation = emulation;
  }

  async catchUp(): Promise<void> {
    // Any command that the page's own thread answers comes back behind its earlier events.
    await this.session.send("Runtime.getIsolateId").catch(() => {});
  }

  detach(): Promise<void> {
    return this.session.detach();
  }

  /** It is refused for the moment in which a page moves to another process. */
  private async startScreencast(triesLeft = 40): Promise<void> {
    try {
      await this.session.send("Page.startScreencast", { maxWidth: 16, maxHeight: 16, everyNthFrame: 1e6 });
    } catch (error) {
      if (triesLeft === 0 || !messageOf(error).includes("Not attached to an active page")) throw error;
      await sleep(25);
      await this.startScreencast(triesLeft - 1);
    }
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

  private mouse(point: Spot["top"], step: PointerStep): Promise<unknown> {
    return this.session.send("Input.dispatchMouseEvent", mouseEvent(point, step));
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
    await Promise.all([
      this.session.send("Page.enable", {}, sessionId),
      this.session.send("Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true }, sessionId),
      enableNetwork(this.session, this.events.network, sessionId),
      (this.events.admits || this.events.routes.length > 0) && holdRequests(this.session, this.events, sessionId),
      this.emulation && this.emulator.apply(this.emulation, sessionId),
      this.session.send("Target.setAutoAttach", AUTO_ATTACH, sessionId),
      sessionId && this.session.send("Runtime.runIfWaitingForDebugger", undefined, sessionId),
    ]);
  }

  private async adopt(sessionId: string, type: string): Promise<unknown> {
    const { session } = this;
    if (type !== "iframe") {
      const recording = type === "worker" && enableNetwork(session, this.events.network, sessionId);
      return Promise.all([recording, session.send("Runtime.runIfWaitingForDebugger", undefined, sessionId)]);
    }
    session.children.add(sessionId);
    return this.prepare(sessionId);
  }
}
