/**
 * The line above the hints. It shows the latest message or what Enter will do, and counts of what the list leaves out.
 */

import { counted, grouped } from "../model/amounts.ts";
import { type Line, lineWidth, span, spread } from "../model/line.ts";
import { shortPath } from "../model/paths.ts";
import { shorten } from "../model/safe-text.ts";
import { isUnknownFormat } from "../model/session.ts";
import { parseQuery } from "../search/query.ts";
import { announcementLines } from "./announcement.ts";
import { ACTIONS, whyBarred } from "./dialogs/actions.ts";
import { errorLines } from "./error-lines.ts";
import { isEnterWaiting } from "./keys/press.ts";
import { attemptAt, launchLine } from "./launching.ts";
import { completionOf } from "./list/completion.ts";
import { isAnswered } from "./list/listing.ts";
import type { Row } from "./protocol.ts";
import { matchLabel } from "./reading/matches.ts";
import { readingOf } from "./reading/sheet.ts";
import { nameUnknownFormats } from "./sources.ts";
import { currentRow, type Dialog, type State } from "./state.ts";
import { ACCENT, DIM, dotted, ERROR, SPACE, safe, WARNING } from "./widgets/theme.ts";
import { date } from "./words.ts";

const TONES = { done: { color: "green" }, note: WARNING, error: ERROR } as const;
const VALUES_SHOWN = 20;

function aboutDialog(state: State, dialog: Dialog): Line {
  if (dialog.type === "prompt") return dialog.explain?.(state, dialog.editor.text) ?? [];
  if (dialog.type !== "actions") return [];
  const action = ACTIONS[dialog.index];
  return [safe((action && whyBarred(state, action, dialog.row)) ?? "", WARNING)];
}

function aboutQuery(state: State): Line | null {
  if (isEnterWaiting(state) && state.lagging) return [span("Waiting for the results. Any key cancels.", WARNING)];
  const values = completionOf(state)?.values.slice(0, VALUES_SHOWN);
  if (values) return values.map((value, index) => span(`${value}  `, index === 0 ? ACCENT : DIM));
  const hint = parseQuery(state.editor.text).tokens.findLast((token) => token.hint)?.hint ?? state.listing?.fault;
  if (hint) return [safe(hint, WARNING)];
  const indexing = state.status?.indexing;
  if (!indexing || currentRow(state)) return null;
  if (state.held.length > 0 && isAnswered(state)) return [span("Waiting for a match. Any key cancels.", WARNING)];
  const reached = indexing.reachedBack === null ? "" : `Searched back to ${date(indexing.reachedBack, state.now)}. `;
  return [span(`${reached}Older sessions are still being read.`, DIM)];
}

function aboutMatches(state: State): Line | null {
  const { matches } = state.transcript;
  if (!matches?.query || (matches.places.length === 0 && !state.reader?.find)) return null;
  return [span(matchLabel(state, readingOf(state)) ?? "no match", WARNING), span(" for ", DIM), safe(matches.query)];
}

/** Lists the possible notes, longest first. */
function notes({ listing, status, reader, dialog, size }: State): Line[] {
  if (reader || dialog) return [];
  const { folded = 0, hidden = 0 } = listing?.counts ?? {};
  const problems = status?.problems.filter((problem) => !isUnknownFormat(problem)).length ?? 0;
  const warnings = status?.warnings.length ?? 0;
  const outdated = nameUnknownFormats(status);
  const line = (foldedText: string, problemText: string, key: string, room: number) => {
    const troubles = [
      outdated && `${outdated}: unknown format`,
      problems > 0 && problemText,
      warnings > 0 && counted(warnings, "warning"),
    ].filter(Boolean);
    return dotted([
      listing?.meaning ? safe(shorten(listing.meaning, room), WARNING) : null,
      troubles.length > 0 ? span(troubles.join(", ") + key, WARNING) : null,
      folded > 0 ? span(`${grouped(folded)} ${foldedText}`, DIM) : null,
      hidden > 0 ? span(`${grouped(hidden)} hidden`, DIM) : null,
    ]);
  };
  return [
    line("automated folded", `${counted(problems, "file")} could not be read`, " (^X !)", 100),
    line("automated", `${grouped(problems)} unreadable`, outdated && " (^X !)", size.columns >> 1),
  ];
}

function news(state: State): Line | null {
  const { message, dialog, reader, status } = state;
  if (message) return errorLines(message, state.size).at(-1) ?? [safe(message.text, TONES[message.tone])];
  if (dialog) return aboutDialog(state, dialog);
  if (reader?.tab) return null;
  if (reader) return aboutMatches(state);
  const notice = status?.notice ?? (announcementLines(status, state.size).length === 0 && status?.announcement);
  return aboutQuery(state) ?? (notice ? [safe(notice, WARNING)] : null);
}

function aboutRow(state: State, row: Row, width: number): Line {
  if (!state.picking) return launchLine(state, attemptAt(row, { mode: "resume" }), width);
  const folder = row.folder && safe(shortPath(row.folder, state.context.host.home), { color: "blue" });
  return dotted([safe(row.session.id, DIM), folder || null]);
}

export function statusLine(state: State): Line {
  const width = state.size.columns - 2;
  const row = currentRow(state);
  const said = news(state);
  const left = (room: number) => said ?? (row ? aboutRow(state, row, room) : []);
  const options = state.message ? [] : notes(state);
  const wanted = said ? lineWidth(said) : Math.min(70, lineWidth(left(width)));
  // Advice on the query is worth more than the counts.
  const shortest = aboutQuery(state) ? undefined : options.at(-1);
  const right = options.find((option) => lineWidth(option) + wanted + 2 <= width) ?? shortest ?? [];
  return [SPACE, ...spread(left(right.length > 0 ? width - lineWidth(right) - 2 : width), right, width)];
}
