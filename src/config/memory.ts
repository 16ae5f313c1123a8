import { createRequire } from "node:module";
import type * as V8 from "node:v8";
import { runInNewContext } from "node:vm";

/** Copies of a text this long are worth a collection, which takes some milliseconds. */
export const HUGE_BYTES = 16 * 1024 * 1024;

let collector: (() => void) | undefined;

/** Frees what is no longer used. Left to itself, V8 lets several dead copies of a huge text pile up. From the first call on, it collects sooner too. */
export function collectGarbage(): void {
  if (!collector) {
    // Loading it would slow every start.
    const { setFlagsFromString }: typeof V8 = createRequire(import.meta.url)("node:v8");
    setFlagsFromString("--expose-gc");
    collector = runInNewContext("globalThis.gc");
    // By default the heap may grow to four times what was alive at the last collection.
    setFlagsFromString("--heap-growing-percent=30");
  }
  // The text that a regular expression last matched stays alive until another matches.
  /^/.test("");
  collector?.();
}
