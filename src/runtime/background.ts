/** The entry of each thread and process that works in the background. The build gives it the name of its bundle. */

import { getCurrentHost } from "../config/host.ts";
import { runBundle } from "./code-cache.ts";
import { leaveSudo } from "./sudo.ts";

/** Workers are killed without notice, so their compiled code is cached soon after they start. */
const SAVE_CACHE_AFTER_MS = 1500;

// The library starts its process from a program that may still be root.
leaveSudo();

const script = process.env.AH_BUILD_BUNDLE ?? "";
// Only the code that a run used is cached, so each mode of a worker has its own cache.
const name = [script, ...process.argv.slice(2, 3)].join("-");
const bundle = runBundle<{ onCodeCached?(): void } | undefined>(`./${script}.bundle.js`, getCurrentHost(), [name]);
const saveCache = () => {
  bundle.keep(name);
  bundle.exports?.onCodeCached?.();
};
setTimeout(saveCache, bundle.precompiled ? 0 : SAVE_CACHE_AFTER_MS).unref();
