/** The line above the hints: the latest message or what Enter will do, and counts of what the list leaves out. */

import { formatNumber, pluralize } from "../model/amounts.ts";
import { justifyLine, type Line, measureLine, toSpan } from "../model/line.ts";
import { shortenPath } from "../model/paths.ts";
import { shorten } from "../model/safe-text.ts";
import { isUnknownFormat } from "../model/session.ts";
import { parseQuery } from "../search/query.ts";
import { explainDisabled, MENU_ACTIONS } from "./dialogs/actions.ts";
import { renderQuotaOffer } from "./dialogs/quota.ts";
import { isEnterWaiting } from "./keys/press.ts";
import { createLaunchAttempt, getAcceptLabel, renderLaunchLine } from "./launching.ts";
import { renderCheckedCount } from "./list/checked.ts";
import { getCompletion } from "./list/completion.ts";
import { isAnswered } from "./list/listing.ts";
import { renderAnnouncement, renderError } from "./notices.ts";
import type { ListRow } from "./protocol.ts";
import { formatMatchLabel } from "./reading/matches.ts";
import { getTranscriptView } from "./reading/transcript-view.ts";
import { nameUnknownFormats } from "./sources.ts";
import { type BrowserState, type DialogState, getCurrentRow } from "./state.ts";
import { formatScreenDate } from "./times.ts";
import { getKeyLabel } from "./widgets/bindings.ts";
import { ACCENT, DIM, ERROR, joinWithDots, SPACE, THEME, toSafeSpan, WARNING } from "./widgets/theme.ts";

const TONES = { done: THEME.success, note: WARNING, error: ERROR } as const;
const VALUES_SHOWN = 20;

function renderDialogStatus(state: BrowserState, dialog: DialogState): Line {
  if (dialog.type === "prompt") return dialog.explain?.(state, dialog.editor.text) ?? [];
  if (dialog.type === "picker") return [toSafeSpan(dialog.found[dialog.index]?.disabled ?? "", WARNING)];
  if (dialog.type !== "actions") return [];
  const action = MENU_ACTIONS[dialog.index];
  return [toSafeSpan((action && explainDisabled(state, action, dialog.row)) ?? "", WARNING)];
}

function renderQueryStatus(state: BrowserState): Line | null {
  if (isEnterWaiting(state) && state.lagging) return [toSpan("Waiting for the results. Any key cancels.", WARNING)];
  const values = getCompletion(state)?.values.slice(0, VALUES_SHOWN);
  if (values) return values.map((value, index) => toSpan(`${value}  `, index === 0 ? ACCENT : DIM));
  const hint = parseQuery(state.editor.text).tokens.findLast((token) => token.hint)?.hint ?? state.listing?.fault;
  if (hint) return [toSafeSpan(hint, WARNING)];
  const indexing = state.status?.indexing;
  if (!indexing || getCurrentRow(state)) return null;
  if (state.queuedKeys.length > 0 && isAnswered(state))
    return [toSpan("Waiting for a match. Any key cancels.", WARNING)];
  const reached =
    indexing.reachedBack === null ? "" : `Searched back to ${formatScreenDate(indexing.reachedBack, state.now)}. `;
  return [toSpan(`${reached}Older sessions are still being read.`, DIM)];
}

function renderMatchStatus(state: BrowserState): Line | null {
  const { matches } = state.transcript;
  if (!matches?.query || (matches.places.length === 0 && !state.reader?.find)) return null;
  const label = formatMatchLabel(state, getTranscriptView(state)) ?? "no match";
  return [toSpan(label, WARNING), toSpan(" for ", DIM), toSafeSpan(matches.query)];
}

/** Lists the possible notes, longest first. */
function listNotes(state: BrowserState): Line[] {
  const { listing, status, reader, dialog, size } = state;
  const sourcesKey = ` (${getKeyLabel(state, "actions.sources")})`;
  if (reader || dialog) return [];
  const { folded = 0, hidden = 0 } = listing?.counts ?? {};
  const problems = status?.problems.filter((problem) => !isUnknownFormat(problem)).length ?? 0;
  const warnings = status?.warnings.length ?? 0;
  const outdated = nameUnknownFormats(status);
  const renderNotes = (foldedText: string, problemText: string, key: string, room: number) => {
    const issues = [
      outdated && `${outdated}: unknown format`,
      problems > 0 && problemText,
      warnings > 0 && pluralize(warnings, "warning"),
    ].filter(Boolean);
    return joinWithDots([
      listing?.meaning ? toSafeSpan(shorten(listing.meaning, room), WARNING) : null,
      issues.length > 0 ? toSpan(issues.join(", ") + key, WARNING) : null,
      folded > 0 ? toSpan(`${formatNumber(folded)} ${foldedText}`, DIM) : null,
      hidden > 0 ? toSpan(`${formatNumber(hidden)} hidden`, DIM) : null,
    ]);
  };
  return [
    renderNotes("automated folded", `${pluralize(problems, "file")} could not be read`, sourcesKey, 100),
    renderNotes("automated", `${formatNumber(problems)} unreadable`, outdated && sourcesKey, size.columns >> 1),
  ];
}

function renderMessage(state: BrowserState): Line | null {
  const { message, dialog, reader, status } = state;
  if (message) return renderError(message, state.size).at(-1) ?? [toSafeSpan(message.text, TONES[message.tone])];
  if (dialog) return renderDialogStatus(state, dialog);
  if (reader?.selection) return [toSpan("Selecting lines", ACCENT)];
  if (reader?.tab) return null;
  if (reader) return renderMatchStatus(state);
  const notice = status?.notice ?? (renderAnnouncement(status, state.size).length === 0 && status?.announcement);
  return renderQueryStatus(state) ?? (notice ? [toSafeSpan(notice, WARNING)] : null);
}

function renderRowStatus(state: BrowserState, row: ListRow, width: number): Line {
  const offer = renderQuotaOffer(state, row);
  const pane = !state.picking && row.live?.pane;
  if (pane)
    return [toSpan(`${getAcceptLabel(state)} goes to its tmux pane, `, DIM), toSafeSpan(pane.name), ...(offer ?? [])];
  if (offer) return offer;
  if (!state.picking) return renderLaunchLine(state, createLaunchAttempt(row, { mode: "resume" }), width);
  const folder = row.folder && toSafeSpan(shortenPath(row.folder, state.context.host.home), THEME.project);
  return joinWithDots([toSafeSpan(row.session.id, DIM), folder || null]);
}

export function renderStatusLine(state: BrowserState): Line {
  // An error is wrapped to the whole width, and a dialog says itself how many rows it acts on.
  const checked = state.message?.tone === "error" || state.dialog ? [] : renderCheckedCount(state);
  const end = checked.length > 0 ? [toSpan("  "), ...checked] : [];
  const width = state.size.columns - 2 - measureLine(end);
  const row = getCurrentRow(state);
  const said = renderMessage(state);
  const renderLeft = (room: number) => said ?? (row ? renderRowStatus(state, row, room) : []);
  const options = state.message ? [] : listNotes(state);
  const wanted = said ? measureLine(said) : Math.min(70, measureLine(renderLeft(width)));
  // Advice on the query is worth more than the counts.
  const shortest = renderQueryStatus(state) ? undefined : options.at(-1);
  const right = options.find((option) => measureLine(option) + wanted + 2 <= width) ?? shortest ?? [];
  return [
    SPACE,
    ...justifyLine(renderLeft(right.length > 0 ? width - measureLine(right) - 2 : width), right, width),
    ...end,
  ];
}
