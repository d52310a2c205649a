import { controlLine, type Item, type Line, type Mention, REF, squash } from "./lines";

/** A heading or a table row keeps everything on one line. */
export type Shape = "lines" | "line" | "row";

/** Gathers inline content into lines. */
export class LineWriter {
  readonly items: Item[] = [];
  /** Put before the next line of text, such as a list's bullet. */
  prefix = "";
  private text = "";
  private mentions: Mention[] = [];
  private hasWords = false;
  private isMidWord = false;

  constructor(
    public anchor: Element,
    readonly shape: Shape = "lines",
  ) {}

  get isSingleLine(): boolean {
    return this.shape !== "lines";
  }

  get isEmpty(): boolean {
    return this.text === "";
  }

  get endsInWord(): boolean {
    return this.isMidWord;
  }

  write(text: string): void {
    if (text === "") return;
    this.isMidWord = /[\p{L}\p{N}]/u.test(text.at(-1) ?? "");
    this.text += text;
    this.hasWords ||= /[^\s|·•]/.test(text);
  }

  /** Links and clickable words stay in their sentence. Other controls get a line of their own where they can. */
  mention(mention: Mention, isWord: boolean): void {
    if (!isWord && !this.isSingleLine) return this.push(controlLine(mention));
    const { role, name, label } = mention;
    const isPlain = isWord && name && label.length === role.length + name.length + 3;
    this.text += isWord ? `[${isPlain ? name : label}](${REF})` : ` [${label}](${REF}) `;
    this.mentions.push(mention);
    this.isMidWord = false;
  }

  /** Takes over a line that another writer has made. */
  adopt(line: Line): void {
    if (!this.isSingleLine || line.kind === "frame") return this.push(line);
    const [only] = line.mentions;
    if (line.kind === "control" && only) return this.mention(only, only.role === "link");
    this.write(` ${line.text} `);
    this.mentions.push(...line.mentions);
  }

  push(item: Item): void {
    this.flush();
    this.items.push(item);
  }

  flush(): void {
    this.isMidWord = false;
    if (this.text === "") return;
    if (this.isSingleLine) return void (this.text += " ");
    if (this.hasWords) {
      this.items.push({
        kind: "text",
        text: this.prefix + squash(this.text),
        mentions: this.mentions,
        anchor: this.anchor,
      });
      this.prefix = "";
    } else for (const mention of this.mentions) this.items.push(controlLine(mention));
    this.text = "";
    this.mentions = [];
    this.hasWords = false;
  }

  /** All that a single-line writer holds. */
  take(): Pick<Line, "text" | "mentions"> {
    return { text: squash(this.text), mentions: this.mentions };
  }
}
