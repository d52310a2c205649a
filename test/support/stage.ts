import { type Agent, refOf } from "./agent";
import type { Page, Site } from "./site";
import { User } from "./user";
import { freePort, World } from "./world";

export interface StageOptions {
  browser?: "chromium" | "firefox";
  driver?: "cdp" | "content";
  headed?: boolean | "desktop";
  /** With the browser's features as a user has them, not as a private browser does. */
  isStock?: boolean;
  toolsets?: string;
  flags?: (world: World) => string[];
}

/** A fixture page that is open in the agent's tab. */
export interface Scene {
  page: Page;
  /** The snapshot that opening it gave. */
  view: string;
  ref: (label: string, nth?: number) => string;
  seen: () => Promise<any[]>;
}

/** One agent with a launched browser, shared by the tests of a suite. */
export class Stage {
  world!: World;
  site!: Site;
  agent!: Agent;
  user!: User;
  readonly driver: "cdp" | "content";

  readonly browser: "chromium" | "firefox";
  readonly isStock: boolean;

  constructor({
    browser = "chromium",
    driver = browser === "firefox" ? "content" : "cdp",
    headed = false,
    isStock = headed !== false,
    flags,
    toolsets = "",
  }: StageOptions = {}) {
    this.driver = driver;
    this.browser = browser;
    this.isStock = isStock;
    before(async () => {
      const world = (this.world = await World.create());
      this.site = world.site;
      const port = await freePort();
      await world.useBrowserFlags([`--remote-debugging-port=${port}`, ...(flags?.(world) ?? [])], isStock);
      if (headed) await (headed === "desktop" ? world.useDesktop() : world.useDisplay());
      if (browser === "firefox") delete world.env["TABWIRE_BROWSER"];
      this.agent = await world.agent(["--launch", browser, ...(headed ? [] : ["--headless"])], undefined, {
        TABWIRE_TOOLSETS: toolsets,
      });
      if (browser === "firefox") return;
      this.user = await User.at(port);
      world.atEnd(() => this.user.close());
      if (driver === "content") await this.user.chooseDriver(driver);
    });
    after(() => this.world.end());
    // A failed test must not leave its dialog or its tabs to the next.
    afterEach(async () => {
      const tabs = await this.agent.call("tabs");
      if (tabs.includes("dialog open")) await this.agent.result("handle_dialog", { accept: true });
      if (tabs.split("\ntab ").length > 2) await this.agent.call("close", { all: true });
    });
  }

  call = (tool: string, args?: object): Promise<string> => this.agent.call(tool, args);
  refused = (code: string, tool: string, args?: object): Promise<string> => this.agent.refused(code, tool, args);

  open = async (html: string): Promise<Scene> => {
    const page = this.site.page(html);
    const view = await this.call("navigate", { url: page.url });
    return { page, view, ref: (label, nth) => refOf(view, label, nth), seen: () => page.seen() };
  };
}
