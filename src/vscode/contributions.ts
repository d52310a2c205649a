import { DEFAULT_PORT, DEFAULT_TIMEOUT_MS } from "../protocol/limits";
import { DEBUG_WARNING, DEFAULT_TOOLSETS, TOOLSETS } from "../store/policy";
import { catalogue, inputSchemaOf } from "../tools/catalogue";

const commands = {
  "tabwire.copyPairingToken": "Copy Pairing Token",
  "tabwire.launchBrowser": "Launch Browser",
  "tabwire.copyMcpConfiguration": "Copy MCP Configuration",
  "tabwire.stop": "Stop All Agents",
  "tabwire.resume": "Resume Agents",
  "tabwire.pairedBrowsers": "List or Unpair Browsers",
  "tabwire.rotateKeys": "Rotate Keys",
};
export type CommandId = keyof typeof commands;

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
    description: "The broker's loopback port. TABWIRE_PORT overrides it. Pair your browser again after a change.",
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
    commands: Object.entries(commands).map(([command, title]) => ({ command, title, category: "Tabwire" })),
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
