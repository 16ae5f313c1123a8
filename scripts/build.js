// Bundles everything but SQLite's native module into dist/.
import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { BUNDLE_OPTIONS } from "./bundle-options.js";
import { writeDeclarations } from "./declarations.js";
import { splitOutLibraries } from "./libraries.js";
import { collectLicenses } from "./licenses.js";
import { addOldSqlite, needsOldSqlite } from "./old-sqlite.js";

const project = fileURLToPath(new URL("..", import.meta.url));
const dist = join(project, "dist");

/** A checksum of the code that writes the index, so that no change to it can meet an old index. Comments do not count. */
async function checksumIndexer() {
  const entryPoints = ["src/sync/refresh.ts", "src/sync/index-worker.ts"];
  const { outputFiles } = await build({ ...BUNDLE_OPTIONS, entryPoints, outdir: dist, minify: true, write: false });
  const hash = createHash("sha256");
  for (const { contents } of outputFiles) hash.update(contents);
  return hash.digest("hex").slice(0, 10);
}

const { version } = JSON.parse(readFileSync(join(project, "package.json"), "utf8"));

const BACKGROUND = {
  "index-worker": "src/sync/index-worker.ts",
  "search-worker": "src/browser/search-worker.ts",
  "sync-worker": "src/workers/sync-worker.ts",
  "task-worker": "src/workers/task-worker.ts",
  "query-worker": "src/workers/query-worker.ts",
};

function bundle(entryPoints, constants, plugins = []) {
  const defined = Object.entries(constants).map(([name, value]) => [
    `process.env.AH_BUILD_${name}`,
    JSON.stringify(value),
  ]);
  const define = { ...BUNDLE_OPTIONS.define, ...Object.fromEntries(defined) };
  return build({
    ...BUNDLE_OPTIONS,
    entryPoints,
    outdir: dist,
    metafile: true,
    define,
    plugins: [...BUNDLE_OPTIONS.plugins, ...plugins],
  });
}

// Each bundle has a small entry beside it, which starts it from compiled code.
const bundles = Object.entries({
  cli: "src/cli/dispatch.ts",
  quick: "src/cli/quick.ts",
  hook: "src/hook/run.ts",
  ...BACKGROUND,
}).map(([name, file]) => ({
  in: file,
  out: `${name}.bundle`,
}));

rmSync(dist, { recursive: true, force: true });
const libraries = splitOutLibraries();
const programs = await Promise.all([
  bundle(bundles, { INDEX_VERSION: await checksumIndexer() }, [libraries.plugin]),
  bundle({ ah: "src/cli/main.ts" }, { VERSION: version }),
  bundle({ index: "src/library/index.ts" }, {}),
  ...Object.keys(BACKGROUND).map((name) => bundle({ [name]: "src/runtime/background.ts" }, { BUNDLE: name })),
]);
const apart = await Promise.all(
  libraries.sources().map(({ name, contents }) =>
    build({
      ...BUNDLE_OPTIONS,
      stdin: { contents, resolveDir: project },
      outfile: join(dist, `${name}.library.js`),
      metafile: true,
    }),
  ),
);
// Plain ASCII becomes a string several times faster. esbuild leaves regular expressions and tagged templates as they are.
for (const path of readdirSync(dist).map((name) => join(dist, name))) {
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(path, readFileSync(path, "utf8").replace(/[^\0-\x7f]/g, escaped));
}
if (needsOldSqlite) await addOldSqlite(project, dist);
writeFileSync(join(dist, "THIRD-PARTY-LICENSES.txt"), collectLicenses([...programs, ...apart], project));
// The script is allowed for the command that src/runtime/sqlite-driver.ts prints, which installs into this folder.
writeFileSync(join(dist, "package.json"), '{ "type": "commonjs", "allowScripts": { "better-sqlite3": true } }\n');
writeDeclarations(project, join(dist, "types"));
chmodSync(join(dist, "ah.js"), 0o755);
