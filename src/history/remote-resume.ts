import type { Remote } from "../config/settings.ts";
import type { Launch } from "../system/launch.ts";
import { inRemoteTerminal } from "../system/ssh.ts";

export type Resumption = Readonly<{
  fork?: boolean;
  force?: boolean;
  prompt?: string;
  /** A folder on the remote machine. */
  cwd?: string;
  extraArgs?: readonly string[];
}>;

/**
 * Builds the command that makes the remote `ah` resume a session. The path is the only part of it that comes from the
 * remote machine.
 */
export function resumeOn(
  remote: Remote,
  path: string,
  { fork, force, prompt, cwd, extraArgs }: Resumption = {},
): Launch {
  return inRemoteTerminal(remote, [
    "resume",
    path.startsWith("-") ? `./${path}` : path,
    ...(fork ? ["--fork"] : []),
    ...(force ? ["--force"] : []),
    ...(prompt === undefined ? [] : [`--prompt=${prompt}`]),
    ...(cwd === undefined ? [] : [`--cwd=${cwd}`]),
    ...(extraArgs?.length ? ["--", ...extraArgs] : []),
  ]);
}
