import { agentOf } from "../../agents/roots.ts";
import { counted } from "../../model/amounts.ts";
import { type Line, span } from "../../model/line.ts";
import { shortPath } from "../../model/paths.ts";
import { marksOf } from "../list/marks.ts";
import type { Row } from "../protocol.ts";
import { layout, type State } from "../state.ts";
import { wrap } from "../transcript/wrap.ts";
import { BOLD, DIM, dotted, safe, WARNING } from "../widgets/theme.ts";
import { timeSpan } from "../words.ts";

const FILES_SHOWN = 12;

/** All that is unusual about a session, with its marks spelled out. */
export function remarks(row: Row): Line {
  const { archived, automated, deleted, forkedFrom, hidden, skippedLines } = row.session;
  return dotted([
    ...marksOf(row).map(({ sign, meaning, style }) => span(`${sign} ${meaning}`, style)),
    hidden ? span("hidden", WARNING) : null,
    deleted ? span("deleted", WARNING) : null,
    row.session.promptsOnly ? span("prompts only", WARNING) : null,
    archived ? span("archived", WARNING) : null,
    automated ? span("automated", DIM) : null,
    forkedFrom ? span("a fork", DIM) : null,
    skippedLines > 0 ? span(`${counted(skippedLines, "line")} could not be read`, WARNING) : null,
  ]);
}

/** The lines above the steps in the side-by-side preview. */
export function previewHeading(state: State): Line[] {
  const { shown } = state.transcript;
  if (!shown) return [];
  const { session } = shown.row;
  const { editedFiles, prompts } = shown.page.overview;
  const { home } = state.context.host;
  const { id, color } = agentOf(session);
  const title = [safe(session.title || "(no prompt)", BOLD)];
  const where = dotted([
    span(id, { color }),
    safe(shortPath(shown.row.folder ?? "", home), { color: "blue" }),
    safe(session.branch ?? "", { color: "magenta" }),
  ]);
  const when = dotted([
    span(timeSpan(session.createdAt, session.modifiedAt, state.now), DIM),
    span(counted(session.promptCount, "prompt"), DIM),
    safe(session.model ?? "", DIM),
  ]);
  if (state.size.rows < 18) return [title, where];
  const files = editedFiles.slice(0, FILES_SHOWN).map((file) => shortPath(file, home, session.cwd));
  const count = editedFiles.length > 2 ? `${counted(editedFiles.length, "file")}: ` : "";
  const asked = session.named && !shown.page.parent ? prompts[0]?.text : undefined;
  return [
    title,
    where,
    when,
    ...wrap(remarks(shown.row), (layout(state).preview?.width ?? state.size.columns) - 1),
    files.length > 0 ? [span(`edited  ${count}`, DIM), safe(files.join(", "))] : [],
    asked ? [span("asked   ", DIM), safe(asked)] : [],
  ].filter((line) => line.length > 0);
}
