import { contentOf } from "../protocol/notation";
import type { Gesture, Step, Trace } from "../protocol/records";
import { MASK } from "../protocol/secrets";

const SECRET_READER = `function secret(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(\`Set the environment variable \${name}.\`);
  return value;
}
`;

/** Whatever a page or an agent said goes into the test only as such a literal. */
const literal = JSON.stringify;

function optionsOf(options: object): string {
  const given = Object.entries(options).filter(([, value]) => value !== undefined && value !== false);
  return given.length > 0 ? `{ ${given.map(([name, value]) => `${name}: ${literal(value)}`).join(", ")} }` : "";
}

function locatorOf(page: string, { frames, css, role, name, exact, nth }: Trace): string {
  const frame = page + frames.map((selector) => `.frameLocator(${literal(selector)})`).join("");
  if (!role || name?.includes(MASK)) return `${frame}.locator(${literal(css)})`;
  return `${frame}.getByRole(${literal(role)}, ${optionsOf({ name, exact })})${nth === undefined ? "" : `.nth(${nth})`}`;
}

/** Writes one recording as a test. */
class TestWriter {
  readonly lines: string[] = [];
  readonly secrets: string[] = [];
  private readonly pages = new Map<number, string>();
  /** Where the line goes that answers a dialog: before the action that opened it. */
  private lastAction = 0;

  add({ place, urlBefore, gestures, caption }: Step): void {
    const page = this.pageOf(place.tabId, gestures[0]?.do === "goto" ? undefined : urlBefore);
    for (const gesture of gestures) this.perform(page, gesture);
    const pathname = URL.parse(place.url)?.pathname ?? "";
    // A number in a path is likely to be an id that differs next time.
    if (gestures[0]?.do !== "goto" && place.url !== urlBefore && /^\/\D*$/.test(pathname))
      this.lines.push(`await expect(${page}).toHaveURL((url) => url.pathname === ${literal(pathname)});`);
    const [, role, message] = /^[+~] (alert|status) ("[^"\\\n\u2026]+")$/m.exec(contentOf(caption)) ?? [];
    if (message && !message.includes(MASK))
      this.lines.push(
        `await expect(${page}.getByRole("${role}").filter({ hasText: ${message} }).first()).toBeVisible();`,
      );
  }

  private newPage(tabId: number): string {
    const name = this.pages.size === 0 ? "page" : `page${this.pages.size + 1}`;
    this.pages.set(tabId, name);
    return name;
  }

  private pageOf(tabId: number, startUrl: string | undefined): string {
    const known = this.pages.get(tabId);
    if (known) return known;
    const page = this.newPage(tabId);
    if (page !== "page") this.lines.push(`const ${page} = await page.context().newPage();`);
    if (startUrl?.startsWith("http")) this.perform(page, { do: "goto", url: startUrl });
    return page;
  }

  private secret(hint: string): string {
    // The page chooses the hint, and must not get to name a variable that holds something else.
    const base = `TABWIRE_${
      hint
        .toUpperCase()
        .match(/[A-Z]+/g)
        ?.slice(-3)
        .join("_") ?? "SECRET"
    }`;
    let name = base;
    for (let number = 2; this.secrets.includes(name); number++) name = `${base}_${number}`;
    this.secrets.push(name);
    return `secret(${literal(name)})`;
  }

  private text(value: string): string {
    const parts = value.split(MASK);
    const pieces = parts.flatMap((part, index) => [
      ...(index > 0 ? [this.secret(/\w*(?==$)/.exec(parts[index - 1] ?? "")?.[0] ?? "")] : []),
      ...(part ? [literal(part)] : []),
    ]);
    return pieces.join(" + ") || '""';
  }

  private perform(page: string, gesture: Gesture): void {
    const { lines } = this;
    if (gesture.do === "dialog") {
      const answer = gesture.accept
        ? `accept(${gesture.text === undefined ? "" : this.text(gesture.text)})`
        : "dismiss()";
      lines.splice(this.lastAction++, 0, `${page}.once("dialog", (dialog) => dialog.${answer});`);
    } else if (gesture.do === "popup") {
      const popup = this.newPage(gesture.tabId);
      lines.splice(this.lastAction++, 0, `const ${popup}Opens = ${page}.waitForEvent("popup");`);
      lines.push(`const ${popup} = await ${popup}Opens;`);
    } else if (gesture.do === "see")
      lines.push(`await expect(${page}.getByText(${this.text(gesture.text)}).first()).toBeVisible();`);
    else {
      this.lastAction = lines.length;
      lines.push(`await ${this.action(page, gesture)};`);
    }
  }

  private action(page: string, gesture: Exclude<Gesture, { do: "dialog" | "popup" | "see" }>): string {
    const on = "on" in gesture && gesture.on ? locatorOf(page, gesture.on) : page;
    switch (gesture.do) {
      case "goto":
        return `${page}.goto(${this.text(gesture.url)})`;
      case "click":
      case "dblclick":
      case "hover":
        return `${on}.${gesture.do}(${optionsOf({ button: gesture.button, modifiers: gesture.modifiers })})`;
      case "drag":
        return `${on}.dragTo(${locatorOf(page, gesture.to)}, { steps: 10 })`;
      case "fill":
      case "pressSequentially":
        return `${on}.${gesture.do}(${gesture.text === undefined ? this.secret(gesture.on.name ?? gesture.on.css) : this.text(gesture.text)})`;
      case "selectOption":
        return `${on}.selectOption(${literal(gesture.values.map((label) => ({ label })))})`;
      case "setInputFiles":
        return `${on}.setInputFiles(${literal(gesture.values)})`;
      case "chooseFiles":
        return `Promise.all([${page}.waitForEvent("filechooser").then((chooser) => chooser.setFiles(${literal(gesture.values)})), ${on}.click()])`;
      case "press":
        return `${gesture.on ? on : `${page}.keyboard`}.press(${literal(gesture.key)})`;
      case "viewport":
        return `${page}.setViewportSize({ width: ${gesture.width}, height: ${gesture.height} })`;
      default:
        return `${page}.${gesture.do}()`;
    }
  }
}

export function playwrightTest(steps: Step[]): string {
  const writer = new TestWriter();
  for (const step of steps) writer.add(step);
  const { lines, secrets } = writer;
  return [
    'import { expect, test } from "@playwright/test";\n',
    ...(secrets.length > 0 ? [`// Needs these environment variables: ${secrets.join(", ")}.\n${SECRET_READER}`] : []),
    `test(${literal(steps[0]?.place.group ?? "replay")}, async ({ page }) => {`,
    ...lines.map((line) => `  ${line}`),
    "});\n",
  ].join("\n");
}
