import { counted, grouped } from "../../model/amounts.ts";
import { type Line, lineWidth, mark, type Style, span } from "../../model/line.ts";
import { parseQuery, type Token } from "../../search/query.ts";
import type { Listing } from "../news.ts";
import type { State } from "../state.ts";
import { DIM, dotted, safe, WARNING } from "../widgets/look.ts";
import { type TextBox, textBox } from "../widgets/text-box.ts";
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
  const { here, elsewhere, similar, meaning = 0 } = listing.counts;
  if (emptyReason(state) === "no-matches") return "no matches";
  if (!listing.done || !isIndexed(state)) {
    // A quick look at the files at start-up is not worth a word.
    if (!listing.done || state.status?.indexing || totalRows(listing) === 0)
      return `${grouped(totalRows(listing))} so far`;
  }
  const split = listing.request.scope === "project" && state.status?.project;
  const exact = split ? `${grouped(here)} here, ${grouped(elsewhere)} elsewhere` : counted(here + elsewhere, "session");
  if (similar + meaning === 0) return exact;
  return [
    here + elsewhere > 0 && exact,
    similar > 0 && `${grouped(similar)} similar`,
    meaning > 0 && `${grouped(meaning)} by meaning`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** What may stand at the right of the box, fullest first. */
function summaries(state: State): Line[] {
  const { listing, status, request } = state;
  if (state.lagging && !state.failure) return [[span("searching…", WARNING)]];
  if (!listing || state.failure || emptyReason(state) === "no-sessions") return [];
  const count = span(tally(state, listing), DIM);
  const { indexing, project } = status ?? {};
  const progress = indexing ? span(`reading ${grouped(indexing.done)} of ${grouped(indexing.total)}`, WARNING) : null;
  const scope = project
    ? safe(request.scope === "project" ? `${project} first` : "everywhere", { color: "blue" })
    : null;
  const sort = request.sort === "newest" ? span("newest first", DIM) : null;
  const bare = span(`${grouped(totalRows(listing))}${listing.done && !indexing ? "" : "+"}`, DIM);
  return [dotted([scope, sort, count, progress]), dotted([count, progress]), [count], [bare]];
}

export function searchBox(state: State): TextBox {
  const { editor, size } = state;
  const line = [
    ...queryLine(editor.text),
    span(editor.text === "" ? placeholder(size.columns) : (completionOf(state)?.rest ?? ""), DIM),
  ];
  const wanted = Math.min(Math.max(editor.text === "" ? 0 : lineWidth(line), 20), size.columns - 12);
  const summary = summaries(state).find((option) => lineWidth(option) + wanted + 6 <= size.columns) ?? [];
  return textBox(line, editor.caret, summary, size.columns);
}
