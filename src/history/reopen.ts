/** Reopens the sessions that were open when the machine or their agent stopped. */
import { dismissWasOpen } from "../agents/was-open.ts";
import type { Context } from "../config/context.ts";
import { pluralize } from "../model/amounts.ts";
import { sanitizeLine, shorten } from "../model/safe-text.ts";
import type { Session } from "../model/session.ts";
import { describeError, UserError } from "../model/user-error.ts";
import { openInTmuxWindow } from "../system/tmux.ts";
import { addProfileVariables, buildLaunch, formatLaunchCommand } from "./launch.ts";
import { describeBlocker, findLaunchBlockers } from "./launch-blockers.ts";

const RESUME = { mode: "resume" } as const;

export function listReopenCommands(context: Context, sessions: readonly Session[]): string[] {
  return sessions.flatMap((session) => {
    const launch = buildLaunch(context, session, RESUME);
    return "refused" in launch ? [] : formatLaunchCommand(context, session, launch);
  });
}

async function reopen(context: Context, session: Session): Promise<void> {
  const launch = buildLaunch(context, session, RESUME);
  if ("refused" in launch) throw new UserError(launch.refused);
  const [blocker] = findLaunchBlockers(context, session, RESUME);
  if (blocker) throw new UserError(`${describeBlocker(blocker)}.`);
  await openInTmuxWindow(addProfileVariables(launch, session, context.host), session.title, context.host, {
    focus: false,
  });
}

/** A session that cannot be opened does not stop the others, and stays listed. Each result is a sentence. */
export async function reopenInTmux(context: Context, sessions: readonly Session[]) {
  const opened: Session[] = [];
  const failures: string[] = [];
  for (const session of sessions) {
    await reopen(context, session).then(
      () => opened.push(session),
      (error) => failures.push(sanitizeLine(`Not reopened: "${shorten(session.title, 40)}". ${describeError(error)}`)),
    );
  }
  // An agent takes seconds to record that it has the session open, and it must not be opened twice meanwhile.
  dismissWasOpen(context.host, opened);
  return { summary: `Reopened ${pluralize(opened.length, "session")} in tmux.`, failures };
}
