import browser from "webextension-polyfill";
import { Changes } from "../../src/protocol/timing";

const NO_WINDOW = -1;
/** How long the system may take to move the focus between windows. */
const FOCUS_MS = 300;

/** Where the user is looking, and where they were looking just before, so that it can be given back. */
class Attention {
  focusedAt = 0;
  onFocus = (): void => {};
  private readonly activeTabs = new Map<number, number[]>();
  private windows: { id: number; at: number }[] = [];
  private readonly changes = new Changes();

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
    this.windows = [{ id: windowId, at: Date.now() }, ...this.windows].slice(0, 8);
    this.changes.notify();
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

  /** In front, in the window that has the focus. */
  isInUse(tabId: number): boolean {
    return this.activeTabs.get(this.windows[0]?.id ?? NO_WINDOW)?.[0] === tabId;
  }

  /** Undoes what the browser did to show a tab that a page opened after `since`. */
  async giveBack(popupId: number, since: number): Promise<void> {
    const { active, windowId = NO_WINDOW } = await browser.tabs.get(popupId);
    const previous = this.activeTabs.get(windowId)?.find((id) => id !== popupId);
    if (active && previous !== undefined) await browser.tabs.update(previous, { active: true });
    // A user who was in another program cannot be sent back there.
    const wanted = this.windows.find(({ at }) => at < since)?.id ?? NO_WINDOW;
    if (wanted === NO_WINDOW || wanted === windowId) return;
    const focusReaches = (id: number): Promise<unknown> =>
      this.changes.until(() => this.windows[0]?.id === id, FOCUS_MS);
    await focusReaches(windowId);
    await browser.windows.update(wanted, { focused: true });
    await focusReaches(wanted);
  }
}

export const attention = new Attention();
