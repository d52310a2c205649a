/** An argument that was given without its name. Where that is a ref and it cannot be one, it is a selector. */
export function unnamed(primary = "value", value: unknown): Record<string, unknown> {
  const isSelector =
    primary === "ref" && typeof value === "string" && !/^\s*[[(@]?(?:ref=)?e\d+[\])]?\s*$/i.test(value);
  return { [isSelector ? "selector" : primary]: value };
}
