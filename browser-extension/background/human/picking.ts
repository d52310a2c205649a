import { messageOf } from "../../../src/protocol/failure";
import type { Image } from "../../../src/protocol/frames";
import { idAt } from "../../../src/protocol/keys";
import { type Picked, type Source, source as sourceSchema } from "../../../src/protocol/records";
import { maskAll } from "../../../src/protocol/secrets";
import type { Ask, FromSurface, Place } from "../../shared/asking";
import type { Box } from "../../shared/input";
import type { Origin } from "../../shared/main-world";
import { captureView } from "../commands/screenshot";
import { activeTab } from "../controls";
import { TOP } from "../journeys";
import { groups } from "../groups";
import { blankGroup } from "../ownership";
import { LIBRARY, SourceMaps } from "../records/sources";
import { Tab } from "../tab";
import { bringForward } from "../windows";
import { Inquiry } from "./inquiries";
import { outliner, photograph, sideTask, sightAt } from "./looking";
import { outbox } from "./outbox";

const MARGIN = 12;

/** Starts picking in the tab that the user is looking at. One outside the groups is let go again afterwards. */
async function begin(ask: Ask, hear: (message: FromSurface, inquiry: Inquiry, tab: Tab) => void): Promise<Inquiry> {
  const { id, url = "" } = (await activeTab()) ?? {};
  if (id === undefined || !url.startsWith("http"))
    throw new Error("the browser's current tab is not a web page; switch to one");
  const tab = groups.tab(id) ?? new Tab(id, blankGroup("", null, Date.now()), () => {});
  tab.journeys.noteShift(TOP, url);
  const inquiry = new Inquiry(id, ask, () => photograph(tab));
  const outline = outliner(inquiry, tab);
  inquiry.hear = (message) => (message.type === "hover" ? outline(message.point) : hear(message, inquiry, tab));
  void inquiry.ended.promise.then(() => groups.tab(id) === tab || tab.frames.disconnect());
  await bringForward(id);
  await inquiry.start();
  return inquiry;
}

async function sourceOf(tab: Tab, origins: Origin[]): Promise<Source | undefined> {
  const maps = new SourceMaps(
    (url) => tab.frames.live.find(({ origin }) => url.startsWith(`${origin}/`)) ?? tab.frames.live[0],
  );
  for (const origin of origins.slice(0, 20)) {
    const site = (await maps.sitesOf(String(origin?.stack))).find(({ isLibrary }) => !isLibrary);
    const found = sourceSchema.safeParse(site ?? origin?.source).data;
    if (found && !LIBRARY.test(found.path)) return found;
  }
  return undefined;
}

async function pickAt(tab: Tab, place: Place): Promise<{ picked: Picked; box: Box }> {
  const task = sideTask(tab, true);
  const { label, selector, text, styles, origins, box } = await sightAt(task, place, false);
  const { url } = await task.ask(await task.top(), "info");
  const picked = {
    url,
    label: place.region ? "region" : label,
    selector,
    text,
    styles,
    source: await sourceOf(tab, origins),
  };
  return { picked: maskAll(picked, tab.secrets), box: place.region ?? box };
}

async function crop(tab: Tab, inquiry: Inquiry, { x, y, width, height }: Box): Promise<Image | undefined> {
  const task = sideTask(tab, true);
  inquiry.show({ isHidden: true });
  try {
    await task.ask(await task.top(), "frames", 3);
    return await captureView(task, {
      x: x - MARGIN,
      y: y - MARGIN,
      width: width + 2 * MARGIN,
      height: height + 2 * MARGIN,
    });
  } catch {
    // The note matters more than its picture.
    return undefined;
  }
}

export async function annotate(): Promise<void> {
  let draft: { picked: Picked; image: Image | undefined } | undefined;
  const respond = async (message: FromSurface, inquiry: Inquiry, tab: Tab): Promise<void> => {
    if (message.type === "place") {
      const { picked, box } = await pickAt(tab, message.place);
      draft = { picked, image: await crop(tab, inquiry, box) };
      inquiry.show({ isHidden: false, isWriting: true, mark: { box, label: picked.label }, status: undefined });
    } else if (message.type === "text" && draft) {
      const at = Date.now();
      const isDelivered = await outbox.post({
        id: idAt(at),
        record: { ...draft.picked, at, note: message.text },
        image: draft.image,
      });
      draft = undefined;
      const status = isDelivered
        ? "Delivered. Pick another, or press Esc."
        : "Stored in this browser. It will be delivered when Tabwire runs.";
      inquiry.show({ isWriting: false, mark: undefined, status });
    } else if (message.type === "skip") {
      if (draft) inquiry.show({ isWriting: false, mark: undefined });
      else inquiry.end("skipped");
      draft = undefined;
    }
  };
  // One at a time, or a second Enter would send a note twice.
  let responding = Promise.resolve();
  await begin(
    { mode: "annotate", asker: "Leave notes for your agents", prompt: "", options: [] },
    (message, inquiry, tab) => {
      const complain = (error: unknown): void =>
        inquiry.show({ isHidden: false, status: `That did not work: ${messageOf(error)}.` });
      responding = responding.then(() => respond(message, inquiry, tab)).catch(complain);
    },
  );
}

/** Resolves to the element that the user clicks, or to nothing if they do not. */
export async function pickForSource(): Promise<Picked | undefined> {
  let picking: Promise<{ picked: Picked }> | undefined;
  const { ended } = await begin(
    { mode: "source", asker: "Jump to the source", prompt: "", options: [] },
    (message, inquiry, tab) => {
      const end = (): void => inquiry.end("answered");
      if (message.type === "place") (picking ??= pickAt(tab, message.place)).then(end, end);
      else if (message.type === "skip") inquiry.end("skipped");
    },
  );
  await ended.promise;
  return (await picking)?.picked;
}
