import type { RenderedTag, Source } from "../../../src/protocol/records";
import type { Origin } from "../../shared/main-world";
import { takeSubject } from "./scripts";

/** What the development builds of React, Vue and Svelte keep about where an element was written. */

const MOST_OWNERS = 12;

function at(holder: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key): unknown => Reflect.get(Object(inner), key), holder);
}

/** React 18 keeps a place, and 19 a stack. The owners follow, since a library's component may have made the element. */
function fromReact(element: Element): Origin[] {
  const origins: Origin[] = [];
  let fiber = at(element, Object.keys(element).find((key) => key.startsWith("__reactFiber$")) ?? "");
  for (let depth = 0; fiber && depth < MOST_OWNERS; depth++, fiber = at(fiber, "_debugOwner")) {
    const [path, stack] = [at(fiber, "_debugSource", "fileName"), at(fiber, "_debugStack", "stack")];
    if (typeof path === "string")
      origins.push({ source: { path, line: Number(at(fiber, "_debugSource", "lineNumber")) } });
    else if (typeof stack === "string") origins.push({ stack });
  }
  return origins;
}

function fromSvelte(element: Element): Origin[] {
  const place = at(element, "__svelte_meta", "loc");
  // Before version 5, which has no `char`, lines count from 0.
  const line = Number(at(place, "line")) + (at(place, "char") === undefined ? 0 : 1);
  return place ? [{ source: { path: String(at(place, "file")), line } }] : [];
}

/** The component whose template holds an element, which for slot content is not the one around it. */
function vueOwner(element: Element | null): unknown {
  if (!element) return undefined;
  return at(element, "__vnode", "ctx") ?? at(element, "__vueParentComponent") ?? vueOwner(element.parentElement);
}

function rendered(element: Element): RenderedTag {
  const { parentElement: parent } = element;
  const props = Object.keys(at(element, "__vnode", "props") ?? {});
  return {
    tag: element.localName,
    parent: parent && vueOwner(parent) === vueOwner(element) ? parent.localName : undefined,
    // A field's value may be a secret.
    attributes: Object.fromEntries(
      [...element.attributes].flatMap(({ name, value }) => (name === "value" ? [] : [[name, value.slice(0, 200)]])),
    ),
    events: props.flatMap((name) => /^on([A-Z].*)/.exec(name)?.[1]?.toLowerCase() ?? []),
    isKeyed: (at(element, "__vnode", "key") ?? undefined) !== undefined,
    text: [...element.childNodes]
      .flatMap((node) => (node instanceof Text ? node.data : []))
      .join("")
      .slice(0, 200),
  };
}

function fromVue(element: Element): Origin[] {
  const owner = vueOwner(element);
  const origins: Origin[] = [];
  for (
    let instance = owner;
    instance && origins.length < MOST_OWNERS;
    instance = at(instance, "vnode", "ctx") ?? at(instance, "parent")
  ) {
    const path = at(instance, "type", "__file");
    if (typeof path !== "string") continue;
    const twins = [...document.getElementsByTagName(element.localName)].filter((other) => vueOwner(other) === owner);
    const all = twins.length <= 200 && twins.includes(element) ? twins : [element];
    const template: Source["template"] = { rendered: all.map(rendered), index: all.indexOf(element) };
    origins.push({ source: { path, ...(instance === owner && { template }) } });
  }
  return origins;
}

/** The places that may have written the subject, the likeliest first. */
export function originsOfSubject(): Origin[] {
  for (let element = takeSubject() ?? null; element; element = element.parentElement) {
    const origins = [...fromReact(element), ...fromSvelte(element), ...fromVue(element)];
    if (origins.length > 0) return origins;
  }
  return [];
}
