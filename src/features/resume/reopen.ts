/** `ah resume --reopen` and `--dismiss`. */
import { dismissWasOpen } from "../../agents/was-open.ts";
import type { CommandContext } from "../../command/command-context.ts";
import type { Result } from "../../command/result.ts";
import { listReopenCommands, reopenInTmux } from "../../history/reopen.ts";
import { listSessionsInScope, type Scope } from "../../history/scope.ts";
import { pluralize } from "../../model/amounts.ts";
import { isInsideTmux } from "../../system/tmux.ts";

export async function runReopen(
  values: Scope & Readonly<{ print?: boolean; dismiss?: boolean }>,
  run: CommandContext,
): Promise<Result> {
  const { context, note, now } = run;
  const history = await run.history();
  const sessions = listSessionsInScope({ ...values, all: values.all ?? !values.here, limit: 0 }, history, now)
    .filter((session) => history.wasOpen(session))
    .slice(0, values.limit || undefined);
  if (sessions.length === 0) {
    note("No session was open when this machine or its agent stopped.");
    return { type: "text", lines: [] };
  }
  if (values.dismiss) {
    dismissWasOpen(context.host, sessions);
    return { type: "text", lines: [`Dismissed ${pluralize(sessions.length, "session")}.`] };
  }
  if (values.print || !isInsideTmux(context.host)) {
    if (!values.print) note("ah is not running inside tmux. Run each command in a terminal of its own.");
    return { type: "text", lines: listReopenCommands(context, sessions) };
  }
  const { summary, failures } = await reopenInTmux(context, sessions);
  for (const failure of failures) note(failure);
  return { type: "text", lines: [summary], status: failures.length > 0 ? 1 : 0 };
}
