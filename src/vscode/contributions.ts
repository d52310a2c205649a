import { DEFAULT_PORT, DEFAULT_TIMEOUT_MS } from "../protocol/limits";
import { DEBUG_WARNING, DEFAULT_TOOLSETS, TOOLSETS } from "../store/policy";
import { catalogue } from "../tools/catalogue";
import { inputSchemaOf } from "../tools/schema";
import type { Milestone } from "./walkthrough";

const commands = {
  getStarted: "Get Started",
  launchBrowser: "Launch Browser",
  installBrowserExtension: "Install Browser Extension",
  copyPairingToken: "Copy Pairing Token",
  connectAgent: "Connect an Agent",
  copyMcpConfiguration: "Copy MCP Configuration",
  doctor: "Doctor",
  chooseToolsets: "Choose Toolsets",
  openUrl: "Open a URL",
  screenshot: "Take a Screenshot",
  addPageToChat: "Add the Page to Chat",
  pickElement: "Pick Element",
  annotate: "Annotate the Page",
  openGallery: "Open the Screenshot Gallery",
  releaseGroup: "Release a Group",
  closeGroup: "Close a Group",
  stop: "Stop All Agents",
  resume: "Resume Agents",
  pairedBrowsers: "List or Unpair Browsers",
  rotateKeys: "Rotate Keys",
};
export type CommandName = keyof typeof commands;

/** These are buttons on the sidebar's title. */
const icons: Partial<Record<string, string>> = {
  openUrl: "$(add)",
  screenshot: "$(device-camera)",
  pickElement: "$(inspect)",
  stop: "$(debug-stop)",
};
const sidebarMenu: CommandName[] = [
  "openUrl",
  "screenshot",
  "pickElement",
  "stop",
  "annotate",
  "launchBrowser",
  "installBrowserExtension",
  "connectAgent",
  "chooseToolsets",
  "doctor",
  "getStarted",
];

function link(name: CommandName): string {
  return `[${commands[name]}](command:tabwire.${name})`;
}

const firstTask = encodeURIComponent(
  JSON.stringify({ query: "@browser open localhost:3000 and describe it", isPartialQuery: true }),
);
const steps: Record<Milestone, [title: string, ...description: string[]]> = {
  browser: [
    "Get a browser",
    "Launch one that needs no set-up, or add Tabwire to the one you are signed in to.",
    link("launchBrowser"),
    link("installBrowserExtension"),
  ],
  paired: [
    "Pair it",
    "Both of those pair by themselves. An extension from a store needs a token in its popup.",
    link("copyPairingToken"),
  ],
  task: [
    "Run a first task",
    "Ask in chat, or open a page yourself.",
    `[Ask @browser](command:workbench.action.chat.open?${firstTask})`,
    link("openUrl"),
  ],
  agent: [
    "Connect other agents",
    "Claude Code, Cursor, Codex and any MCP client can share the browser.",
    link("connectAgent"),
  ],
};

const walkthrough = {
  id: "start",
  title: "Get started with Tabwire",
  description: "Give your coding agents hands in a real browser.",
  steps: Object.entries(steps).map(([id, [title, ...description]]) => ({
    id,
    title,
    description: description.join("\n"),
    media: { markdown: `media/walkthrough/${id}.md` },
    completionEvents: [`onContext:tabwire.done.${id}`],
  })),
};

const participant = {
  id: "tabwire.browser",
  name: "browser",
  fullName: "Tabwire",
  description: "Do something in your browser",
  isSticky: true,
  commands: [
    { name: "open", description: "Open a URL" },
    { name: "screenshot", description: "Take a screenshot; add full for the whole page" },
    { name: "tabs", description: "List the tabs" },
    { name: "status", description: "Show the broker and its browsers" },
  ],
};

/** Application and machine scopes keep a repository's own settings file from changing any of these. */
const properties = {
  "tabwire.enabled": {
    type: "boolean",
    default: true,
    scope: "application",
    description: "Host or join the broker, and offer the browser tools.",
  },
  "tabwire.port": {
    type: "integer",
    default: DEFAULT_PORT,
    minimum: 1,
    maximum: 65535,
    scope: "machine",
    description:
      "The broker's loopback port. TABWIRE_PORT overrides it. After a change, set it in the browser extension's dashboard too.",
  },
  "tabwire.browserPath": {
    type: "string",
    default: "",
    scope: "machine",
    description:
      "The executable for Launch Browser. Empty finds Chrome, Chromium, Edge or Brave. TABWIRE_BROWSER overrides it.",
  },
  "tabwire.toolsets": {
    type: "array",
    items: { type: "string", enum: TOOLSETS },
    uniqueItems: true,
    default: DEFAULT_TOOLSETS,
    scope: "application",
    description: `The groups of tools that agents may use. TABWIRE_TOOLSETS overrides it. ${DEBUG_WARNING}`,
  },
  "tabwire.timeoutMs": {
    type: "integer",
    default: DEFAULT_TIMEOUT_MS,
    minimum: 1000,
    scope: "application",
    description: "How long one tool call may take, in milliseconds.",
  },
};

/** The `contributes` section of package.json, written there by `npm run generate`. */
export function contributions(): object {
  return {
    commands: Object.entries(commands).map(([name, title]) => ({
      command: `tabwire.${name}`,
      title,
      category: "Tabwire",
      icon: icons[name],
    })),
    viewsContainers: { activitybar: [{ id: "tabwire", title: "Tabwire", icon: "media/activity-bar.svg" }] },
    views: { tabwire: [{ id: "tabwire.sidebar", type: "webview", name: "Tabwire", icon: "media/activity-bar.svg" }] },
    menus: {
      "view/title": sidebarMenu.map((name, index) => ({
        command: `tabwire.${name}`,
        when: "view == tabwire.sidebar",
        group: `${icons[name] ? "navigation" : "more"}@${index}`,
      })),
    },
    walkthroughs: [walkthrough],
    chatParticipants: [participant],
    chatSkills: [{ path: "./dist/skills/browser/SKILL.md" }],
    configuration: { title: "Tabwire", properties },
    languageModelTools: catalogue.map((tool) => ({
      name: tool.name,
      toolReferenceName: tool.name,
      displayName: tool.title,
      userDescription: `${tool.title} in your browser`,
      modelDescription: tool.description,
      canBeReferencedInPrompt: true,
      icon: "$(globe)",
      when: `tabwire.toolset.${tool.toolset}`,
      inputSchema: inputSchemaOf(tool),
    })),
  };
}
