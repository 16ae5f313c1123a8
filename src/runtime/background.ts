/** The entry of each thread and process that works in the background. The build gives it the name of its bundle. */

import { currentHost } from "../config/host.ts";
import { runBundle } from "./code-cache.ts";
import { leaveSudo } from "./sudo.ts";

/** Workers are killed without notice, so their compiled code is cached soon after they start. */
const UNDER_WAY_MS = 1500;

// The library starts its process from a program that may still be root.
leaveSudo();

const script = process.env.AH_BUILD_BUNDLE ?? "";
// Only the code that a run used is cached, so each mode of a worker has its own cache.
const name = [script, ...process.argv.slice(2, 3)].join("-");
const bundle = runBundle<{ onCodeKept?(): void } | undefined>(`./${script}.bundle.js`, currentHost(), [name]);
const keep = () => {
  bundle.keep(name);
  bundle.exports?.onCodeKept?.();
};
setTimeout(keep, bundle.precompiled ? 0 : UNDER_WAY_MS).unref();
