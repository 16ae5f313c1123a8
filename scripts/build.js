// Bundles everything but SQLite's native module into dist/.
import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "./bundle-options.js";
import { licenses } from "./licenses.js";

const project = fileURLToPath(new URL("..", import.meta.url));
const dist = join(project, "dist");

/** A digest of all the code that decides what the index holds, so that no change to it can meet an old index. */
function indexVersion() {
  const hash = createHash("sha256");
  for (const folder of ["model", "agents", "store", "sync"].map((name) => join(project, "src", name))) {
    const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".ts"));
    for (const name of files.sort()) hash.update(readFileSync(join(folder, name)));
  }
  return hash.digest("hex").slice(0, 10);
}

const { version } = JSON.parse(readFileSync(join(project, "package.json"), "utf8"));

rmSync(dist, { recursive: true, force: true });
await build({
  ...BUNDLE_OPTIONS,
  entryPoints: {
    ah: "src/cli/main.ts",
    "index-worker": "src/sync/index-worker.ts",
    watcher: "src/sync/watcher.ts",
    "search-worker": "src/browser/search-worker.ts",
  },
  outdir: dist,
  define: {
    ...BUNDLE_OPTIONS.define,
    "process.env.AH_BUILD_VERSION": JSON.stringify(version),
    "process.env.AH_BUILD_INDEX_VERSION": JSON.stringify(indexVersion()),
  },
  plugins: [...BUNDLE_OPTIONS.plugins, licenses],
});
chmodSync(join(dist, "ah.js"), 0o755);
