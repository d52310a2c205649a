type Callable = (...args: never[]) => unknown;

/** Wraps a method in a proxy, which keeps its name, length and native look. */
export function patch<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  wrapper: Owner[Name] extends Callable
    ? (proceed: (...args: unknown[]) => ReturnType<Owner[Name]>, args: unknown[], self: Owner) => unknown
    : never,
): void {
  const original = owner[name];
  if (typeof original !== "function") return;
  const proxy = new Proxy(original, {
    apply: (target, self: Owner, args: unknown[]) =>
      wrapper((...given) => Reflect.apply(target, self, given), args, self),
  });
  Reflect.set(owner, name, proxy);
}

/** Lets `onSet` see, and replace, what is assigned to a native property. */
export function patchSetter<Owner extends object>(
  owner: Owner,
  name: string,
  onSet: (self: Owner, value: unknown) => unknown,
): void {
  const descriptor = Object.getOwnPropertyDescriptor(owner, name);
  if (!descriptor?.set) return;
  Object.defineProperty(owner, name, {
    ...descriptor,
    set(this: Owner, value: unknown) {
      descriptor.set?.call(this, onSet(this, value));
    },
  });
}

/** Taken before anything is patched, so that this module's own listeners are not reported as the page's. */
// oxlint-disable-next-line typescript/unbound-method
const { addEventListener: nativeListen } = EventTarget.prototype;

const lasting: Parameters<typeof listen>[] = [];

export function listen(target: EventTarget, type: string, listener: (event: Event) => void): void {
  nativeListen.call(target, type, listener, true);
  if (target === window || target === document) lasting.push([target, type, listener]);
}

/** Opening a document anew drops its listeners and its window's, and writing to one that has loaded opens it. */
export function keepListening(): void {
  for (const name of ["open", "write", "writeln"] as const) {
    patch(Document.prototype, name, (proceed, args) => {
      const result = proceed(...args);
      for (const [target, type, listener] of lasting) nativeListen.call(target, type, listener, true);
      return result;
    });
  }
}

/** Installed after some of the page's scripts ran, this module has missed what they set going. */
export const isLate = document.readyState !== "loading" || document.scripts.length > 0;
