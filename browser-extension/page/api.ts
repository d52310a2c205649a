import type { PageApi } from "../shared/page-api";
import { aim, liftPoint } from "./act/aim";
import { awaitChange, holds } from "./act/conditions";
import { hideCursor, showCursor } from "./act/cursor";
import { fieldState, focus, leaveField, nextBox, prepareTyping, setValue } from "./act/fields";
import { dropFiles, fileInput, giveFiles } from "./act/files";
import { moveFocus } from "./act/focus";
import { guard, receipt } from "./act/guard";
import { awaitLoad, begin, end, report } from "./act/lifecycle";
import { awaitParsed } from "./act/parsing";
import { findOption, findRadio, selectNative } from "./act/options";
import { handlePrompts } from "./act/prompts";
import { scroll, scrollPosition } from "./act/scrolling";
import { settle } from "./act/settle";
import { syntheticText } from "./act/synthetic-editing";
import { syntheticKeys } from "./act/synthetic-keys";
import { syntheticPointer } from "./act/synthetic-pointer";
import { tab, takeCrossing } from "./act/synthetic-tabbing";
import { ask } from "./bridge";
import { greetParent, handleOfGreeter } from "./frames";
import { boxesOutOfFrame, controlBoxes, frameAt, frameBoxes, info, reveal, secretBoxes } from "./geometry";
import { matchesOf } from "./locate";
import { takeLogs } from "./logs";
import { identify, outlineAt, sight } from "./picking";
import { audit } from "./read/audit";
import { inspect, query } from "./read/inspect";
import { openView, outlineAfter, readView } from "./read/views";
import { hasRef } from "./refs";
import { addScript, awaitScript, fetchSource } from "./scripts";
import { frameSelector, trace } from "./selectors";
import { nextFrame } from "./time";

export const api: PageApi = {
  info,
  hasRef,
  countMatches: (selector) => matchesOf(selector).length,
  query,
  inspect,
  openView,
  readView,
  outlineAfter,
  holds,
  awaitChange,
  greetParent,
  handleOfGreeter,
  frameAt,
  boxesOutOfFrame,
  liftPoint,
  async frames(count) {
    for (let left = count; left > 0; left--) await nextFrame(17);
  },
  reveal,
  controlBoxes,
  secretBoxes,
  frameBoxes,
  showCursor,
  hideCursor,
  aim,
  guard,
  receipt,
  focus,
  prepareTyping,
  nextBox,
  fieldState,
  leaveField,
  dropFocus: () => moveFocus(undefined),
  setValue,
  selectNative,
  findOption,
  findRadio,
  fileInput,
  chooser: () => ask("chooser") ?? null,
  dropFiles,
  giveFiles,
  scroll,
  scrollPosition,
  begin,
  settle,
  report,
  follow: () => void ask("begin"),
  handlePrompts,
  awaitParsed,
  awaitLoad,
  endLoad: end,
  outlineAt,
  sight,
  identify,
  trace,
  frameSelector,
  takeLogs,
  isLate: () => ask("isLate") !== false,
  transferSizes: () =>
    performance
      .getEntries()
      .flatMap((entry) => (entry instanceof PerformanceResourceTiming ? [[entry.name, entry.transferSize]] : [])),
  fetchSource,
  awaitScript,
  addScript,
  audit,
  syntheticPointer,
  syntheticKeys,
  takeCrossing,
  tabOn: tab,
  syntheticText,
};
