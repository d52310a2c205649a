import { REVEALING } from "../../shared/main-world";
import { patch, patchSetter } from "./patch";

function announce(field: HTMLInputElement): void {
  if (field.type === "password") field.dispatchEvent(new Event(REVEALING, { composed: true }));
}

/** Tells the engine of a password field just before a script changes its type. Other elements pay nothing. */
export function announceReveals(): void {
  patchSetter(HTMLInputElement.prototype, "type", (field, type) => {
    announce(field);
    return type;
  });
  for (const method of ["setAttribute", "removeAttribute"] as const) {
    patch(HTMLInputElement.prototype, method, (_, args, field) => {
      if (typeof args[0] === "string" && args[0].toLowerCase() === "type") announce(field);
      // Looked up at each call, or this would hide a wrapper that the page puts on every element later.
      Reflect.apply(Reflect.get(Element.prototype, method), field, args);
    });
  }
}
