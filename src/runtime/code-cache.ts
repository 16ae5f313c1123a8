/**
 * Runs a bundle from the code that V8 compiled for it the last time. Parsing takes most of a short command's time
 * otherwise, and Node 20 has no such cache of its own.
 */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { getCacheFolder, type Host } from "../config/host.ts";
import { attempt } from "../model/attempt.ts";
import { writeAtomically } from "./atomic-write.ts";
import { readPrivateFile, secureFolder } from "./private-files.ts";

/** V8 checks neither that the code is whole nor that it was made from this source. */
const CHECKSUM_BYTES = 4;

export type Bundle<Exports> = Readonly<{
  exports: Exports;
  /** It began from code that was kept. */
  precompiled: boolean;
  /** Stores what has been compiled so far under a name, unless the run began from that. `prepare` is called before writing. */
  keep(name: string, prepare?: () => void): void;
}>;

/** What scripts/libraries.js sets apart: a loader for each path that the program imports. */
type Library = Readonly<Record<string, () => unknown>>;

/** What scripts/libraries.js puts before the name of a module that is loaded only when it is used. */
const LATE = "late:";

function createLazyModule(load: () => unknown) {
  let loaded: unknown;
  const get = (_: object, name: string | symbol) => {
    loaded ??= load();
    return Reflect.get(Object(loaded), name);
  };
  return new Proxy({}, { get });
}

/** `names` are those that the code may have been kept under, best first. Only what a run used is compiled, so each kind of run has its own. */
export function runBundle<Exports>(file: string, host: Host, names: readonly string[]): Bundle<Exports> {
  const path = fileURLToPath(new URL(file, import.meta.url));
  const source = readFileSync(path);
  const computeChecksum = (code: Uint8Array) => crc32(code, crc32(source));
  const getCachePath = (name: string) => join(getCacheFolder(host), `compiled-${name}`);
  // Without the cache, the bundle is only slower to start, so errors are ignored.
  let found: { name: string; code: Buffer } | undefined;
  for (const name of names) {
    found ??= attempt(() => {
      // The checksum only notices damage: anyone who can write the file can compute it.
      secureFolder(getCacheFolder(host));
      const kept = readPrivateFile(getCachePath(name));
      const code = kept.subarray(CHECKSUM_BYTES);
      return kept.readUInt32LE() === computeChecksum(code) ? { name, code } : undefined;
    });
  }

  const script = new Script(`(function(module,require,__filename){${source.toString("latin1")}\n})`, {
    filename: path,
    cachedData: found?.code,
  });
  const module = Object.create(null);
  const libraries = new Map<string, Bundle<Library>>();
  const plainRequire = createRequire(path);
  const load = (wanted: string): unknown => {
    if (wanted.startsWith(LATE)) return createLazyModule(() => load(wanted.slice(LATE.length)));
    const [, name, part = ""] = /^library:(\w+):(.+)/.exec(wanted) ?? [];
    if (!name) return plainRequire(wanted);
    const library = libraries.get(name) ?? runBundle<Library>(`./${name}.library.js`, host, [`library-${name}`]);
    libraries.set(name, library);
    return library.exports[part]?.();
  };
  script.runInThisContext()(module, load, path);
  const keep = (name: string, prepare?: () => void) => {
    for (const [each, library] of libraries) library.keep(`library-${each}`, prepare);
    if (name === found?.name && !script.cachedDataRejected) return;
    prepare?.();
    const kept = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), script.createCachedData()]);
    kept.writeUInt32LE(computeChecksum(kept.subarray(CHECKSUM_BYTES)));
    attempt(() => {
      secureFolder(getCacheFolder(host));
      writeAtomically(getCachePath(name), kept, { durable: false });
    });
  };
  return { exports: module.exports, precompiled: found !== undefined && !script.cachedDataRejected, keep };
}
