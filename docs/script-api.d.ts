interface Control { ref: string; role: string; name: string; value?: string }
/** `content` is the page's part of `text`. `data` comes from tabs, console, network and the debug tools. */
interface Reply { text: string; content: string; refs: Control[]; data?: unknown; url?: string; tabId?: number; group?: string }
/** The ref of the one visible element with this role and name. It throws if there are none or several. */
declare function find(role: string, name?: string, options?: { group?: string; tabId?: number }): Promise<string>;
declare function findAll(role: string, name?: string, options?: { group?: string; tabId?: number }): Promise<Control[]>;
declare function print(...values: unknown[]): void;
/** Prints these types, or one method's, and the workspace's helpers. */
declare function help(method?: string): void;
declare const browser: {
  /** Read the page: text, and controls with refs (e12) to act on. A long page gives the part in view, an outline and a cursor. ref scopes it; find searches all of it for a text. */
  snapshot(options?: { profile?: "default" | "interactive" | "forms" | "outline"; find?: string; ref?: string; selector?: string; maxTokens?: number; cursor?: string; group?: string; tabId?: number }): Promise<Reply>;
  snapshot(ref: string, options?: object): Promise<Reply>;
  /** Page or element as Markdown with link targets. main: only the article. */
  getText(options?: { main?: boolean; ref?: string; selector?: string; maxTokens?: number; cursor?: string; group?: string; tabId?: number }): Promise<Reply>;
  getText(ref: string, options?: object): Promise<Reply>;
  /** Cleaned HTML of the page or an element. outer: false omits its own tag. */
  getHtml(options?: { outer?: boolean; ref?: string; selector?: string; maxTokens?: number; cursor?: string; group?: string; tabId?: number }): Promise<Reply>;
  getHtml(ref: string, options?: object): Promise<Reply>;
  /** An element's tag, text, value, state, box and attributes, or one by name. */
  getAttribute(options?: { name?: string; ref?: string; selector?: string; maxTokens?: number; group?: string; tabId?: number }): Promise<Reply>;
  getAttribute(ref: string, options?: object): Promise<Reply>;
  /** Refs of the elements that match a CSS selector, role or name, in frames and shadow roots too. */
  query(options?: { selector?: string; role?: string; name?: string; limit?: number; maxTokens?: number; group?: string; tabId?: number }): Promise<Reply>;
  query(selector: string, options?: object): Promise<Reply>;
  /** Console messages and errors that are new since the last call (or all), with source lines. level is the least. */
  console(options?: { level?: "error" | "warn" | "log" | "info" | "debug"; text?: string; all?: boolean; maxTokens?: number; group?: string; tabId?: number }): Promise<Reply>;
  /** This page's requests (all: earlier pages' too). Filter by url part, method, type, status or failed. */
  network(options?: { url?: string; method?: string; type?: "fetch" | "document" | "script" | "stylesheet" | "image" | "websocket"; status?: number; failed?: boolean; all?: boolean; maxTokens?: number; group?: string; tabId?: number }): Promise<Reply>;
  /** Image of the viewport, an element or the fullPage. annotate draws refs. path saves it in the workspace. */
  screenshot(options?: { fullPage?: boolean; annotate?: boolean; ref?: string; selector?: string; group?: string; tabId?: number; path?: string; overwrite?: boolean }): Promise<Reply>;
  screenshot(ref: string, options?: object): Promise<Reply>;
  /** List your groups and their tabs. */
  tabs(options?: { group?: string }): Promise<Reply>;
  /** List the connected browsers. */
  targets(options?: {  }): Promise<Reply>;
  /** Open a URL in a new background tab of the user's browser; returns its snapshot. Other tools use this tab unless given group or tabId. focus shows it to the user. target picks a browser. */
  open(options: { url: string; focus?: boolean; target?: string; waitFor?: string; group?: string }): Promise<Reply>;
  open(url: string, options?: object): Promise<Reply>;
  /** Load a URL in the current tab; returns its snapshot. */
  navigate(options: { url: string; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  navigate(url: string, options?: object): Promise<Reply>;
  /** Go back. */
  back(options?: { waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  /** Go forward. */
  forward(options?: { waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  /** Reload the page. */
  reload(options?: { waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  /** Click a ref, CSS selector, or x,y in the latest screenshot. Every action waits for its effects and returns what changed (+ new, - gone, ~ changed, ! problem), so no snapshot is needed after. waitFor awaits a text too. */
  click(options?: { ref?: string; selector?: string; x?: number; y?: number; button?: "left" | "right" | "middle"; modifiers?: Array<string>; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  click(ref: string, options?: object): Promise<Reply>;
  /** Double-click. */
  doubleClick(options?: { ref?: string; selector?: string; x?: number; y?: number; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  doubleClick(ref: string, options?: object): Promise<Reply>;
  /** Move the mouse over a target. */
  hover(options?: { ref?: string; selector?: string; x?: number; y?: number; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  hover(ref: string, options?: object): Promise<Reply>;
  /** Drag the from… target and drop it on ref, selector or x,y. */
  drag(options?: { fromRef?: string; fromSelector?: string; fromX?: number; fromY?: number; ref?: string; selector?: string; x?: number; y?: number; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  drag(ref: string, options?: object): Promise<Reply>;
  /** Replace a field's text (default: the focused one), or append. submit presses Enter. */
  type(options: { text: string; ref?: string; selector?: string; submit?: boolean; append?: boolean; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  type(text: string, options?: object): Promise<Reply>;
  /** Set many fields: text, selects, checkboxes and radios (true/false). submit presses Enter. */
  fill(options: { fields: Array<{ ref?: string; selector?: string; value: string | number | boolean | Array<string> }>; submit?: boolean; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  fill(fields: Array<{ ref?: string; selector?: string; value: string | number | boolean | Array<string> }>, options?: object): Promise<Reply>;
  /** Choose in a select, combobox or listbox by label or value. */
  select(options?: { ref?: string; selector?: string; value?: string; values?: Array<string>; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  select(ref: string, options?: object): Promise<Reply>;
  /** Scroll the page or a target's box by pixels or to an edge. A target alone is brought into view. */
  scroll(options?: { deltaX?: number; deltaY?: number; to?: "top" | "bottom" | "left" | "right"; ref?: string; selector?: string; x?: number; y?: number; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  scroll(ref: string, options?: object): Promise<Reply>;
  /** Press a key or chord: Enter, Shift+Tab, Mod+a (Mod is Control or Meta). */
  pressKey(options: { key: string; ref?: string; selector?: string; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  pressKey(key: string, options?: object): Promise<Reply>;
  /** Give workspace files to a file input, or the button that opens its chooser. */
  upload(options: { ref?: string; selector?: string; waitFor?: string; group?: string; tabId?: number; paths: Array<string> }): Promise<Reply>;
  upload(paths: Array<string>, options?: object): Promise<Reply>;
  /** Wait for a text or element to reach a state, or a URL part; ms limits it. ms alone sleeps. */
  wait(options?: { ms?: number; text?: string; url?: string; ref?: string; selector?: string; state?: "visible" | "hidden" | "attached" | "detached" | "enabled" | "disabled"; group?: string; tabId?: number }): Promise<Reply>;
  wait(ref: string, options?: object): Promise<Reply>;
  /** Make a tab current and show it to the user (unless focus is false). */
  activate(options?: { focus?: boolean; group?: string; tabId?: number }): Promise<Reply>;
  /** Close a tab, or all of the group. */
  close(options?: { all?: boolean; group?: string; tabId?: number }): Promise<Reply>;
  /** Hand your groups back to the user; their tabs stay open. */
  release(options?: { group?: string }): Promise<Reply>;
  /** Answer an alert, confirm or prompt. */
  handleDialog(options: { accept: boolean; promptText?: string; waitFor?: string; group?: string; tabId?: number }): Promise<Reply>;
  handleDialog(accept: boolean, options?: object): Promise<Reply>;
  /** Emulate a viewport. With no size, restore it. */
  setViewport(options?: { width?: number; height?: number; mobile?: boolean; deviceScaleFactor?: number; group?: string; tabId?: number }): Promise<Reply>;
  /** Ask the user on the page: to confirm, choose among options, point at a spot, element or region (gives refs), or comment. After "still waiting", call again. */
  requestFeedback(options?: { mode?: "confirm" | "choose" | "point" | "element" | "region" | "comment"; prompt?: string; options?: Array<string>; timeoutMs?: number; group?: string; tabId?: number }): Promise<Reply>;
  requestFeedback(prompt: string, options?: object): Promise<Reply>;
  /** List the notes that the user left on pages, with element and source line. resolve closes them by id. */
  annotations(options?: { resolve?: Array<string>; skip?: number }): Promise<Reply>;
  /** Run JavaScript in the page; await works, and the last expression is returned. ref or selector becomes `element`. until is an expression that is then awaited to be truthy, for up to 10 s. */
  eval(options?: { code?: string; until?: string; ref?: string; selector?: string; maxTokens?: number; group?: string; tabId?: number }): Promise<Reply>;
  eval(code: string, options?: object): Promise<Reply>;
  /** Headers and bodies of one request from browser_network, with secrets masked. */
  request(options: { id: number; maxTokens?: number; group?: string; tabId?: number }): Promise<Reply>;
  request(id: number, options?: object): Promise<Reply>;
  /** Mock, delay, fail or block this tab's requests whose URL holds pattern (* is anything), until release. With no argument, list the routes. */
  route(options?: { pattern?: string; action?: "mock" | "delay" | "fail" | "block" | "clear"; method?: string; status?: number; body?: string; contentType?: string; delayMs?: number; group?: string; tabId?: number }): Promise<Reply>;
  route(pattern: string, options?: object): Promise<Reply>;
  /** Emulate media features, the network, a locale or a place in this tab. With no argument, stop. */
  emulate(options?: { colorScheme?: "light" | "dark"; reducedMotion?: boolean; offline?: boolean; throttle?: "none" | "3g" | "slow-4g" | "4g"; locale?: string; latitude?: number; longitude?: number; group?: string; tabId?: number }): Promise<Reply>;
  /** Accessibility findings (axe-core) with refs, and web vitals. */
  audit(options?: { ref?: string; selector?: string; maxTokens?: number; group?: string; tabId?: number }): Promise<Reply>;
  audit(ref: string, options?: object): Promise<Reply>;
  /** List, set or delete one site's cookies (default: the tab's). Values show only with includeValues. */
  cookies(options?: { op?: "list" | "get" | "set" | "delete"; url?: string; name?: string; value?: string; includeValues?: boolean; group?: string; tabId?: number }): Promise<Reply>;
  cookies(op: "list" | "get" | "set" | "delete", options?: object): Promise<Reply>;
  /** Read a site's setting, or change it until release. */
  contentSettings(options: { type: "javascript" | "images" | "cookies" | "popups" | "notifications" | "location" | "camera" | "microphone"; setting?: "allow" | "block" | "default"; url?: string; group?: string }): Promise<Reply>;
  contentSettings(type: "javascript" | "images" | "cookies" | "popups" | "notifications" | "location" | "camera" | "microphone", options?: object): Promise<Reply>;
  /** A raw DevTools Protocol command, from a safe list (DOM, CSS, Runtime, Accessibility, Emulation, Performance). frame is a part of a cross-site frame's URL. */
  cdp(options: { method: string; params?: Record<string, unknown>; frame?: string; maxTokens?: number; group?: string; tabId?: number }): Promise<Reply>;
  cdp(method: string, options?: object): Promise<Reply>;
};
