import * as z from "zod";
import { commandParams } from "../protocol/commands";
import { limits } from "../protocol/limits";
import { batchTool } from "./batch";
import { relay, survey, tool } from "./tool";

const browses = { toolset: "control", effect: "browse" } as const;
const acts = { toolset: "control", effect: "act" } as const;

export const controlTools = [
  relay("open", {
    ...browses,
    title: "Open a tab",
    description:
      "Open a URL in a new background tab of the user's browser; returns its snapshot. Other tools use this tab " +
      "unless given group or tabId. focus shows it to the user. target picks a browser.",
  }),
  relay("navigate", {
    ...browses,
    title: "Go to a URL",
    description: "Load a URL in the current tab; returns its snapshot.",
  }),
  relay("back", { ...browses, title: "Go back", description: "Go back." }),
  relay("forward", { ...browses, title: "Go forward", description: "Go forward." }),
  relay("reload", { ...acts, title: "Reload", description: "Reload the page." }),
  relay("click", {
    ...acts,
    title: "Click",
    description:
      "Click a ref, CSS selector, or x,y in the latest screenshot. Every action waits for its effects and returns " +
      "what changed (+ new, - gone, ~ changed, ! problem), so no snapshot is needed after. waitFor awaits a text too.",
  }),
  relay("double_click", { ...acts, title: "Double-click", description: "Double-click." }),
  relay("hover", { ...browses, title: "Hover", description: "Move the mouse over a target." }),
  relay("drag", {
    ...acts,
    title: "Drag and drop",
    description: "Drag the from… target and drop it on ref, selector or x,y.",
  }),
  relay("type", {
    ...acts,
    title: "Type",
    description: "Replace a field's text (default: the focused one), or append. submit presses Enter.",
  }),
  relay("fill", {
    ...acts,
    title: "Fill a form",
    description: "Set many fields: text, selects, checkboxes and radios (true/false). submit presses Enter.",
  }),
  relay("select", {
    ...acts,
    title: "Choose an option",
    description: "Choose in a select, combobox or listbox by label or value.",
  }),
  relay("scroll", {
    ...browses,
    title: "Scroll",
    description: "Scroll the page or a target's box by pixels or to an edge. A target alone is brought into view.",
  }),
  relay("press_key", {
    ...acts,
    title: "Press a key",
    description: "Press a key or chord: Enter, Shift+Tab, Mod+a (Mod is Control or Meta).",
  }),
  tool("upload", {
    ...acts,
    title: "Upload files",
    description: "Give workspace files to a file input, or the button that opens its chooser.",
    input: commandParams.upload
      .omit({ files: true })
      .extend({ paths: z.array(z.string().trim().min(1)).min(1).max(limits.fields) }),
    plan: async ({ paths, ...params }, { files, budget }) => ({
      command: { method: "upload", params: { ...params, files: await files.readAll(paths, budget) } },
    }),
  }),
  tool("wait", {
    toolset: "control",
    effect: "read",
    title: "Wait",
    description: "Wait for a text or element to reach a state, or a URL part; ms limits it. ms alone sleeps.",
    input: commandParams.wait,
    plan: (params) => ({ command: { method: "wait", params }, extraMs: params.ms ?? 0 }),
  }),
  relay("activate", {
    ...browses,
    title: "Switch tab",
    description: "Make a tab current and show it to the user (unless focus is false).",
  }),
  relay("close", { ...acts, title: "Close a tab", description: "Close a tab, or all of the group." }),
  survey("release", {
    ...browses,
    title: "Release tabs",
    description: "Hand your groups back to the user; their tabs stay open.",
  }),
  relay("handle_dialog", { ...acts, title: "Answer a dialog", description: "Answer an alert, confirm or prompt." }),
  relay("set_viewport", {
    ...browses,
    title: "Set the viewport",
    description: "Emulate a viewport. With no size, restore it.",
  }),
  batchTool,
];
