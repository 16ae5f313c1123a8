import { agentOf } from "../../agents/roots.ts";
import { grouped } from "../../model/amounts.ts";
import { fit, type Line, lineWidth, mark, span, spread, truncate } from "../../model/line.ts";
import { safeText, shorten } from "../../model/safe-text.ts";
import { textWidth } from "../../model/width.ts";
import type { Row, RowHit } from "../news.ts";
import { startingBefore } from "../widgets/field.ts";
import { ACCENT, DIM, ERROR, item, SPACE, safe } from "../widgets/look.ts";
import { age } from "../words.ts";
import { marksOf } from "./marks.ts";

export type RowOptions = Readonly<{
  width: number;
  /** The cells of the project's column. Without one, a row of another project names it before its title. */
  projectWidth: number;
  agentWidth: number;
  now: number;
}>;

const PROJECT = { color: "blue" } as const;
/** Under these widths a row drops its project, shortens its agent, and drops that too. */
const NARROW = { project: 50, agent: 50, shortAgent: 32 };

function details(row: Row, { width, projectWidth, agentWidth, now }: RowOptions): Line {
  const { id, short, color } = agentOf(row.session);
  const when = span(`${age(row.session.modifiedAt, now).padStart(4)} `, DIM);
  if (width < NARROW.shortAgent) return [when];
  if (width < NARROW.agent) return [span(short, { color }), when];
  const project = projectWidth > 0 ? [SPACE, ...fit([safe(row.project, PROJECT)], projectWidth), SPACE] : [];
  return [...project, span(` ${shorten(id, agentWidth).padEnd(agentWidth)} `, { color }), when];
}

function titleLine(row: Row, selected: boolean, options: RowOptions): Line {
  const { width, projectWidth } = options;
  const [state] = marksOf(row);
  const named = projectWidth === 0 && width >= NARROW.project && !row.inCurrentProject && row.project !== "";
  const project = named ? [...truncate([safe(row.project, PROJECT)], 14), span(": ", PROJECT)] : [];
  const text = safeText(row.session.title).replace(/[\t\n]/g, " ");
  const style = { bold: selected, dim: row.session.automated || row.session.archived || row.session.hidden };
  const title = text === "" ? [span("(no prompt)", DIM)] : mark([span(text, style)], row.titleRanges);
  const machine = row.session.remote ? [safe(row.session.remote, { color: "magenta" }), SPACE] : [];
  const left = [
    span(state?.sign ?? " ", state?.style),
    SPACE,
    ...machine,
    ...(row.session.hidden ? [span("(hidden) ", DIM)] : []),
    ...project,
    ...title,
    ...(row.session.forkedFrom && !row.session.named ? [span(" (fork)", DIM)] : []),
  ];
  return item(spread(left, details(row, options), width - 1), selected, width);
}

/** The hit's text, starting late enough for its first match to show. */
function excerpt({ text, ranges }: RowHit, width: number): Line {
  const line = mark([span(text, DIM)], ranges);
  const [from, to] = ranges[0] ?? [0, 0];
  if (textWidth(text.slice(0, to)) < width) return line;
  const lead = Math.max(Math.min(8, width >> 2), Math.floor((width - textWidth(text.slice(from, to))) / 3));
  return startingBefore(line, from, lead).line;
}

function hitLine(hit: RowHit, selected: boolean, width: number): Line {
  const label = [span(selected ? "▌" : " ", ACCENT), span(`    ${hit.label}: `, hit.label === "failed" ? ERROR : DIM)];
  const count = hit.count !== null && hit.count > 1 ? [span(`×${grouped(hit.count)} `, DIM)] : [SPACE];
  const room = width - lineWidth(label) - lineWidth(count) - 1;
  return spread([...label, ...excerpt(hit, room)], count, width);
}

export function rowLines(row: Row, selected: boolean, options: RowOptions): Line[] {
  const title = titleLine(row, selected, options);
  return row.hit ? [title, hitLine(row.hit, selected, options.width)] : [title];
}
