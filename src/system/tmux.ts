import type { Host } from "../config/host.ts";
import { sanitizeLine, shorten } from "../model/safe-text.ts";
import { UserError } from "../model/user-error.ts";
import { findProgram } from "./find-program.ts";
import type { Launch } from "./launch.ts";
import { runQuietly } from "./run.ts";

export function isInsideTmux(host: Host): boolean {
  return Boolean(host.env.TMUX);
}

/** tmux ends a command at any argument that ends with a semicolon. */
async function runTmux(args: readonly string[], host: Host): Promise<void> {
  const escaped = args.map((word) => word.replace(/;$/, "\\;"));
  await runQuietly({ program: "tmux", args: escaped, cwd: null, env: {} }, host);
}

/** The folder is a parameter of a fixed script, since tmux would expand formats in `-c` and ignore a failure. */
const IN_FOLDER = 'cd -- "$1" && shift && exec /usr/bin/env "$@"';

/**
 * A new window inherits the tmux server's environment, so `launch.env` must include every variable that matters. tmux
 * runs a command of several words directly, without a shell. Without `focus`, the user stays in the current window.
 */
export async function openInTmuxWindow(launch: Launch, name: string, host: Host, { focus = true } = {}): Promise<void> {
  const file = findProgram(launch.program, host);
  if (file === undefined) throw new UserError(`${sanitizeLine(launch.program)} is not installed, or not on PATH.`);
  const variables = Object.entries({ PATH: host.env.PATH ?? null, ...launch.env });
  const command = [
    ...["/bin/sh", "-c", IN_FOLDER, "sh", launch.cwd ?? host.cwd],
    ...variables.flatMap(([variable, value]) => (value === null ? ["-u", variable] : [])),
    ...variables.flatMap(([variable, value]) => (value === null ? [] : `${variable}=${value}`)),
    file,
    ...launch.args,
  ];
  // Versions differ in how often they expand a window's name, so no escape for `#` is safe in all of them.
  const title = shorten(sanitizeLine(name).replaceAll("#", "\u266f"), 30);
  await runTmux(["new-window", ...(focus ? [] : ["-d"]), "-n", title, "--", ...command], host);
}

/** A pane's id is unique in its server, and stays right when its session is renamed or its window moved. */
export async function goToTmuxPane(id: string, host: Host): Promise<void> {
  await runTmux(["switch-client", "-t", id], host);
}

export async function closeTmuxPopup(host: Host): Promise<void> {
  await runTmux(["display-popup", "-C"], host);
}
