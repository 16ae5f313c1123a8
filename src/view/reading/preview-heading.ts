import { getAgent } from "../../agents/roots.ts";
import { pluralize } from "../../model/amounts.ts";
import { type Line, toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { listRowMarks } from "../list/marks.ts";
import type { ListRow } from "../protocol.ts";
import { type BrowserState, getLayout } from "../state.ts";
import { formatTimeSpan } from "../times.ts";
import { wrap } from "../transcript/wrap.ts";
import { BOLD, DIM, joinWithDots, toSafeSpan, WARNING } from "../widgets/theme.ts";

const FILES_SHOWN = 12;

/** All that is unusual about a session, with its marks spelled out. */
export function renderRemarks(row: ListRow): Line {
  const { archived, automated, deleted, forkedFrom, hidden, skippedLines } = row.session;
  return joinWithDots([
    ...listRowMarks(row).map(({ sign, meaning, style }) => toSpan(`${sign} ${meaning}`, style)),
    hidden ? toSpan("hidden", WARNING) : null,
    deleted ? toSpan("deleted", WARNING) : null,
    row.session.promptsOnly ? toSpan("prompts only", WARNING) : null,
    archived ? toSpan("archived", WARNING) : null,
    automated ? toSpan("automated", DIM) : null,
    forkedFrom ? toSpan("a fork", DIM) : null,
    skippedLines > 0 ? toSpan(`${pluralize(skippedLines, "line")} could not be read`, WARNING) : null,
  ]);
}

/** The lines above the steps in the side-by-side preview. */
export function renderPreviewHeading(state: BrowserState): Line[] {
  const { shown } = state.transcript;
  if (!shown) return [];
  const { session } = shown.row;
  const { editedFiles, prompts } = shown.page.overview;
  const { home } = state.context.host;
  const { id, color } = getAgent(session);
  const title = [toSafeSpan(session.title || "(no prompt)", BOLD)];
  const where = joinWithDots([
    toSpan(id, { color }),
    toSafeSpan(shortenPath(shown.row.folder ?? "", home), { color: "blue" }),
    toSafeSpan(session.branch ?? "", { color: "magenta" }),
  ]);
  const when = joinWithDots([
    toSpan(formatTimeSpan(session.createdAt, session.modifiedAt, state.now), DIM),
    toSpan(pluralize(session.promptCount, "prompt"), DIM),
    toSafeSpan(session.model ?? "", DIM),
  ]);
  if (state.size.rows < 18) return [title, where];
  const files = editedFiles.slice(0, FILES_SHOWN).map((file) => shortenPath(file, home, session.cwd));
  const count = editedFiles.length > 2 ? `${pluralize(editedFiles.length, "file")}: ` : "";
  const asked = session.named && !shown.page.parent ? prompts[0]?.text : undefined;
  return [
    title,
    where,
    when,
    ...wrap(renderRemarks(shown.row), (getLayout(state).preview?.width ?? state.size.columns) - 1),
    files.length > 0 ? [toSpan(`edited  ${count}`, DIM), toSafeSpan(files.join(", "))] : [],
    asked ? [toSpan("asked   ", DIM), toSafeSpan(asked)] : [],
  ].filter((line) => line.length > 0);
}
