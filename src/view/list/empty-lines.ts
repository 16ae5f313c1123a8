/** Renders the message that replaces an empty list. */

import { AGENTS } from "../../agents/registry.ts";
import { pluralize } from "../../model/amounts.ts";
import { type Line, toSpan } from "../../model/line.ts";
import type { Listing } from "../protocol.ts";
import { nameUnknownFormats, renderPlaces, sortPlaces } from "../sources.ts";
import type { BrowserState } from "../state.ts";
import { wrap } from "../transcript/wrap.ts";
import { getKeyLabel } from "../widgets/bindings.ts";
import { BOLD, DIM, ERROR, indent, renderItem, SPACE, toSafeSpan, WARNING } from "../widgets/theme.ts";
import { isIndexed } from "./listing.ts";

const PLACES_SHOWN = 8;

/** Returns null while there are rows. It uses the listing on screen, so the message stays until the next arrives. */
export function getEmptyReason(state: BrowserState): "failed" | "waiting" | "no-sessions" | "no-matches" | null {
  const { listing, status } = state;
  if (state.failure !== null) return "failed";
  if (listing && listing.rows.length > 0) return null;
  if (!listing?.done || !isIndexed(state)) return "waiting";
  if (listing.request.liveOnly) return "no-matches";
  if (status?.sessions === 0) return "no-sessions";
  // Without a query, an empty list of a history that has sessions is about to be replaced.
  const { folded, hidden } = listing.counts;
  return listing.request.query.trim() === "" && folded + hidden === 0 ? "waiting" : "no-matches";
}

function renderNoSessions(state: BrowserState, width: number): Line[] {
  const places = sortPlaces(state.status?.places ?? []);
  const variables = AGENTS.slice(0, 2)
    .flatMap((agent) => agent.variables.slice(0, 1))
    .join(" or ");
  const more = places.length - PLACES_SHOWN;
  const sourcesKey = getKeyLabel(state, "actions.sources");
  const outdated = nameUnknownFormats(state.status);
  const warning = `There is history of ${outdated} in a format that this version of ah does not read (${sourcesKey}).`;
  const advice = `History kept somewhere else? Set its agent's variable, such as ${variables}, or homes in ~/.ahrc.`;
  return [
    ...(outdated ? [...wrap([toSafeSpan(warning, WARNING)], width), []] : []),
    [toSpan("No sessions found.", BOLD), toSpan(" ah looked in:")],
    [],
    ...renderPlaces(places.slice(0, PLACES_SHOWN), state.context.host.home, width),
    ...(more > 0 ? [[toSpan(`  and ${pluralize(more, "more place")} (${sourcesKey})`, DIM)]] : []),
    [],
    ...wrap([toSpan(advice)], width),
  ];
}

function explainNoMatches(state: BrowserState, { request, counts, fault }: Listing): string {
  if (fault) return fault;
  if (request.liveOnly && counts.hidden === 0)
    return request.query.trim() === ""
      ? "Nothing is live. Sessions appear here as they start."
      : `No live session matches ${request.query.trim()}`;
  if (counts.folded > 0)
    return `Only ${pluralize(counts.folded, "automated session")}. ${getKeyLabel(state, "actions.show_all")} shows them.`;
  if (counts.hidden > 0 && request.query.trim() === "") return `Only ${pluralize(counts.hidden, "hidden session")}.`;
  if (counts.hidden > 0) return `Only hidden sessions match ${request.query.trim()}`;
  if (counts.searched === 0) return `No session passes the filters in ${request.query.trim()}`;
  return `Nothing in ${pluralize(counts.searched, "session")} matches ${request.query.trim()}`;
}

export function renderEmptyList(state: BrowserState): Line[] {
  const { listing, selection, size } = state;
  const width = size.columns - 2;
  const reason = getEmptyReason(state);
  if (reason === "failed") return indent([[], ...wrap([toSafeSpan(state.failure ?? "", ERROR)], width)]);
  if (reason === "no-sessions") return indent([[], ...renderNoSessions(state, width)]);
  if (reason !== "no-matches" || !listing) {
    return state.status?.indexing ? [[], [toSpan(" Reading the history, newest first…", DIM)]] : [];
  }
  return [
    ...indent([[], ...wrap([toSafeSpan(explainNoMatches(state, listing))], width).slice(0, 3), []]),
    ...listing.suggestions.map(({ label }, index) =>
      renderItem([SPACE, toSafeSpan(label)], index === selection.index, size.columns),
    ),
  ];
}
