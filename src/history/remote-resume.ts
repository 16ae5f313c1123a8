/** Commands that leave the resuming to another run of `ah`, here or on another machine. */
import { fileURLToPath } from "node:url";
import type { Host } from "../config/host.ts";
import { getRealPath } from "../config/real-path.ts";
import type { Remote } from "../config/settings.ts";
import { findProgram } from "../system/find-program.ts";
import type { Launch } from "../system/launch.ts";
import { createRemoteLaunch } from "../system/ssh.ts";

export type ResumeOptions = Readonly<{
  fork?: boolean;
  force?: boolean;
  prompt?: string;
  in?: string;
  at?: string;
  budget?: number;
  redact?: boolean;
  /** A folder on the machine that runs the command. */
  cwd?: string;
  extraArgs?: readonly string[];
}>;

/** The arguments of `ah` that resume the session with this name. */
function listResumeArguments(name: string, options: ResumeOptions): string[] {
  const { fork, force, redact, extraArgs } = options;
  return [
    "resume",
    name.startsWith("-") ? `./${name}` : name,
    ...(fork ? ["--fork"] : []),
    ...(force ? ["--force"] : []),
    ...(redact === undefined ? [] : [redact ? "--redact" : "--no-redact"]),
    ...(["in", "at", "budget", "prompt", "cwd"] as const).flatMap((option) =>
      options[option] === undefined ? [] : `--${option}=${options[option]}`,
    ),
    ...(extraArgs?.length ? ["--", ...extraArgs] : []),
  ];
}

/** Builds the command that makes this `ah` resume a session. */
export function buildOwnResume(name: string, options: ResumeOptions, host: Host): Launch {
  const script = fileURLToPath(new URL("./ah.js", import.meta.url));
  const onPath = findProgram("ah", host);
  const args = listResumeArguments(name, options);
  return onPath && getRealPath(onPath) === getRealPath(script)
    ? { program: "ah", args, cwd: null, env: {} }
    : { program: process.execPath, args: [script, ...args], cwd: null, env: {} };
}

/**
 * Builds the command that makes the remote `ah` resume a session. The path is the only part of it that comes from the
 * remote machine.
 */
export function buildRemoteResume(remote: Remote, path: string, options: ResumeOptions = {}): Launch {
  return createRemoteLaunch(remote, listResumeArguments(path, options));
}
