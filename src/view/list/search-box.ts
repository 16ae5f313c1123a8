import { formatNumber, pluralize } from "../../model/amounts.ts";
import { type Line, mark, measureLine, type Style, toSpan } from "../../model/line.ts";
import { parseQuery, type Token } from "../../search/query.ts";
import type { Listing } from "../protocol.ts";
import type { BrowserState } from "../state.ts";
import { renderTextBox, type TextBox } from "../widgets/text-box.ts";
import { DIM, joinWithDots, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";
import { getCompletion } from "./completion.ts";
import { getEmptyReason } from "./empty-lines.ts";
import { renderLimits } from "./limit-cells.ts";
import { countRows, isIndexed } from "./listing.ts";
import { renderLiveCounts } from "./live-cells.ts";
import { SORT_LABELS } from "./order.ts";

const PLACEHOLDER = "search prompts, replies, commands, output";
const getPlaceholder = (columns: number, summary: Line) =>
  columns >= Math.max(100, PLACEHOLDER.length + measureLine(summary) + 6) ? PLACEHOLDER : "search";
const ROLES: readonly (readonly [Token["role"], Style])[] = [
  ["filter", THEME.filter],
  ["operator", THEME.operator],
  ["invalid", { underline: true }],
];

function renderQuery(text: string): Line {
  const { tokens } = parseQuery(text);
  const findRanges = (role: Token["role"]) =>
    tokens.filter((token) => token.role === role).map(({ start, end }) => [start, end] as const);
  return ROLES.reduce<Line>((line, [role, style]) => mark(line, findRanges(role), style), [toSpan(text)]);
}

function formatCount(state: BrowserState, listing: Listing): string {
  const { here, elsewhere } = listing.counts;
  const { liveOnly } = listing.request;
  if (getEmptyReason(state) === "no-matches" && !liveOnly) return "no matches";
  // The brief file scan at start-up is not reported as progress.
  const partial = !listing.done || (!isIndexed(state) && (state.status?.indexing || countRows(listing) === 0));
  if (partial) return `${formatNumber(countRows(listing))} so far`;
  if (liveOnly) return `${formatNumber(countRows(listing))} live`;
  const split = listing.request.scope === "project" && state.status?.project;
  return split
    ? `${formatNumber(here)} here, ${formatNumber(elsewhere)} elsewhere`
    : pluralize(here + elsewhere, "session");
}

/** Lists the possible summaries at the right of the box, longest first. */
function listSummaries(state: BrowserState): Line[] {
  const { listing, status, request } = state;
  const live = renderLiveCounts(status?.live);
  const searching = toSpan("searching…", WARNING);
  if (state.lagging && !state.failure) return [joinWithDots([...live, searching]), [searching]];
  if (!listing || state.failure || getEmptyReason(state) === "no-sessions") return [];
  const count = toSpan(formatCount(state, listing), DIM);
  const { indexing, project } = status ?? {};
  const progress = indexing
    ? toSpan(`reading ${formatNumber(indexing.done)} of ${formatNumber(indexing.total)}`, WARNING)
    : null;
  const order = request.scope === "project" ? `${project} ${listing.ranked ? "favoured" : "first"}` : "everywhere";
  const scope = project && !request.liveOnly ? toSafeSpan(order, THEME.project) : null;
  const sort = request.sort === "best" ? null : toSpan(SORT_LABELS[request.sort], DIM);
  const exact = request.exact ? toSpan("exact", WARNING) : null;
  const bare = toSpan(`${formatNumber(countRows(listing))}${listing.done && !indexing ? "" : "+"}`, DIM);
  const { long, medium, short } = renderLimits(status?.limits ?? [], state.now);
  return [
    joinWithDots([...live, exact, scope, sort, count, progress, ...long]),
    joinWithDots([...live, exact, scope, sort, count, progress, ...medium]),
    joinWithDots([...live, exact, count, progress, ...medium]),
    joinWithDots([...live, exact, count, progress, ...short]),
    ...(short.length > 0 ? [joinWithDots([...live, exact, bare, ...short])] : []),
    joinWithDots([...live, exact, count, progress]),
    joinWithDots([...live, exact, count]),
    joinWithDots([...live, exact, bare]),
    joinWithDots([live.find(Boolean) ?? null, exact, bare]),
    joinWithDots([exact, bare]),
  ];
}

export function renderSearchBox(state: BrowserState): TextBox {
  const { editor, size } = state;
  const line = editor.text === "" ? [] : [...renderQuery(editor.text), toSpan(getCompletion(state)?.rest ?? "", DIM)];
  const wanted = Math.min(Math.max(measureLine(line), 20), size.columns - 12);
  const summary = listSummaries(state).find((option) => measureLine(option) + wanted + 6 <= size.columns) ?? [];
  return renderTextBox(editor, getPlaceholder(size.columns, summary), summary, size.columns, line);
}
