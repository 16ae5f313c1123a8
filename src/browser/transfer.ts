/** Makes the new session for a hand-off with the whole conversation, or for a fork at a turn. */
import type { Context } from "../config/context.ts";
import { planTransfer, prepareTransfer, type Transfer } from "../features/resume/transfer.ts";
import { withIndexedSession } from "../history/indexed.ts";
import { buildOwnResume } from "../history/remote-resume.ts";
import { formatPosition } from "../search/position.ts";
import type { LaunchAttempt } from "../view/effects.ts";

/** If the command is only to be printed, nothing is written until the user runs it. */
export function prepareCopy(
  { row, request, copy }: LaunchAttempt,
  context: Context,
  prints = false,
): Promise<Transfer> {
  const { agent: to, prompt } = request;
  const folder = (request.folder !== row.session.cwd && request.folder) || undefined;
  const wanted = { to, at: copy?.at, folder, prompt };
  return withIndexedSession(context, row.session.key, { masked: false }, async (history, session) => {
    if (!prints) return prepareTransfer(history, session, wanted);
    planTransfer(history, session, wanted);
    const stored = wanted.at === undefined ? undefined : history.texts.readEntry(session.row, wanted.at);
    const at = stored ? formatPosition({ stored, fragment: 0, range: [0, 0] }) : undefined;
    return {
      launch: buildOwnResume(session.path, { in: to?.agent, at, cwd: folder, prompt }, context.host),
      notes: [],
    };
  });
}
