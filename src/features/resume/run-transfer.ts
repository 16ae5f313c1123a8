/** `ah resume --in` and `--at`, and `--cwd` for an agent that needs a copy there. */
import { type AgentRef, getAgent, listAgentRefs, parseAgentId } from "../../agents/roots.ts";
import type { CommandContext } from "../../command/command-context.ts";
import type { Values } from "../../command/options.ts";
import type { Result } from "../../command/result.ts";
import type { Context } from "../../config/context.ts";
import { findSessionsByName } from "../../history/find-session.ts";
import { FILES_STAY, getLaunchFolder } from "../../history/launch.ts";
import { findLaunchBlockers, refuseBlocked } from "../../history/launch-blockers.ts";
import { buildOwnResume } from "../../history/remote-resume.ts";
import { refuseWithheldNewest } from "../../history/withheld.ts";
import type { Session } from "../../model/session.ts";
import { resolvePosition } from "../../search/position.ts";
import { formatShellCommand } from "../../system/launch.ts";
import type { RESUME_OPTIONS } from "./options.ts";
import { planTransfer, prepareTransfer } from "./transfer.ts";

function resolveTarget(typed: string, { settings }: Context): AgentRef {
  const id = parseAgentId(typed.trim(), settings);
  return listAgentRefs(settings).find(({ agent }) => agent === id) ?? { agent: id };
}

export async function runTransfer(
  values: Values<typeof RESUME_OPTIONS>,
  run: CommandContext,
  session: Session,
): Promise<Result> {
  const { context } = run;
  const history = await run.history();
  const to = values.in === undefined ? undefined : resolveTarget(values.in, context);
  if (to && values.session === undefined)
    refuseWithheldNewest(history, session, `ah resume ${session.id} --in ${to.agent}`);
  const at = values.at === undefined ? undefined : resolvePosition(history.texts, session, values.at).stored.number;
  const { prompt, budget, cwd: folder, extra_args: extraArgs } = values;
  const common = { prompt, budget, extraArgs, redact: context.audience?.redact };
  const request = { ...common, to, at, folder };
  planTransfer(history, session, request);
  if (values.print) {
    const id = `${session.agent}:${session.id}`;
    const name = findSessionsByName(id, history).length === 1 ? id : session.path;
    const cwd = (folder && getLaunchFolder(session, request, context.host)) || undefined;
    const launch = buildOwnResume(name, { ...common, in: to?.agent, at: values.at, cwd }, context.host);
    run.note(
      `Nothing was written. This command makes the new session and opens it.${values.at ? ` ${FILES_STAY}` : ""}`,
    );
    return { type: "text", lines: [formatShellCommand(launch, context.host.platform)] };
  }

  refuseBlocked(findLaunchBlockers(context, session, { mode: "new", agent: to, folder }), session, to?.agent);
  const { launch, notes } = await prepareTransfer(history, session, request);
  for (const note of notes) run.note(note);
  if (session.cwd === null && !folder)
    run.note("This session records no folder, so the new one works in the current one.");
  if (at === undefined && history.getLiveSession(session))
    run.note(`This session is still open in ${getAgent(session).name}. What happens there from now on is not copied.`);
  return { type: "launch", launches: [launch] };
}
