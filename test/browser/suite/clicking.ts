import type { Stage } from "../../support/stage";

export const HELPERS = `<p id=out></p><script>const done = () => (out.textContent = "Finished"), get = (ms) => fetch("/api?ms=" + ms).then((response) => response.text())</script>`;

/** Gives a function that clicks a button which runs a script, on a new page, and returns the reply. */
export function clickerOf({ open, call }: Stage) {
  return async (script: string, extra = "", args = {}) => {
    const { ref } = await open(
      `<button id=b>Go</button>${HELPERS}<script>b.onclick = async () => { ${script} }</script>${extra}`,
    );
    return call("click", { ref: ref("Go"), ...args });
  };
}
