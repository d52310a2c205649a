import type { Address, Method, Params } from "../../../src/protocol/commands";
import type { Reply } from "../../../src/protocol/frames";
import type { Call, Needs, TabReply } from "../call";
import type { Task } from "../task";
import { rawCommand } from "./debug/cdp";
import { evaluate } from "./debug/eval";
import { route, showRequest } from "./debug/network";
import { audit, emulate } from "./debug/page";
import { contentSettings, cookies } from "./debug/sites";
import { requestFeedback } from "./feedback";
import { fill, select } from "./forms";
import { handleDialog, navigate, open, reload, traverse } from "./navigation";
import { click, drag, hover, scroll } from "./pointer";
import { getAttribute, query, read } from "./read";
import { showConsole, showNetwork } from "./records";
import { screenshot } from "./screenshot";
import { activate, close, listTabs, release, setViewport } from "./tabs";
import { pressKey, type } from "./typing";
import { upload } from "./upload";
import { wait } from "./waiting";

function onTab<P extends Address>(work: (task: Task, params: P) => Promise<TabReply | string> | string, needs?: Needs) {
  return async (params: P, call: Call): Promise<Reply> =>
    call.onTab(call.tabAt(params), async (task) => work(task, params), needs);
}

export const handlers: { [M in Exclude<Method, "batch">]: (params: Params<M>, call: Call) => Promise<Reply> } = {
  snapshot: onTab((task, params) => read(task, "snapshot", params)),
  get_text: onTab((task, params) => read(task, "text", params)),
  get_html: onTab((task, params) => read(task, "html", params)),
  get_attribute: onTab(getAttribute),
  query: onTab(query),
  screenshot: onTab(screenshot),
  tabs: listTabs,
  console: onTab(showConsole),
  network: onTab(showNetwork),
  eval: onTab(evaluate),
  request: onTab(showRequest),
  route: onTab(route),
  emulate: onTab(emulate),
  audit: onTab(audit),
  cdp: onTab(rawCommand),
  cookies,
  request_feedback: requestFeedback,
  content_settings: contentSettings,
  open,
  navigate,
  back: (params, call) => traverse(params, call, -1),
  forward: (params, call) => traverse(params, call, 1),
  reload,
  click: onTab((task, params) => click(task, params)),
  double_click: onTab((task, params) => click(task, params, 2)),
  hover: onTab(hover),
  drag: onTab(drag),
  type: onTab(type),
  fill: onTab(fill),
  select: onTab(select),
  scroll: onTab(scroll),
  press_key: onTab(pressKey),
  upload: onTab(upload),
  wait: onTab(wait),
  activate,
  close,
  release,
  handle_dialog: onTab(handleDialog, { answersDialog: true, leavesPage: true }),
  set_viewport: onTab(setViewport),
};
