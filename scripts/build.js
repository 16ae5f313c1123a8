// Bundles everything but SQLite's native module into dist/.
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { licenses } from "./licenses.js";

const project = fileURLToPath(new URL("..", import.meta.url));
const dist = join(project, "dist");

const entryPoints = Object.fromEntries(
  Object.entries({
    ah: "src/cli/main.ts",
    "index-worker": "src/sync/index-worker.ts",
    watcher: "src/sync/watcher.ts",
    "search-worker": "src/browser/search-worker.ts",
  }).filter(([, path]) => existsSync(join(project, path))),
);

rmSync(dist, { recursive: true, force: true });
await build({
  absWorkingDir: project,
  entryPoints,
  outdir: dist,
  bundle: true,
  // Each command loads only the chunks that it needs. They stay in one folder, so that workers are found beside them.
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  minify: true,
  external: ["better-sqlite3"],
  alias: { "react-devtools-core": "./scripts/empty.js" },
  define: { "process.env.NODE_ENV": '"production"', "process.env.DEV": '"false"' },
  banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
  logLevel: "warning",
  plugins: [licenses],
});
if (existsSync(join(dist, "ah.js"))) chmodSync(join(dist, "ah.js"), 0o755);
