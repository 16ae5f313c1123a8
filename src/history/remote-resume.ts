import type { Remote } from "../config/settings.ts";
import type { Launch } from "../system/launch.ts";
import { createRemoteLaunch } from "../system/ssh.ts";

export type RemoteResumeOptions = Readonly<{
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
export function buildRemoteResume(remote: Remote, path: string, options: RemoteResumeOptions = {}): Launch {
  const { fork, force, prompt, cwd, extraArgs } = options;
  return createRemoteLaunch(remote, [
    "resume",
    path.startsWith("-") ? `./${path}` : path,
    ...(fork ? ["--fork"] : []),
    ...(force ? ["--force"] : []),
    ...(prompt === undefined ? [] : [`--prompt=${prompt}`]),
    ...(cwd === undefined ? [] : [`--cwd=${cwd}`]),
    ...(extraArgs?.length ? ["--", ...extraArgs] : []),
  ]);
}
