import browser from "webextension-polyfill";

export const IS_FIREFOX = browser.runtime.getURL("").startsWith("moz-extension:");
export const IS_MAC = navigator.userAgent.includes("Macintosh");

export const VERSION = browser.runtime.getManifest().version;

export const HEADLESS_VIEWPORT = { width: 1280, height: 720 };

export const ENGINE_FILE = "page.js";
export const MAIN_WORLD_FILE = "main-world.js";

/** `caretPositionFromPoint` and `currentCSSZoom`, the newest APIs that are relied on, came in this version. */
const OLDEST_CHROMIUM = 128;

const [, engine = "Browser", major = "0"] =
  /(Firefox|Edg)\/(\d+)/.exec(navigator.userAgent) ?? /(Chrome)\/(\d+)/.exec(navigator.userAgent) ?? [];

export const PRODUCT = `${"brave" in navigator ? "Brave" : engine === "Edg" ? "Edge" : engine} ${major}`;

export const TOO_OLD =
  !IS_FIREFOX && Number(major) < OLDEST_CHROMIUM
    ? `Tabwire needs Chromium ${OLDEST_CHROMIUM} or later, and this is ${PRODUCT}. Update the browser.`
    : undefined;
