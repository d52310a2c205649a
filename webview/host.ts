import { useEffect, useState } from "preact/hooks";
import type { Stored } from "../src/protocol/records";
import type { FromView, Overview, Shelves, ToView } from "../src/protocol/sidebar";

declare function acquireVsCodeApi(): {
  postMessage(message: FromView): void;
  getState(): { section: string } | undefined;
  setState(state: { section: string }): void;
};

export const host = acquireVsCodeApi();

export function send(message: FromView): void {
  host.postMessage(message);
}

/** Each shelf's records come newest first. */
export type Model = { overview?: Overview; revealed?: string[] } & { [N in keyof Shelves]?: Stored<Shelves[N]>[] };

function updated(model: Model, message: ToView): Model {
  if (message.type === "overview") return { ...model, overview: message.overview };
  if (message.type === "reveal") return { ...model, revealed: message.ids };
  const stale = new Set([...message.removed, ...message.changed.map(({ id }) => id)]);
  const before: { id: string }[] = model[message.name] ?? [];
  const records = [...message.changed, ...before.filter(({ id }) => !stale.has(id))];
  return { ...model, [message.name]: records.toSorted((a, b) => (a.id < b.id ? 1 : -1)) };
}

export function useModel(): Model {
  const [model, setModel] = useState<Model>({});
  useEffect(() => {
    addEventListener("message", ({ data }: MessageEvent<ToView>) => setModel((before) => updated(before, data)));
    send({ type: "ready" });
  }, []);
  return model;
}
