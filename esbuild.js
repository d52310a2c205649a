const { cp, mkdir, readFile, rm, writeFile } = require("node:fs/promises");
const esbuild = require("esbuild");
const { noticesFor } = require("./scripts/notices");
const { version } = require("./package.json");

const BROWSERS = { chromium: "chrome128", firefox: "firefox147" };
const PAGES = ["popup", "dashboard", "panel"];
const shared = {
  bundle: true,
  minifySyntax: true,
  minifyWhitespace: true,
  metafile: true,
  logLevel: "warning",
  legalComments: "none",
};

/** axe-core can build functions from text, which an extension's CSP forbids anyway and add-on review flags. */
const withoutEval = {
  name: "without-eval",
  setup(bundler) {
    bundler.onLoad({ filter: /axe-core[/\\]axe\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/\b(?:new )?Function\(/g, "evalIsForbidden("),
    }));
  },
};

/** Half of the code, which most runs never reach. In files of its own, it is not parsed at start-up. */
const DEFERRED = {
  acorn: ["acorn"],
  htmlparser2: ["htmlparser2"],
  mcp: [
    "@hono/node-server",
    ...["server/index", "server/stdio", "server/webStandardStreamableHttp", "types"].map(
      (path) => `@modelcontextprotocol/sdk/${path}.js`,
    ),
  ],
};

const withoutDeferred = {
  name: "without-deferred",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path }) => {
      const name = Object.keys(DEFERRED).find((key) => DEFERRED[key].includes(path));
      return name && { path: `./lib/${name}.js`, external: true };
    });
  },
};

function buildNode(options) {
  return esbuild.build({
    ...shared,
    platform: "node",
    // VS Code runs the extension, and the CLI that it sets up, on its own Node.
    target: "node22",
    mainFields: ["module", "main"],
    // `ws` tries these native add-ons and does without them.
    external: ["vscode", "bufferutil", "utf-8-validate"],
    ...options,
  });
}

async function buildBrowser(name, target) {
  const outdir = `dist/browser/${name}`;
  await mkdir(outdir, { recursive: true });
  const manifest = JSON.parse(await readFile(`browser-extension/manifest.${name}.json`, "utf8"));
  const html = await readFile("browser-extension/ui/page.html", "utf8");
  const results = await Promise.all([
    writeFile(`${outdir}/manifest.json`, JSON.stringify({ ...manifest, version }, undefined, 2)),
    ...PAGES.map((page) => writeFile(`${outdir}/${page}.html`, html.replace("SCRIPT", `${page}.js`))),
    cp("browser-extension/ui/ui.css", `${outdir}/ui.css`),
    ...["icon.png", "icon-idle.png"].map((icon) => cp(`media/${icon}`, `${outdir}/${icon}`)),
    esbuild.build({
      ...shared,
      outdir,
      target,
      minifyIdentifiers: true,
      plugins: [withoutEval],
      loader: { ".css": "text" },
      // Takes away Preact's means of writing markup, which nothing here needs and add-on review flags.
      mangleProps: /^innerHTML$/,
      define:
        name === "firefox"
          ? {
              "chrome.debugger": "undefined",
              "chrome.dom": "undefined",
              "chrome.sidePanel": "undefined",
              "chrome.contentSettings": "undefined",
            }
          : {},
      entryPoints: {
        background: "browser-extension/background/index.ts",
        audit: "browser-extension/audit/index.ts",
        overlay: "browser-extension/overlay/index.tsx",
        page: "browser-extension/page/index.ts",
        "main-world": "browser-extension/page/main-world/index.ts",
        ...Object.fromEntries(PAGES.map((page) => [page, `browser-extension/ui/${page}.tsx`])),
      },
    }),
  ]);
  await writeFile(`${outdir}/NOTICES.txt`, noticesFor(results));
}

async function build() {
  await rm("dist", { recursive: true, force: true });
  const results = await Promise.all([
    buildNode({
      entryPoints: {
        extension: "src/vscode/start.ts",
        "extension.main": "src/vscode/extension.ts",
        keeper: "src/launcher/keeper.ts",
        "cli.main": "src/cli/main.ts",
      },
      outdir: "dist",
      plugins: [withoutDeferred],
    }),
    buildNode({
      entryPoints: ["src/cli/start.ts"],
      outfile: "dist/cli.js",
      banner: { js: "#!/usr/bin/env node" },
    }),
    ...Object.entries(DEFERRED).map(([name, modules]) =>
      buildNode({
        stdin: { contents: modules.map((path) => `export * from "${path}";`).join(""), resolveDir: __dirname },
        outfile: `dist/lib/${name}.js`,
      }),
    ),
    // QuickJS's loader is a module, and asks where it is.
    buildNode({
      entryPoints: ["src/sandbox/worker.ts"],
      outdir: "dist/sandbox",
      define: { "import.meta.url": "ownUrl" },
      banner: { js: 'const ownUrl = require("node:url").pathToFileURL(__filename).href;' },
    }),
    esbuild.build({ ...shared, entryPoints: ["src/sandbox/prelude.ts"], outdir: "dist/sandbox", target: "es2023" }),
    cp(require.resolve("@jitl/quickjs-wasmfile-release-sync/wasm"), "dist/sandbox/quickjs.wasm"),
    esbuild.build({
      ...shared,
      entryPoints: ["webview/main.tsx", "webview/main.css"],
      outdir: "dist/webview",
      minifyIdentifiers: true,
      loader: { ".ttf": "file" },
    }),
    cp("skills", "dist/skills", { recursive: true }),
    ...Object.entries(BROWSERS).map(([name, target]) => buildBrowser(name, target)),
  ]);
  await writeFile("dist/NOTICES.txt", noticesFor(results));
}

build().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
