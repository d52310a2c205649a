import browser from "webextension-polyfill";

const NO_WINDOW = -1;

/** Where the user is looking, and where they were looking just before, so that it can be given back. */
class Attention {
  focusedAt = 0;
  onFocus = (): void => {};
  private readonly activeTabs = new Map<number, number[]>();
  private windows: number[] = [];

  async load(): Promise<void> {
    for (const { windowId, id } of await browser.tabs.query({ active: true })) {
      if (windowId !== undefined && id !== undefined) this.noteActivated(windowId, id);
    }
    const focused = (await browser.windows.getAll()).find((window) => window.focused);
    this.noteFocused(focused?.id ?? NO_WINDOW);
  }

  noteActivated(windowId: number, tabId: number): void {
    this.activeTabs.set(windowId, [tabId, ...(this.activeTabs.get(windowId) ?? [])].slice(0, 4));
  }

  noteFocused(windowId: number): void {
    this.windows = [windowId, ...this.windows].slice(0, 4);
    if (windowId === NO_WINDOW) return;
    this.focusedAt = Date.now();
    this.onFocus();
  }

  noteWindowClosed(windowId: number): void {
    this.activeTabs.delete(windowId);
  }

  isInFront(tabId: number): boolean {
    return [...this.activeTabs.values()].some(([active]) => active === tabId);
  }

  /** The tab in front of each window, and the focused window, leaving a newly opened tab out of account. */
  before(popupId: number): () => Promise<void> {
    const fronts = [...this.activeTabs].map(([windowId, tabIds]) => ({
      windowId,
      tabId: tabIds.find((id) => id !== popupId),
    }));
    const own = fronts.filter(({ tabId }) => tabId !== undefined);
    const focused = this.windows.find(
      (id, index) => own.some(({ windowId }) => windowId === id) || (id === NO_WINDOW && index > 1),
    );
    return async () => {
      const { active, windowId } = await browser.tabs.get(popupId);
      const previous = own.find((front) => front.windowId === windowId)?.tabId;
      if (active && previous !== undefined) await browser.tabs.update(previous, { active: true });
      if (focused !== undefined && focused !== NO_WINDOW && this.windows[0] !== NO_WINDOW)
        await browser.windows.update(focused, { focused: true });
    };
  }
}

export const attention = new Attention();
