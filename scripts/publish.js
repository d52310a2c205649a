// Sends what `npm run package` has made to each store whose credentials are set: `node scripts/publish.js [--dry-run]`.
const { spawnSync } = require("node:child_process");
const { existsSync } = require("node:fs");

/** Each tool reads its credentials from the environment, so none is ever on a command line. */
const STORES = {
  "VS Code Marketplace": {
    needs: "VSCE_PAT",
    command: "npx vsce publish --skip-duplicate --packagePath dist/tabwire.vsix",
  },
  "Open VSX": { needs: "OVSX_PAT", command: "npx --yes ovsx@1 publish --skip-duplicate dist/tabwire.vsix" },
  npm: { needs: "NODE_AUTH_TOKEN", command: "npm publish ./dist/tabwire.tgz" },
  "Chrome Web Store": {
    needs: "EXTENSION_ID CLIENT_ID CLIENT_SECRET REFRESH_TOKEN PUBLISHER_ID",
    command: "npx --yes chrome-webstore-upload-cli@4 --source dist/tabwire-chromium.zip",
  },
  "Firefox Add-ons": {
    needs: "WEB_EXT_API_KEY WEB_EXT_API_SECRET",
    command:
      "npx web-ext sign --channel listed --approval-timeout 0 --source-dir dist/browser/firefox --upload-source-code dist/tabwire-sources.zip",
  },
};

function publish({ needs, command }) {
  const absent = command.match(/dist\/\S+/g).filter((path) => !existsSync(path));
  if (absent.length > 0) return `failed: ${absent.join(", ")} is missing; run npm run package`;
  const unset = needs.split(" ").filter((name) => !process.env[name]);
  if (unset.length > 0) return `skipped: ${unset.join(", ")} not set`;
  if (process.argv.includes("--dry-run")) return `would run: ${command}`;
  return spawnSync(command, { shell: true, stdio: "inherit" }).status === 0 ? "published" : "failed";
}

// One store's failure does not keep the release from the others.
for (const [title, store] of Object.entries(STORES)) {
  const outcome = publish(store);
  console.log(`${title}: ${outcome}`);
  if (outcome.startsWith("failed")) process.exitCode = 1;
}
