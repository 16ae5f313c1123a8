import type { Remote } from "../config/settings.ts";
import type { Launch } from "../system/launch.ts";
import { inRemoteTerminal } from "../system/ssh.ts";

export type Resumption = Readonly<{
  fork?: boolean;
  force?: boolean;
  prompt?: string;
  /** A folder there. */
  cwd?: string;
  extraArgs?: readonly string[];
}>;

/** Has `ah` there resume the session. The command is made here, from nothing of that machine's but the path. */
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
