import { type Frame, parseFrame } from "./frames";

/** The part of a WebSocket that browsers and `ws` share. */
export interface Socket {
  send(text: string): void;
  close(code?: number, reason?: string): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "open" | "close" | "error", listener: () => void): void;
}

/** Browsers may only close with 1000 or an application code. */
const NOT_A_FRAME = 4007;

/** Parsed frames over an open socket: read one by one during the handshake, then handed to a listener. */
export class Channel {
  readonly closed: Promise<void>;
  private readonly unread: Frame[] = [];
  private listener: ((frame: Frame) => void) | undefined;

  constructor(private readonly socket: Socket) {
    this.closed = new Promise((resolve) => socket.addEventListener("close", resolve));
    // A close event follows every error.
    socket.addEventListener("error", () => {});
    socket.addEventListener("message", ({ data }) => {
      const frame = typeof data === "string" ? parseFrame(data) : undefined;
      if (!frame) socket.close(NOT_A_FRAME, "not a Tabwire frame");
      else if (frame.type === "ping") this.send({ type: "pong" });
      else if (this.listener) this.listener(frame);
      else this.unread.push(frame);
    });
  }

  /** Resolves to nothing if the socket closes before it opens. */
  static open(socket: Socket): Promise<Channel | undefined> {
    const channel = new Channel(socket);
    const opened = new Promise<Channel>((resolve) => socket.addEventListener("open", () => resolve(channel)));
    return Promise.race([opened, channel.closed.then(() => undefined)]);
  }

  send(frame: Frame): void {
    this.socket.send(JSON.stringify(frame));
  }

  /** The next frame, or nothing once the socket has closed. */
  async next(): Promise<Frame | undefined> {
    if (this.unread.length > 0) return this.unread.shift();
    const arrived = new Promise<Frame>((resolve) => {
      this.listener = (frame) => {
        this.listener = undefined;
        resolve(frame);
      };
    });
    return Promise.race([arrived, this.closed.then(() => undefined)]);
  }

  listen(listener: (frame: Frame) => void): void {
    this.listener = listener;
    this.unread.splice(0).forEach(listener);
  }

  close(): void {
    this.socket.close();
  }
}
