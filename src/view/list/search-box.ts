import { counted, grouped } from "../../model/amounts.ts";
import { type Line, lineWidth, mark, type Style, span } from "../../model/line.ts";
import { parseQuery, type Token } from "../../search/query.ts";
import type { Listing } from "../protocol.ts";
import type { State } from "../state.ts";
import { type TextBox, textBox } from "../widgets/text-box.ts";
import { DIM, dotted, safe, WARNING } from "../widgets/theme.ts";
import { completionOf } from "./completion.ts";
import { emptyReason } from "./empty-lines.ts";
import { isIndexed, totalRows } from "./listing.ts";

const placeholder = (columns: number) => (columns >= 100 ? "search prompts, replies, commands, output" : "search");
const ROLES: readonly (readonly [Token["role"], Style])[] = [
  ["filter", { color: "cyan" }],
  ["operator", { color: "magenta", bold: true }],
  ["invalid", { underline: true }],
];

function queryLine(text: string): Line {
  const { tokens } = parseQuery(text);
  const rangesOf = (role: Token["role"]) =>
    tokens.filter((token) => token.role === role).map(({ start, end }) => [start, end] as const);
  return ROLES.reduce<Line>((line, [role, style]) => mark(line, rangesOf(role), style), [span(text)]);
}

function tally(state: State, listing: Listing): string {
  const { here, elsewhere } = listing.counts;
  if (emptyReason(state) === "no-matches") return "no matches";
  if (!listing.done || !isIndexed(state)) {
    // The brief file scan at start-up is not reported as progress.
    if (!listing.done || state.status?.indexing || totalRows(listing) === 0)
      return `${grouped(totalRows(listing))} so far`;
  }
  const split = listing.request.scope === "project" && state.status?.project;
  return split ? `${grouped(here)} here, ${grouped(elsewhere)} elsewhere` : counted(here + elsewhere, "session");
}

/** Lists the possible summaries at the right of the box, longest first. */
function summaries(state: State): Line[] {
  const { listing, status, request } = state;
  if (state.lagging && !state.failure) return [[span("searching…", WARNING)]];
  if (!listing || state.failure || emptyReason(state) === "no-sessions") return [];
  const count = span(tally(state, listing), DIM);
  const { indexing, project } = status ?? {};
  const progress = indexing ? span(`reading ${grouped(indexing.done)} of ${grouped(indexing.total)}`, WARNING) : null;
  const scope = project
    ? safe(request.scope === "project" ? `${project} ${listing.ranked ? "favoured" : "first"}` : "everywhere", {
        color: "blue",
      })
    : null;
  const sort = request.sort === "newest" ? span("newest first", DIM) : null;
  const exact = request.exact ? span("exact", WARNING) : null;
  const bare = span(`${grouped(totalRows(listing))}${listing.done && !indexing ? "" : "+"}`, DIM);
  return [
    dotted([exact, scope, sort, count, progress]),
    dotted([exact, count, progress]),
    dotted([exact, count]),
    dotted([exact, bare]),
  ];
}

export function searchBox(state: State): TextBox {
  const { editor, size } = state;
  const line = editor.text === "" ? [] : [...queryLine(editor.text), span(completionOf(state)?.rest ?? "", DIM)];
  const wanted = Math.min(Math.max(lineWidth(line), 20), size.columns - 12);
  const summary = summaries(state).find((option) => lineWidth(option) + wanted + 6 <= size.columns) ?? [];
  return textBox(editor, placeholder(size.columns), summary, size.columns, line);
}
