import type { CommandContext } from "../../command/command-context.ts";
import type { AnyValues } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import type { Remote } from "../../config/settings.ts";
import { toRemoteFolder } from "../../history/remote-names.ts";
import { buildRemoteResume } from "../../history/remote-resume.ts";
import { asNumber, asText, asTexts } from "../../model/json.ts";
import { formatShellCommand } from "../../system/launch.ts";

/** Resumes a session of another machine, through ssh. */
export function resumeOnRemote(remote: Remote, path: string, values: AnyValues, run: CommandContext): Result {
  const { host } = run.context;
  const folder = asText(values.cwd);
  const launch = buildRemoteResume(remote, path, {
    fork: values.fork === true,
    force: values.force === true,
    in: asText(values.in),
    at: asText(values.at),
    budget: asNumber(values.budget),
    redact: values.no_redact ? false : values.redact === true || undefined,
    prompt: asText(values.prompt),
    cwd: folder && toRemoteFolder(folder, host),
    extraArgs: asTexts(values.extra_args),
  });
  return values.print
    ? { type: "text", lines: [formatShellCommand(launch, host.platform)] }
    : { type: "launch", launches: [launch] };
}
