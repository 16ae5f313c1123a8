import { runInNewContext } from "node:vm";
import { isMainThread } from "node:worker_threads";

/** Copies of a text this long are worth a collection, which takes some milliseconds. */
export const HUGE_BYTES = 16 * 1024 * 1024;

let collector: (() => void) | undefined;

/** V8's module is loaded only now, since that would slow every start. */
const setFlag = (flag: string) => process.getBuiltinModule("node:v8").setFlagsFromString(flag);

/** It holds for every thread. V8 takes compiled code only under the flags that it was made with, so it is undone before that is kept at exit. */
function tune(flag: string, value: number, usual: number): void {
  setFlag(`--${flag}=${value}`);
  if (isMainThread) process.prependOnceListener("exit", () => setFlag(`--${flag}=${usual}`));
}

/** By default a heap may grow to four times what was alive at the last collection. */
const collectSooner = () => tune("heap-growing-percent", 30, 0);

/** For a process that stays open, once its code is loaded. Drawing would otherwise swell the young generation to 32 MB. */
export function keepHeapsSmall(): void {
  collectSooner();
  tune("semi-space-growth-factor", 1, 2);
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
