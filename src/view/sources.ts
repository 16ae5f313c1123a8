/** Where the history was looked for, and what could not be read. */

import { grouped } from "../model/amounts.ts";
import { fit, type Line, span } from "../model/line.ts";
import { shortPath } from "../model/paths.ts";
import { isUnknownFormat, type Place } from "../model/session.ts";
import { textWidth } from "../model/width.ts";
import type { Status } from "./protocol.ts";
import { wrap } from "./transcript/wrap.ts";
import { BOLD, DIM, ERROR, indent, safe, WARNING } from "./widgets/theme.ts";

const ITEMS_SHOWN = 200;
const PLACE_ORDER: readonly Place["state"][] = ["failed", "found", "empty", "missing"];
const PLACE_STYLES = { failed: ERROR, found: {}, empty: DIM, missing: DIM };

export function sortedPlaces(places: readonly Place[]): Place[] {
  return places.toSorted((a, b) => PLACE_ORDER.indexOf(a.state) - PLACE_ORDER.indexOf(b.state));
}

export function placeLines(places: readonly Place[], home: string, width: number): Line[] {
  const widest = (text: (place: Place) => string) => Math.max(0, ...places.map((place) => textWidth(text(place))));
  const agentWidth = widest((place) => place.agent);
  const room = width - agentWidth - widest((place) => place.found) - 6;
  const pathWidth = Math.min(
    Math.max(12, room),
    widest((place) => shortPath(place.path, home)),
  );
  return places.map(({ agent, path, state, found }) => [
    span(`  ${agent.padEnd(agentWidth)}  `, BOLD),
    ...fit([safe(shortPath(path, home))], pathWidth),
    span("  "),
    safe(found, PLACE_STYLES[state]),
  ]);
}

/** The agents that have history in an unknown format, in a few words. Empty if there is none. */
export function nameUnknownFormats(status: Status | null): string {
  const agents = [...new Set(status?.problems.filter(isUnknownFormat).map(({ agent }) => agent))];
  return agents.length > 2 ? `${agents.length} agents` : agents.join(" and ");
}

/** Nothing, if there are no items. */
function section(heading: string, items: readonly Line[], width: number): Line[] {
  if (items.length === 0) return [];
  const shown = items.slice(0, ITEMS_SHOWN).flatMap((item) => wrap(item, width - 2));
  const more = items.length > ITEMS_SHOWN ? [[span(`and ${grouped(items.length - ITEMS_SHOWN)} more`, DIM)]] : [];
  return [[span(heading, BOLD)], ...indent(indent([...shown, ...more])), []];
}

export function sourceLines(status: Status | null, home: string, width: number): Line[] {
  if (!status) return [[span("The history has not been scanned yet.", DIM)]];
  const { places, problems, notice, announcement, warnings } = status;
  const warned = warnings.map((warning) => [safe(warning, WARNING)]);
  const unread = problems.map(({ path, reason }) => [safe(shortPath(path, home)), span(": "), safe(reason, ERROR)]);
  return [
    ...[notice, announcement].flatMap((text) => (text ? [...wrap([safe(text, WARNING)], width), []] : [])),
    ...section("Warnings", warned, width),
    ...section("Could not be read", unread, width),
    ...(warned.length + unread.length === 0 ? [[span("No problems so far.", DIM)], []] : []),
    [span("Looked in", BOLD)],
    ...placeLines(sortedPlaces(places), home, width),
  ];
}
