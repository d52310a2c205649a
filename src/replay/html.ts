import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import type { Step } from "../protocol/records";
import { headline } from "../protocol/wording";

const STYLE = `:root { color-scheme: light dark; font: 15px/1.4 system-ui, sans-serif }
main { max-width: 1100px; margin: auto; padding: 0 16px } h1 { font-size: 18px } input { width: 100% }
figure { margin: 8px 0 } figcaption { margin-bottom: 8px; overflow-wrap: anywhere } small { display: block }
img { max-width: 100%; outline: 1px solid #888 }`;
const SCRIPT = `const slider = document.querySelector("input");
(slider.oninput = () => document.querySelectorAll("figure").forEach((figure, at) => (figure.hidden = at + 1 !== slider.valueAsNumber)))();`;

function escaped(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function allowed(code: string): string {
  return `'sha256-${createHash("sha256").update(code).digest("base64")}'`;
}

/** One file that needs nothing else, and can load nothing else. `folder` holds the steps' images. */
export async function htmlReplay(steps: Step[], folder: string): Promise<string> {
  const figures = [];
  for (const [index, { caption, place, agent, at, image }] of steps.entries()) {
    const picture =
      image &&
      `<img alt="The page after this step" src="data:image/${extname(image).slice(1)};base64,${await readFile(join(folder, image), "base64")}">`;
    const details = escaped([agent, new Date(at).toISOString(), place.url].join(" · "));
    figures.push(
      `<figure><figcaption><b>${index + 1} of ${steps.length}.</b> ${escaped(headline(caption))}<small>${details}</small></figcaption>${picture ?? ""}</figure>`,
    );
  }
  const title = escaped(`Replay of ${steps[0]?.place.group}`);
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${title}</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${allowed(STYLE)}; script-src ${allowed(SCRIPT)}">
<style>${STYLE}</style><main><h1>${title}</h1><input type="range" aria-label="Step" min="1" max="${steps.length}" value="1" autofocus>
${figures.join("\n")}</main><script>${SCRIPT}</script></html>\n`;
}
