/** How an agent starts this `ah`, whatever its own `PATH`, folder and environment are. */

import { isAbsolute } from "node:path";
import { AGENTS } from "../../agents/registry.ts";
import { expandPath, type Host } from "../../config/host.ts";
import { getRealPath } from "../../config/real-path.ts";
import { findProgram } from "../../system/find-program.ts";
import { formatShellCommand, quotePosix } from "../../system/launch.ts";
import type { SelfCommands } from "./desired-config.ts";

const XDG = ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"];
/** The other variables hold lists, or names that are not relative to the current folder. */
const NAMES_A_PLACE = /_(HOME|DIR|ROOT|DATA)$|^AH_.*_DB$/;

function collectVariables(host: Host): Record<string, string> {
  const names = new Set([...AGENTS.flatMap(({ variables }) => variables), ...XDG]);
  return Object.fromEntries(
    [...names].sort().flatMap((name) => {
      const value = host.env[name];
      if (!value || (XDG.includes(name) && !isAbsolute(value))) return [];
      return [[name, NAMES_A_PLACE.test(name) ? expandPath(value, host) : value]];
    }),
  );
}

/** Homebrew removes a version's folder at each upgrade, but its link on `PATH` stays valid. */
function findNodeProgram(host: Host): string {
  const linked = process.execPath.includes("/Cellar/") && findProgram("node", host);
  return linked && getRealPath(linked) === process.execPath ? linked : process.execPath;
}

export function getSelfCommands(host: Host, entry = process.argv[1] ?? ""): SelfCommands {
  const [command, script, env] = [findNodeProgram(host), getRealPath(entry), collectVariables(host)];
  const server = { name: "ah", command, args: [script, "mcp"], env };
  if (host.platform === "win32") {
    // No command line works in both Git Bash and PowerShell, so the shell is bypassed if the agent allows it.
    const args = [script, "hook"];
    const hook = formatShellCommand({ program: command, args, cwd: null, env: {} }, host.platform);
    return { server, hook, directHook: { command, args } };
  }
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${quotePosix(value)}`);
  return { server, hook: [...assignments, quotePosix(command), quotePosix(script), "hook"].join(" ") };
}
