import { Parser } from "htmlparser2";
import type { RenderedTag, Source } from "../protocol/records";

interface Written {
  tag: string;
  parent: Written | undefined;
  attributes: Record<string, string>;
  text: string;
  line: number;
}

function tagsIn(file: string): Written[] {
  const tags: Written[] = [];
  const open: Written[] = [];
  let [line, counted] = [1, 0];
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        line += file.slice(counted, parser.startIndex).split("\n").length - 1;
        counted = parser.startIndex;
        const written = { tag, attributes, parent: open.at(-1), text: "", line };
        tags.push(written);
        open.push(written);
      },
      ontext: (text) => void Object.assign(open.at(-1) ?? {}, { text: open.at(-1)?.text + text }),
      onclosetag: () => void open.pop(),
    },
    { recognizeSelfClosing: true, lowerCaseTags: false, lowerCaseAttributeNames: false },
  );
  parser.end(file);
  return tags;
}

/** Whether everything that is fixed in the template shows in the rendered element. */
function couldRender({ tag, attributes, text, parent }: Written, rendered: RenderedTag): boolean {
  if (tag !== rendered.tag) return false;
  const isPlainParent =
    parent !== undefined &&
    /^[a-z\d]+$/.test(parent.tag) &&
    !/^(?:template|slot|component|transition|teleport)$/.test(parent.tag);
  if (isPlainParent && parent.tag !== rendered.parent) return false;
  const words = (value = ""): string[] => value.split(/\s+/).filter(Boolean);
  const holds = ([name, value]: [string, string]): boolean => {
    const event = /^(?:@|v-on:)([a-z]+)/.exec(name)?.[1];
    if (event) return rendered.events.some((each) => each.startsWith(event));
    if (/^v-(?:if|else)/.test(name)) return rendered.isKeyed;
    if (/^(?:v-|[:#@]|(?:ref|key|style|value|checked|selected)$)/.test(name)) return true;
    const actual = rendered.attributes[name] ?? rendered.attributes[name.toLowerCase()];
    return actual !== undefined && (actual.length >= 200 || words(value).every((word) => words(actual).includes(word)));
  };
  const fixed = words(text.replace(/\{\{[^]*?\}\}/g, " "));
  return (
    Object.entries(attributes).every(holds) &&
    (rendered.text.length >= 200 || fixed.every((word) => rendered.text.includes(word)))
  );
}

/** The line of a Vue file that rendered an element. Nothing if several could have. */
export function lineInTemplate(file: string, { rendered, index }: NonNullable<Source["template"]>): number | undefined {
  const tags = tagsIn(file);
  const candidates = rendered.map((each) => tags.filter((written) => couldRender(written, each)));
  const isLooped = (written: Written | undefined): boolean =>
    written !== undefined && ("v-for" in written.attributes || isLooped(written.parent));
  // A tag that only one element can be, and that is in no loop, is no other's. That may settle further ones.
  for (let round = 0; round < 10; round++) {
    const taken = new Set(candidates.flatMap((own) => (own.length === 1 && !isLooped(own[0]) ? own : [])));
    for (const [at, own] of candidates.entries())
      if (own.length > 1) candidates[at] = own.filter((written) => !taken.has(written));
  }
  const own = candidates[index] ?? [];
  const alike = [...candidates.keys()].filter(
    (at) => candidates[at]?.length === own.length && candidates[at].every((written) => own.includes(written)),
  );
  if (own.length === 1 || (own.length === alike.length && !own.some(isLooped)))
    return own[own.length === 1 ? 0 : alike.indexOf(index)]?.line;
  // The tag with the most to show for itself wins, if there is just one.
  const weight = ({ attributes, text }: Written): number =>
    Object.keys(attributes).filter((name) => !/^(?:v-|:)/.test(name)).length +
    Number(/\w/.test(text.replace(/\{\{[^]*?\}\}/g, "")));
  const [best, next] = own.toSorted((a, b) => weight(b) - weight(a));
  return best && next && weight(best) > weight(next) ? best.line : undefined;
}
