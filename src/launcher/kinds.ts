export const BROWSER_KINDS = ["chromium", "firefox"] as const;
export type BrowserKind = (typeof BROWSER_KINDS)[number];
