function holdsFrame(view: Window, name: string): boolean {
  try {
    if (view.name === name) return true;
  } catch {
    // Another site's frame hides its name, but its parent may know it.
  }
  try {
    const named: unknown = Reflect.get(view, name);
    if (named && Reflect.get(Object(named), "window") === named) return true;
  } catch {
    // Another site's frame refuses every name but those of its own frames.
  }
  return Array.from({ length: view.length }, (_, index) => view[index]).some(
    (child) => child && holdsFrame(child, name),
  );
}

/** Whether the target of a link or of `window.open` is a tab of its own, and no frame of this one. */
export function namesNewTab(target: string): boolean {
  if (target.startsWith("_")) return !/^_(?:self|parent|top)$/i.test(target);
  return !holdsFrame(top ?? window, target);
}
