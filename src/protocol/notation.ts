/** An element as a reply offers it. */
export interface Control {
  ref: string;
  role: string;
  name: string;
  value?: string;
}

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"`;
const LABEL = String.raw`(\w+)(?: (${QUOTED}))?`;
const OWN_LINE = new RegExp(String.raw`^(?:[+~] )?(e\d+) ${LABEL}(?:[^"\n]*? = (${QUOTED}))?`);
const INLINE = /\[((?:[^[\]\n]|\[[^[\]\n]*\]){1,2500})\]\((e\d+)\)/g;
const INLINE_LABEL = new RegExp(String.raw`^([a-z]+) (?:(${QUOTED})|~)`);

function unquoted(text = '""'): string {
  try {
    return String(JSON.parse(text));
  } catch {
    return text.slice(1, -1);
  }
}

/** Reads the refs back out of a reply. */
export function controlsIn(reply: string): Control[] {
  return reply.split("\n").flatMap((line): Control[] => {
    const [, ref, role = "", name, value] = OWN_LINE.exec(line) ?? [];
    if (ref) return [{ ref, role, name: unquoted(name), ...(value && { value: unquoted(value) }) }];
    return Array.from(line.includes("](e") ? line.matchAll(INLINE) : [], ([, text = "", inlineRef = ""]) => {
      const [, ownRole, ownName] = INLINE_LABEL.exec(text) ?? [];
      return { ref: inlineRef, role: ownRole ?? "link", name: ownRole ? unquoted(ownName) : text };
    });
  });
}

/** Escapes whatever in a line of page text could pass for a ref. */
export function disarm(text: string): string {
  return text.replace(/\]\((?=\s*e\d)/gi, "]\\(").replace(/^(\s*(?:[-+~!\xb1]\s+)*)(?=e\d+\b)/i, "$1\\");
}

const MARKED = /^<page>\n([^]*?)\n<\/page>$/gm;

export function contentOf(reply: string): string {
  return Array.from(reply.matchAll(MARKED), ([, content]) => content).join("\n");
}

export function withoutContent(reply: string, instead: string): string {
  return reply.replace(MARKED, instead);
}
