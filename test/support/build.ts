import { execFileSync } from "node:child_process";

/** Tests of the whole program run what is in dist/, so it is built from the current source first. */
export function setup() {
  execFileSync(process.execPath, ["scripts/build.js"], { stdio: "inherit" });
}
