import { runInNewContext } from "node:vm";

/** Copies of a text this long are worth a collection, which takes some milliseconds. */
export const HUGE_BYTES = 16 * 1024 * 1024;

let collector: (() => void) | undefined;

/** V8's module is loaded only now, since that would slow every start. */
const setFlag = (flag: string) => process.getBuiltinModule("node:v8").setFlagsFromString(flag);

/** By default a heap may grow to four times what was alive at the last collection. A flag holds for every thread. */
export const collectSooner = () => setFlag("--heap-growing-percent=30");

/** V8 accepts compiled code only under the flags that it was made with, so this comes before the code cache is saved. */
export function resetHeapFlags(): void {
  setFlag("--heap-growing-percent=0");
  setFlag("--semi-space-growth-factor=2");
}

/** For a process that stays open, once its code is loaded. Drawing would otherwise swell the young generation to 32 MB. */
export function keepHeapsSmall(): void {
  collectSooner();
  setFlag("--semi-space-growth-factor=1");
}

/** Frees what is no longer used. Left to itself, V8 lets several dead copies of a huge text pile up. From the first call on, it collects sooner too. */
export function collectGarbage(): void {
  if (!collector) {
    setFlag("--expose-gc");
    collector = runInNewContext("globalThis.gc");
    setFlag("--no-expose-gc");
    collectSooner();
  }
  // The text that a regular expression last matched stays alive until another matches.
  /^/.test("");
  collector?.();
}
