/** The entry of each thread and process that works in the background. The build gives it the name of its bundle. */
import { runBundle } from "./compiled.ts";
import { currentHost } from "./host.ts";

/** They are stopped without notice, so their code is kept once they are under way. */
const UNDER_WAY_MS = 1500;

const name = process.env.AH_BUILD_BUNDLE ?? "";
const { keep } = runBundle(`./${name}.bundle.js`, currentHost(), [name]);
setTimeout(() => keep(name), UNDER_WAY_MS).unref();
