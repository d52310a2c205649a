import browser from "webextension-polyfill";
import type { GroupSummary } from "../../src/protocol/frames";
import { maskUrls } from "../../src/protocol/secrets";
import { clip } from "../../src/protocol/wording";
import type { Ownership } from "./ownership";

type Page = GroupSummary["pages"][number];

/** Keeps the reading of titles out of the way of a page that is loading. */
const DELAY_MS = 400;

/** The title and address of each group's tabs, for the user's eyes. */
class Titles {
  onChange = (): void => {};
  private pages = new Map<number, Page>();
  private isDue = false;

  of(tabId: number): Page {
    return this.pages.get(tabId) ?? { tabId, title: "", url: "" };
  }

  refresh(ownership: Ownership): void {
    if (this.isDue) return;
    this.isDue = true;
    setTimeout(() => void this.read(ownership.groups.flatMap(({ tabIds }) => tabIds)), DELAY_MS);
  }

  private async read(tabIds: number[]): Promise<void> {
    this.isDue = false;
    const pages = (await browser.tabs.query({})).flatMap(({ id = -1, title = "", url = "" }) =>
      tabIds.includes(id) ? { tabId: id, title: clip(maskUrls(title), 200), url: clip(maskUrls(url), 500) } : [],
    );
    if (JSON.stringify(pages) === JSON.stringify([...this.pages.values()])) return;
    this.pages = new Map(pages.map((page) => [page.tabId, page]));
    this.onChange();
  }
}

export const titles = new Titles();
