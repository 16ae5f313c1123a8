import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

/** An MCP client often starts its servers with a `PATH` that lacks `/usr/sbin`, where macOS has the program. */
const PLACES = ["/usr/sbin/lsof", "/usr/bin/lsof", "/usr/local/sbin/lsof"];
const TIMEOUT_MS = 5000;

/** Returns the output of `lsof`, or undefined if it is missing or did not finish. It exits with 1 when it finds nothing. */
export function runLsof(args: readonly string[]): string | undefined {
  const program = PLACES.find((place) => existsSync(place));
  if (!program) return undefined;
  const { error, signal, stdout } = spawnSync(program, ["-w", "-n", "-P", ...args], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "ignore"],
    timeout: TIMEOUT_MS,
  });
  return error || signal ? undefined : stdout;
}
