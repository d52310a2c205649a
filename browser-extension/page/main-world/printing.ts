const PLAIN_KEY = /^[A-Za-z_$][\w$]*$/;

export interface Bounds {
  depth: number;
  items: number;
  /** Printing stops descending once about this many characters are out. */
  length: number;
}

function tagOf({ localName, id, classList }: Element): string {
  return `<${localName}${id && `#${id}`}${[...classList]
    .slice(0, 3)
    .map((name) => `.${name}`)
    .join("")}>`;
}

function atom(value: object): string | undefined {
  if (value instanceof Error) {
    const chain = [value];
    for (let { cause } = value; cause instanceof Error && chain.length < 4; { cause } = cause) chain.push(cause);
    return chain.map(({ name, message }) => `${name}: ${message}`).join(", caused by ");
  }
  if (value instanceof Element)
    return (
      tagOf(value) + (value.matches("a,button,label,option,h1,h2,h3") ? value.textContent.trim().slice(0, 40) : "")
    );
  if (value instanceof Node) return value.nodeName;
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? "Invalid Date" : value.toISOString();
  if (value instanceof RegExp || value instanceof URL) return String(value);
  if (value instanceof Response) return `Response ${value.status} ${value.url}`;
  if (value instanceof Event) return `${value.constructor.name} "${value.type}"`;
  return value === window ? "Window" : undefined;
}

/** A value on one line, much as a console shows it. It runs no getter of the page's. */
export function print(root: unknown, bounds: Bounds): string {
  let left = bounds.length;
  const path: object[] = [];

  function list<T>(items: Iterable<T>, total: number, each: (item: T) => string): string {
    const shown = [];
    for (const item of items) {
      if (shown.length >= bounds.items || left <= 0) break;
      shown.push(each(item));
    }
    return [...shown, ...(total > shown.length ? [`… ${total - shown.length} more`] : [])].join(", ");
  }

  function compound(value: object): string {
    const kind: string = Object.getPrototypeOf(value)?.constructor?.name ?? "";
    const isList = Array.isArray(value) || value instanceof NodeList || value instanceof HTMLCollection;
    if (path.length > bounds.depth) return isList ? `[… ${value.length}]` : "{…}";
    if (isList) return `[${list<unknown>(value, value.length, any)}]`;
    if (value instanceof Set) return `Set {${list(value, value.size, any)}}`;
    if (value instanceof Map) return `Map {${list(value, value.size, ([key, item]) => `${any(key)}: ${any(item)}`)}}`;
    if (ArrayBuffer.isView(value)) return `${kind} of ${value.byteLength} bytes`;
    const plain: object =
      value instanceof DOMRectReadOnly || value instanceof PerformanceEntry ? value.toJSON() : value;
    const keys = Object.keys(plain);
    const property = (key: string): string => {
      const isGetter = "get" in (Object.getOwnPropertyDescriptor(plain, key) ?? {});
      left -= key.length;
      return `${PLAIN_KEY.test(key) ? key : JSON.stringify(key)}: ${isGetter ? "(getter)" : any(Reflect.get(plain, key))}`;
    };
    return `${kind && kind !== "Object" ? `${kind} ` : ""}{${list(keys, keys.length, property)}}`;
  }

  function any(value: unknown): string {
    let text;
    if (typeof value === "string") text = JSON.stringify(value.slice(0, bounds.length));
    else if (typeof value === "function") text = `function ${value.name}`.trim();
    else if (typeof value !== "object" || value === null) text = String(value);
    else if (path.includes(value)) text = "(circular)";
    else if ((text = atom(value)) === undefined) {
      path.push(value);
      text = compound(value);
      path.pop();
      return text;
    }
    left -= text.length + 2;
    return text;
  }

  try {
    return any(root);
  } catch {
    return "(cannot be printed)";
  }
}
