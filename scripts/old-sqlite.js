// better-sqlite3 13 crashes a Node without Node-API 10, and 12 has an install script, which a current Node can do without.
// So 12 is no dependency. A build on an old Node installs it, and puts it into dist/.
import { spawnSync } from "node:child_process";
import { copyFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

export const needsOldSqlite = Number(process.versions.napi) < 10;

function install(folder) {
  const isUsable = () =>
    spawnSync(process.execPath, ["-e", "require('better-sqlite3')()"], { cwd: folder }).status === 0;
  if (isUsable()) return;
  console.error(
    `Node ${process.versions.node} needs better-sqlite3 12. Installing it; compiling can take two minutes.`,
  );
  // The npm that runs this script hands its own options down. Standard output is left to `npm pack`.
  const command = "npm ci --prefix . --global=false --ignore-scripts=false --dry-run=false --no-audit --no-fund";
  spawnSync(command, { cwd: folder, shell: true, stdio: ["ignore", 2, 2] });
  if (!isUsable())
    throw new Error(
      "better-sqlite3 12 could not be installed. Install Python, make and a C++ compiler, or use Node 22.14 or later.",
    );
}

/** The names are those that src/runtime/sqlite-driver.ts looks for. */
export async function addOldSqlite(project, dist) {
  const folder = join(project, "scripts/sqlite-12");
  const library = join(folder, "node_modules/better-sqlite3");
  install(folder);
  // The tests run the source, which finds it here.
  const link = join(project, "node_modules/better-sqlite3-12");
  rmSync(link, { force: true, recursive: true });
  symlinkSync(library, link, "junction");
  const target = `${process.platform}-${process.arch}-${process.versions.modules}`;
  copyFileSync(join(library, "build/Release/better_sqlite3.node"), join(dist, `sqlite-12-${target}.node`));
  await build({
    absWorkingDir: project,
    entryPoints: [join(library, "lib/index.js")],
    outfile: join(dist, "sqlite-12.js"),
    bundle: true,
    minify: true,
    platform: "node",
    external: ["bindings"],
  });
}
