/** Offers another agent for a session that ran out of quota, for as long as the limit holds. */
import { getAgent } from "../../agents/roots.ts";
import { describeQuotaStop, isStillOutOfQuota } from "../../insights/limits.ts";
import { type Line, toSpan } from "../../model/line.ts";
import { activateRow, getAcceptLabel } from "../launching.ts";
import type { ListRow } from "../protocol.ts";
import { openReader } from "../reading/reader.ts";
import { type BrowserState, type Choice, openMenu } from "../state.ts";
import { getKeyLabel } from "../widgets/bindings.ts";
import { DIM, toSafeSpan, WARNING } from "../widgets/theme.ts";
import { explainNoHandoff, requestAgents } from "./handoff.ts";

/** Null if there is nothing to offer. */
function describeHold(state: BrowserState, row: ListRow): string | null {
  const { session, awaitsQuota } = row;
  if (!awaitsQuota || !isStillOutOfQuota(session, state.now) || state.picking) return null;
  return `${getAgent(session).name} is ${describeQuotaStop(session, state.now)}`;
}

/** Going to a session's pane starts nothing, so it needs no question. */
export const asksAboutQuota = (state: BrowserState, row: ListRow) =>
  !row.live?.pane && describeHold(state, row) !== null;

/** Null if there is nothing to offer. On a session with a pane, it follows the words about that pane. */
export function renderQuotaOffer(state: BrowserState, row: ListRow): Line | null {
  const hold = describeHold(state, row);
  if (hold === null) return null;
  const canHandOff = !explainNoHandoff(state, row);
  if (row.live?.pane)
    return canHandOff ? [toSpan(`. ${getKeyLabel(state, "actions.handoff")} offers another agent`, DIM)] : null;
  return [
    toSafeSpan(`${hold}.`, WARNING),
    toSpan(canHandOff ? ` ${getAcceptLabel(state)} offers another agent` : "", DIM),
  ];
}

/** Does what Enter does with a session, after asking if its agent could not answer now. */
export function acceptRow(state: BrowserState, row: ListRow): BrowserState {
  const title = describeHold(state, row);
  if (title === null || !asksAboutQuota(state, row)) return activateRow(state, row);
  const handoff: Choice = {
    label: "Hand off to another agent…",
    note: "continue in a new session",
    run: (next) => requestAgents(next, row),
  };
  const choices: Choice[] = [
    ...(explainNoHandoff(state, row) ? [] : [handoff]),
    { label: "Resume anyway", run: (next) => activateRow(next, row) },
    { label: "Read it", run: (next) => openReader(next, row) },
  ];
  // Keys that were typed ahead were meant for the agent, so they must not answer the question.
  const intro = "Its last turn ended on that limit, so a new prompt may be refused too.";
  return openMenu({ ...state, queuedKeys: [] }, { title, intro, choices });
}
