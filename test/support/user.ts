import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve as absolute } from "node:path";
import { WebSocket } from "ws";
import { eventually } from "./wait";
import { freePort, stop, type World } from "./world";

/**
 * Plays the person at a Chromium browser, through a debugging port. It touches only the extension's own pages, whose
 * `chrome.tabs` does what the person's mouse would. It never attaches to the worker or to an agent's tab.
 */
export class User {
  private lastId = 0;
  private readonly waiting = new Map<number, (message: any) => void>();
  private readonly sessions = new Map<string, string>();

  private constructor(private readonly socket: WebSocket) {
    socket
      .on("error", () => {})
      .on("message", (data) => {
        const message = JSON.parse(String(data));
        this.waiting.get(message.id)?.(message);
      });
  }

  static async at(port: number): Promise<User> {
    const version = () =>
      fetch(`http://127.0.0.1:${port}/json/version`).then(
        (response): any => response.json(),
        () => undefined,
      );
    const socket = new WebSocket(
      (await eventually("the browser's debugging port is open", version, 40_000)).webSocketDebuggerUrl,
    );
    await once(socket, "open");
    return new User(socket);
  }

  async send(method: string, params = {}, sessionId?: string): Promise<any> {
    const id = ++this.lastId;
    this.socket.send(JSON.stringify({ id, method, params, sessionId }));
    const { result, error } = await new Promise<any>((resolve) => this.waiting.set(id, resolve));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async targets(): Promise<any[]> {
    return (await this.send("Target.getTargets")).targetInfos;
  }

  worker(): Promise<any> {
    const find = async () =>
      (await this.targets()).find(({ type, url }) => type === "service_worker" && url.endsWith("/background.js"));
    return eventually("the extension's worker runs", find);
  }

  async attach(targetId: string): Promise<string> {
    return (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
  }

  /** Runs code in one of the extension's pages, which is opened in a background tab on first use. */
  async inPage(page: string, expression: string): Promise<any> {
    if (!this.sessions.has(page)) {
      const url = (await this.worker()).url.replace("background.js", `${page}.html`);
      const { targetId } = await this.send("Target.createTarget", { url, background: true });
      this.sessions.set(page, await this.attach(targetId));
      await eventually(`the ${page} shows`, () => this.inPage(page, "document.querySelector('h1') !== null"));
    }
    const params = { expression, awaitPromise: true, returnByValue: true, userGesture: true };
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", params, this.sessions.get(page));
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  inPopup(expression: string): Promise<any> {
    return this.inPage("popup", expression);
  }

  /** Changes the dashboard's field whose label starts with this text. */
  async set(label: string, value: string): Promise<void> {
    const find = `[...document.querySelectorAll("label")].find((node) => node.textContent.startsWith("${label}")).control`;
    await this.inPage("dashboard", `Object.assign(${find}, { value: "${value}" }).dispatchEvent(new Event("change"))`);
  }

  async chooseDriver(driver: string): Promise<void> {
    await this.set("Driver", driver);
    await eventually(
      "the driver is stored",
      async () => (await this.inPage("dashboard", "chrome.storage.local.get()")).settings?.driver === driver,
    );
    await this.closePage("dashboard");
  }

  /** Loading an extension unpacked needs this, and a browser keeps one that reloads only while it is on. */
  async useDeveloperMode(): Promise<void> {
    const { targetId } = await this.send("Target.createTarget", { url: "chrome://extensions" });
    const sessionId = await this.attach(targetId);
    const expression = "chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true }).then(() => true)";
    const turnOn = async () =>
      (await this.send("Runtime.evaluate", { expression, awaitPromise: true }, sessionId)).result.value;
    await eventually("developer mode is on", turnOn);
  }

  async pair(token: string): Promise<void> {
    await this.inPopup(
      `((input) => { input.value = ${JSON.stringify(token)}; input.dispatchEvent(new Event("input")) })(document.querySelector("#token"))`,
    );
    await this.inPopup(`document.querySelector("form button").click()`);
  }

  /** Presses the button that has this text or label, once it is there. */
  async press(name: string, page = "popup"): Promise<void> {
    const find = `[...document.querySelectorAll("button,label")].find((node) => [node.textContent.trim(), node.ariaLabel].includes(${JSON.stringify(name)}))`;
    await eventually(`the ${page} offers "${name}"`, () =>
      this.inPage(page, `((node) => (node?.click(), Boolean(node)))(${find})`),
    );
  }

  async tabAt(url: string): Promise<any> {
    return (await this.inPopup("chrome.tabs.query({})")).find((tab: any) => tab.url === url);
  }

  /** Whether a debugger is attached to the page, which is when the browser shows its banner. */
  async isDebugged(url: string): Promise<boolean> {
    return (await this.targets()).some((target) => target.url === url && target.attached);
  }

  /** An open page keeps the worker running. */
  async closePage(page: string): Promise<void> {
    const { targetId } = (await this.targets()).find(({ url }) => url.endsWith(`/${page}.html`));
    await this.send("Target.closeTarget", { targetId });
    this.sessions.delete(page);
  }

  popupShows(text: string, page = "popup"): Promise<unknown> {
    return eventually(`the ${page} shows "${text}"`, async () =>
      (await this.inPage(page, "document.body.textContent")).includes(text),
    );
  }

  close(): void {
    this.socket.terminate();
  }
}

export type OwnBrowser = User & { quit(): Promise<void> };

/** A browser that Tabwire did not launch, with the extension loaded unpacked. It is headless unless there is a display. */
export async function ownBrowser(world: World, profile: string, ...flags: string[]): Promise<OwnBrowser> {
  const port = await freePort();
  const all = [
    `--user-data-dir=${join(world.root, profile)}`,
    `--remote-debugging-port=${port}`,
    `--load-extension=${absolute("dist/browser/chromium")}`,
    "--no-first-run",
    ...(world.env["DISPLAY"] ? [] : ["--headless"]),
    // `--test-type` keeps the warning about the sandbox from taking the debugger banner's place.
    ...(process.getuid?.() === 0 ? ["--no-sandbox", "--test-type"] : []),
  ];
  const child = spawn(world.env["TABWIRE_BROWSER"]!, [...all, ...flags, "about:blank"], {
    env: world.env,
    stdio: "ignore",
  });
  world.atEnd(() => stop(child));
  const user = await User.at(port);
  return Object.assign(user, {
    async quit() {
      void user.send("Browser.close");
      await once(child, "exit");
    },
  });
}

/** The same, paired through its popup with a broker that is running. */
export async function pairedBrowser(world: World, profile: string, ...flags: string[]): Promise<OwnBrowser> {
  const user = await ownBrowser(world, profile, ...flags);
  await user.pair(await world.cli("pair"));
  await user.popupShows("Connected on port");
  return user;
}
