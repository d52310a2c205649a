import { setFiles } from "../../shared/files";
import { ANSWER, ASK, type MainWorld } from "../../shared/main-world";
import { claim, jobs, setLive } from "./causes";
import { followClipboard } from "./clipboard";
import { recordConsole, takeLogs } from "./console";
import { pretendLocation } from "./geolocation";
import { mark, noteListeners } from "./listeners";
import { noteObservers, reactsLate } from "./observers";
import { originsOfSubject } from "./origins";
import { announceReveals } from "./passwords";
import { isLate, keepListening, listen, patch } from "./patch";
import { problems } from "./problems";
import { acceptDialog, catchDialogsOfFrames, hasLostPopup, interceptPrompts, releasePrint } from "./prompts";
import { followRequests } from "./requests";
import { expectScript, runScripts } from "./scripts";
import { namesNewTab } from "./targets";
import { followTimers, isAnimating } from "./timers";
import { interceptUploads, uploads } from "./uploads";

let attachedRoots = 0;

const api: MainWorld = {
  begin() {
    api.end();
    setLive(true);
  },
  claim,
  acceptDialog,
  releasePrint,
  namesNewTab,
  runLink: (url) => location.assign(url),
  catchDialogsOfFrames,
  pending(hurry) {
    if (hurry) for (const [key, job] of Array.from(jobs)) if (jobs.has(key)) job.hurry?.();
    return [...jobs.values()].slice(0, 200);
  },
  end() {
    const aftermath = {
      problems: problems.splice(0),
      openedChooser: Boolean(uploads.chooser),
      lostPopup: hasLostPopup(),
    };
    setLive(false);
    uploads.chooser = undefined;
    return aftermath;
  },
  mark,
  attachedRoots: () => attachedRoots,
  isAnimating,
  reactsLate,
  takeLogs,
  originsOfSubject,
  expectScript,
  pretendLocation,
  isLate: () => isLate,
  giveFiles(files) {
    const input = uploads.chooser;
    uploads.chooser = undefined;
    if (input) setFiles(input, files);
  },
  chooser: () => (uploads.chooser ? { multiple: uploads.chooser.multiple } : null),
};

// A second copy would follow everything twice. The first answers a bare question by cancelling it.
if (dispatchEvent(new Event(ASK, { cancelable: true }))) {
  const { parse, stringify } = JSON;
  listen(window, ASK, (event) => {
    event.preventDefault();
    if (!(event instanceof CustomEvent)) return;
    const [method, ...args]: [keyof MainWorld, ...unknown[]] = parse(event.detail);
    dispatchEvent(new CustomEvent(ANSWER, { detail: stringify(Reflect.apply(api[method], api, args) ?? null) }));
  });
  patch(Element.prototype, "attachShadow", (proceed, args) => {
    attachedRoots++;
    return proceed(...args);
  });
  keepListening();
  followTimers();
  followRequests();
  recordConsole();
  runScripts();
  noteListeners();
  noteObservers();
  announceReveals();
  interceptPrompts();
  interceptUploads();
  followClipboard();
}
