import type { Run } from "../../command/declare.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import type { Remote } from "../../config/settings.ts";
import { farFolder } from "../../history/remote-names.ts";
import { resumeOn } from "../../history/remote-resume.ts";
import { text, texts } from "../../model/json.ts";
import { shellCommand } from "../../system/launch.ts";

/** Resumes a session of another machine, through ssh. */
export function resumeOnRemote(remote: Remote, path: string, values: AnyValues, { context: { host } }: Run): Result {
  const folder = text(values.cwd);
  const launch = resumeOn(remote, path, {
    fork: values.fork === true,
    force: values.force === true,
    prompt: text(values.prompt),
    cwd: folder && farFolder(folder, host),
    extraArgs: texts(values.extra_args),
  });
  return values.print
    ? { type: "text", lines: [shellCommand(launch, host.platform)] }
    : { type: "launch", launches: [launch] };
}
