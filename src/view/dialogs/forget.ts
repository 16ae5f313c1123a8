/** The one question before sessions are forgotten. */
import { getAgent } from "../../agents/roots.ts";
import { formatNumber, pluralize } from "../../model/amounts.ts";
import { shortenPath } from "../../model/paths.ts";
import { type Batch, getOnlyRow, nameBatch, quoteTitle } from "../batch.ts";
import type { ListRow } from "../protocol.ts";
import { requestChange } from "../session-changes.ts";
import { type BrowserState, type Choice, openMenu, showMessage } from "../state.ts";

const TITLES_SHOWN = 4;

function describeOne({ session, forks }: ListRow, home: string): string[] {
  const { name } = getAgent(session);
  const own = session.kept
    ? [`${name} no longer has it, so this cannot be undone.`]
    : [`${name}'s own record remains:`, shortenPath(session.path, home)];
  const verb = forks === 1 ? "remains" : "remain";
  return [
    "Its text and its subagents' are removed from ah's index and vault.",
    ...own,
    ...(forks > 0 ? [`${pluralize(forks, "fork")} ${verb}, with the turns inherited from it.`] : []),
  ];
}

/** It names some, since checked rows need not be on screen. */
function describeMany(rows: readonly ListRow[], lost: number): string[] {
  const more = rows.length - TITLES_SHOWN;
  return [
    ...rows.slice(0, TITLES_SHOWN).map((row) => `- ${quoteTitle(row)}`),
    ...(more > 0 ? [`- and ${formatNumber(more)} more`] : []),
    "Their text and their subagents' are removed from ah's index and vault.",
    lost > 0
      ? `ah has the only copy of ${formatNumber(lost)} of them, so this cannot be undone.`
      : "Their agents' own records remain.",
    ...(rows.some(({ forks }) => forks > 0)
      ? ["Forks that are not marked remain, with the turns that they inherited."]
      : []),
  ];
}

export function openForget(state: BrowserState, batch: Batch): BrowserState {
  const only = getOnlyRow(batch);
  const lost = batch.rows.filter(({ session }) => session.kept).length;
  const them = only ? "it" : "them";
  const choices: Choice[] = [
    { label: `Keep ${them}`, run: (next) => next },
    {
      label: `Forget ${them}`,
      note: lost === 0 ? "until ah forget --undo" : only ? "permanently" : `${formatNumber(lost)} permanently`,
      run: (next) => showMessage(requestChange(next, { type: "forget", batch }), `Forgetting ${them}…`),
    },
  ];
  const intro = only ? describeOne(only, state.context.host.home) : describeMany(batch.rows, lost);
  return openMenu(state, { title: `Forget ${only?.session.title ?? nameBatch(batch)}`, intro, choices });
}
