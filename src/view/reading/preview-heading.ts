import { getAgent } from "../../agents/roots.ts";
import { pluralize } from "../../model/amounts.ts";
import { type Line, toSpan } from "../../model/line.ts";
import { shortenPath } from "../../model/paths.ts";
import { describeLiveState, renderOverlaps } from "../list/live-cells.ts";
import { listRowMarks } from "../list/marks.ts";
import type { ListRow } from "../protocol.ts";
import { type BrowserState, getLayout } from "../state.ts";
import { formatTimeSpan } from "../times.ts";
import { wrap } from "../transcript/wrap.ts";
import { BOLD, DIM, joinWithDots, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";

const FILES_SHOWN = 12;

/** The parts of the heading, the most important first. Where there is no room for all, the last are left out. */
const PRIORITY = ["title", "urgent", "where", "remarks", "thread", "published", "when", "edited", "asked"] as const;
type PartName = (typeof PRIORITY)[number];
type HeadingPart = readonly [name: PartName, ...lines: Line[]];

/** The stacked preview has the title and the remarks on its rule, and the list above it shows where and when. */
const STACKED_PARTS: readonly PartName[] = ["urgent", "thread", "published"];

/** All that is unusual about a session, with its marks spelled out. */
export function renderRemarks(row: ListRow, now: number): Line {
  const live = describeLiveState(row, now);
  const { archived, automated, deleted, forkedFrom, hidden, skippedLines } = row.session;
  return joinWithDots([
    ...listRowMarks(row).map(({ sign, meaning, style }, i) => toSpan(`${sign} ${(i === 0 && live) || meaning}`, style)),
    hidden ? toSpan("hidden", WARNING) : null,
    deleted ? toSpan("deleted", WARNING) : null,
    row.session.promptsOnly ? toSpan("prompts only", WARNING) : null,
    archived ? toSpan("archived", WARNING) : null,
    automated ? toSpan("automated", DIM) : null,
    forkedFrom ? toSpan("a fork", DIM) : null,
    skippedLines > 0 ? toSpan(`${pluralize(skippedLines, "line")} could not be read`, WARNING) : null,
  ]);
}

/** In the order in which they are drawn. Empty lines are left out. */
function listParts(state: BrowserState, width: number): HeadingPart[] {
  const { shown } = state.transcript;
  if (!shown) return [];
  const { session } = shown.row;
  const { editedFiles, prompts } = shown.page.overview;
  const { home } = state.context.host;
  const { id, color } = getAgent(session);
  const title = [toSafeSpan(session.title || "(no prompt)", BOLD)];
  const where = joinWithDots([
    toSpan(id, { color }),
    toSafeSpan(shortenPath(shown.row.folder ?? "", home), THEME.project),
    toSafeSpan(session.branch ?? "", THEME.branch),
  ]);
  const when = joinWithDots([
    toSpan(formatTimeSpan(session.createdAt, session.modifiedAt, state.now), DIM),
    toSpan(pluralize(session.promptCount, "prompt"), DIM),
    toSafeSpan(session.model ?? "", DIM),
  ]);
  const files = editedFiles.slice(0, FILES_SHOWN).map((file) => shortenPath(file, home, session.cwd));
  const count = editedFiles.length > 2 ? `${pluralize(editedFiles.length, "file")}: ` : "";
  const asked = session.named && !shown.page.parent ? prompts[0]?.text : undefined;
  return [
    ["title", title],
    ["where", where],
    ["when", when],
    ["remarks", ...wrap(renderRemarks(shown.row, state.now), width)],
    ["urgent", ...renderOverlaps(shown.row)],
    ["edited", files.length > 0 ? [toSpan(`edited  ${count}`, DIM), toSafeSpan(files.join(", "))] : []],
    ["asked", asked ? [toSpan("asked   ", DIM), toSafeSpan(asked)] : []],
  ];
}

/** The lines above the steps in the preview. They take a third of its height at most. */
export function renderPreviewHeading(state: BrowserState): Line[] {
  const { shape, preview } = getLayout(state);
  if (!preview) return [];
  const stacked = shape === "stacked";
  const budget = stacked ? Math.floor((preview.height - 1) / 4) : Math.floor(preview.height / 3);
  const all = listParts(state, preview.width - 1)
    .filter(([name]) => !stacked || STACKED_PARTS.includes(name))
    .flatMap(([name, ...lines]) => lines.flatMap((line) => (line.length > 0 ? { name, line } : [])));
  const kept = all.toSorted((a, b) => PRIORITY.indexOf(a.name) - PRIORITY.indexOf(b.name)).slice(0, budget);
  return all.filter((each) => kept.includes(each)).map(({ line }) => line);
}
