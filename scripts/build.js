// Bundles everything but SQLite's native module into dist/.
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "./bundle-options.js";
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
await build({ ...BUNDLE_OPTIONS, entryPoints, outdir: dist, plugins: [...BUNDLE_OPTIONS.plugins, licenses] });
if (existsSync(join(dist, "ah.js"))) chmodSync(join(dist, "ah.js"), 0o755);
