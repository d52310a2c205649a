/** Joins what is sent in one turn of the event loop, since a port's message costs more than most calls do. */
export class Bundler<T> {
  private readonly bundle: T[] = [];

  constructor(private readonly post: (bundle: T[]) => void) {}

  add(message: T): void {
    if (this.bundle.push(message) === 1) queueMicrotask(() => this.flush());
  }

  send(message: T): void {
    this.bundle.push(message);
    this.flush();
  }

  flush(): void {
    if (this.bundle.length > 0) this.post(this.bundle.splice(0));
  }
}
