import type { Params } from "../../../src/protocol/commands";
import { Failure } from "../../../src/protocol/failure";
import type { Image } from "../../../src/protocol/frames";
import { clip } from "../../../src/protocol/wording";
import type { Box } from "../../shared/input";
import type { PageInfo } from "../../shared/page-api";
import type { TabReply } from "../call";
import { consent } from "../consent";
import { IS_FIREFOX } from "../environment";
import { TOP } from "../journeys";
import type { PageFrame } from "../page-frame";
import { develop, type Label } from "../pictures";
import type { Task } from "../task";
import { find, hasTarget } from "./find";

/** Models shrink a larger image themselves, after which its coordinates would be wrong. */
const LONGEST_SIDE = 1568;
/** Text is not legible below this, so a taller page is captured in part. */
const SMALLEST_SCALE = 0.4;
const MISDRAWN = "A frame is blanked, as Firefox cannot capture it under CSS zoom; read it with browser_snapshot.";

export async function inTopFrame(task: Task, frame: PageFrame, boxes: Box[]): Promise<Box[]> {
  if (frame.id === TOP || boxes.length === 0) return boxes;
  const host = await task.guard(task.tab.frames.hostOf(frame));
  const lifted = host && (await task.peek(host.parent, "boxesOutOfFrame", host.handle, boxes));
  return host && lifted ? inTopFrame(task, host.parent, lifted) : [];
}

interface Framing {
  what: string;
  /** Relative to the viewport, in CSS pixels. */
  area: Box;
  note?: string;
}

function framePage({ content, viewport }: PageInfo): Framing {
  const tallest = Math.floor(LONGEST_SIDE / SMALLEST_SCALE);
  const height = Math.min(Math.max(content.height, viewport.height), tallest);
  const width = Math.min(Math.max(content.width, viewport.width - 20), tallest);
  const top = Math.round(Math.max(0, Math.min(content.y, content.height - height)));
  const area = { x: -content.x, y: top - content.y, width, height };
  if (height >= content.height) return { what: "the full page", area };
  return {
    what: "part of the page",
    area,
    note: `It is partial: y ${top} to ${top + height} of ${content.height}. Scroll and repeat for the rest.`,
  };
}

async function frameElement(task: Task, params: Params<"screenshot">): Promise<Framing> {
  const { frame, locator } = await find(task, params);
  const { name, box } = await task.ask(frame, "reveal", locator);
  if (frame.id !== TOP) await task.ask(await task.top(), "frames", 2);
  const [area] = await inTopFrame(task, frame, [box]);
  if (!area || area.width < 1 || area.height < 1)
    throw new Failure("hidden", `${name} has no area to capture; pick an element around it`);
  const height = Math.min(area.height, LONGEST_SIDE / SMALLEST_SCALE);
  return {
    what: name,
    area: { ...area, height },
    note: height < area.height ? `It is partial: the first ${height} of ${Math.round(area.height)} pixels.` : undefined,
  };
}

/** A frame's controls, with their boxes in the tab's viewport. The top frame gives those that touch `area`. */
export async function controlsOf(task: Task, frame: PageFrame, area: Box): Promise<Label[]> {
  const controls = (await task.peek(frame, "controlBoxes", frame.id === TOP ? area : undefined)) ?? [];
  const boxes = await inTopFrame(
    task,
    frame,
    controls.map(({ box }) => box),
  );
  return boxes.map((box, index) => ({ box, ref: controls[index]?.ref ?? "" }));
}

interface Overlays {
  labels: Label[];
  blanks: Box[];
  hasMisdrawnFrame: boolean;
}

async function overlays(task: Task, area: Box, annotate: boolean): Promise<Overlays> {
  const labels: Label[] = [];
  const blanks: Box[] = [];
  let hasMisdrawnFrame = false;
  const frames = await task.frames();
  // A frame is shown only if it is known to be allowed.
  const shown = consent.applies ? frames.filter((frame) => frame.id !== TOP && task.mayUse(frame)) : [];
  const hosts = await task.guard(Promise.all(shown.map((frame) => task.tab.frames.hostOf(frame))));
  for (const frame of frames) {
    const embeds = ((consent.applies || IS_FIREFOX) && (await task.peek(frame, "frameBoxes"))) || [];
    // Its secrets would not lie under their blanks, nor its controls where a click goes.
    const misdrawn = embeds.filter(({ isForeignAndZoomed }) => IS_FIREFOX && isForeignAndZoomed);
    hasMisdrawnFrame ||= misdrawn.length > 0;
    const withheld = embeds.filter(
      ({ handle }) => consent.applies && !hosts.some((host) => host?.parent === frame && host.handle === handle),
    );
    blanks.push(
      ...(await inTopFrame(
        task,
        frame,
        [...withheld, ...misdrawn].map(({ box }) => box),
      )),
    );
    blanks.push(...(await inTopFrame(task, frame, (await task.peek(frame, "secretBoxes")) ?? [])));
    if (annotate) labels.push(...(await controlsOf(task, frame, area)));
  }
  return { labels, blanks, hasMisdrawnFrame };
}

/** The viewport or a part of it, for the user's own records. It leaves the meaning of an agent's x and y alone. */
export async function captureView(task: Task, part?: Box): Promise<Image> {
  const top = await task.top();
  const { viewport } = await task.ask(top, "info");
  const [x, y] = [Math.max(0, part?.x ?? 0), Math.max(0, part?.y ?? 0)];
  const area = part
    ? {
        x,
        y,
        width: Math.min(part.x + part.width, viewport.width) - x,
        height: Math.min(part.y + part.height, viewport.height) - y,
      }
    : viewport;
  const [base64, before] = await Promise.all([
    task.drive((driver) => driver.capture("jpeg")),
    overlays(task, area, false),
  ]);
  // An agent may be typing a secret meanwhile. This also fails if the tab has gone to another page.
  const blanks = [...before.blanks, ...(await task.ask(top, "secretBoxes"))];
  const scale = Math.min(1, LONGEST_SIDE / Math.max(area.width, area.height));
  const picture = await develop(base64, { format: "jpeg", shows: viewport, area, scale, labels: [], blanks });
  return { mimeType: "image/jpeg", base64: picture.base64 };
}

export async function screenshot(task: Task, params: Params<"screenshot">): Promise<TabReply> {
  const { fullPage, annotate = false, format = "png" } = params;
  if (fullPage && hasTarget(params)) throw new Failure("invalid_input", "pass fullPage or an element, not both");
  const top = await task.top();
  const element = hasTarget(params) ? await frameElement(task, params) : undefined;
  if (task.tab.mayShowCursor) await task.ask(top, "hideCursor");
  task.tab.mayShowCursor = false;
  const journey = task.tab.journeys.top;
  const startedAt = journey.pending === undefined ? Date.now() : 0;
  // The viewport needs no measuring, so its capture starts at once.
  const early = element || fullPage ? undefined : task.drive((driver) => driver.capture(format));
  early?.catch(() => {});
  const info = await task.ask(top, "info");
  const { viewport, content } = info;
  const { what, area, note } = element ?? (fullPage ? framePage(info) : { what: "the viewport", area: viewport });
  const isInView =
    area.x >= viewport.x &&
    area.y >= viewport.y &&
    area.x + area.width <= viewport.x + viewport.width &&
    area.y + area.height <= viewport.y + viewport.height;
  const scale = Math.min(1, info.visualScale, LONGEST_SIDE / Math.max(area.width, area.height));
  const origin = { x: area.x + content.x, y: area.y + content.y };

  const [base64, marks] = await Promise.all([
    early ?? task.drive((driver) => driver.capture(format, isInView ? undefined : { ...area, ...origin, scale })),
    overlays(task, area, annotate),
  ]);
  // The capture is of whatever the tab shows, which must still be the page that was checked.
  if (!top.isOpen || journey.startedAt >= startedAt) await task.ask(top, "frames", 0);
  const picture = await develop(base64, { format, shows: isInView ? viewport : area, area, scale, ...marks });
  const isViewport = area === viewport;
  task.tab.lastImage = {
    scale,
    origin: isViewport ? undefined : origin,
    arrivals: journey.arrivals,
  };
  const mapping = !(isViewport && scale === 1) && "Until the next one, x and y mean its pixels.";
  const notes = [mapping, note, marks.hasMisdrawnFrame && MISDRAWN].filter(Boolean);
  return {
    text: [`screenshot of ${what}, ${picture.width}×${picture.height}.`, ...notes].join(" "),
    title: clip(info.title, 200),
    images: [{ mimeType: `image/${picture.format}`, base64: picture.base64 }],
  };
}
