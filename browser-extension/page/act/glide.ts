import { isMovingKey } from "../../shared/keys";
import { focusedElement, isElement } from "../dom";
import { scrolledLine } from "./scrolling";

/** How long a key may take to start a smooth scroll, and that to make its next step. */
const STEP_MS = 100;
const LONGEST_MS = 1000;

/** A smooth scroll that an action has set going, by a key or through a script. */
export class Glide {
  private readonly startedAt = performance.now();
  private key: KeyboardEvent | undefined;
  private mayScroll = false;
  private movedAt = -Infinity;
  private box: Element | null = null;

  constructor(signal: AbortSignal) {
    const options = { signal, capture: true, passive: true };
    addEventListener("keydown", (event) => this.noteKey(event), options);
    addEventListener("scroll", (event) => this.noteStep(event), options);
    addEventListener("scrollend", () => (this.movedAt = -Infinity), options);
  }

  get isMoving(): boolean {
    const now = performance.now();
    const isDue =
      this.mayScroll && this.key?.defaultPrevented === false && !this.box && now - this.key.timeStamp < STEP_MS;
    return (isDue || now - this.movedAt < STEP_MS) && now - this.startedAt < LONGEST_MS;
  }

  /** Where a key has scrolled to. */
  describe(): string | undefined {
    return this.key && this.box ? scrolledLine(this.box) : undefined;
  }

  private noteKey(event: KeyboardEvent): void {
    if (!isMovingKey(event.key) && event.key !== " ") return;
    const users = event.key === " " ? ":enabled,summary" : "select,[type=range],[type=radio]";
    this.mayScroll = !focusedElement()?.matches(event.key.startsWith("Page") ? "select" : `:read-write,${users}`);
    [this.key, this.box] = [event, null];
  }

  private noteStep({ target, isTrusted }: Event): void {
    this.box = target instanceof Node && isElement(target) ? target : document.scrollingElement;
    if (isTrusted) this.movedAt = performance.now();
  }
}
