import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll } from "vitest";
import { BUNDLE_OPTIONS } from "../../scripts/bundle-options.js";

/** Bundles a small program as `ah` itself is bundled, for one test file, and returns the script to run. */
export async function bundle(source) {
  const outdir = mkdtempSync(join(tmpdir(), "ah-bundle-"));
  afterAll(() => rmSync(outdir, { recursive: true, force: true }));
  await build({ ...BUNDLE_OPTIONS, entryPoints: { main: source }, outdir, outExtension: { ".js": ".cjs" } });
  return join(outdir, "main.cjs");
}
