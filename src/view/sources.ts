/** Where the history was looked for, and what could not be read. */

import { formatNumber } from "../model/amounts.ts";
import { fit, type Line, toSpan } from "../model/line.ts";
import { shortenPath } from "../model/paths.ts";
import { type HistoryLocation, isUnknownFormat } from "../model/session.ts";
import { measureText } from "../model/width.ts";
import type { EngineStatus } from "./protocol.ts";
import { wrap } from "./transcript/wrap.ts";
import { BOLD, DIM, ERROR, indent, toSafeSpan, WARNING } from "./widgets/theme.ts";

const ITEMS_SHOWN = 200;
const PLACE_ORDER: readonly HistoryLocation["state"][] = ["failed", "found", "empty", "missing"];
const PLACE_STYLES = { failed: ERROR, found: {}, empty: DIM, missing: DIM };

export function sortPlaces(places: readonly HistoryLocation[]): HistoryLocation[] {
  return places.toSorted((a, b) => PLACE_ORDER.indexOf(a.state) - PLACE_ORDER.indexOf(b.state));
}

export function renderPlaces(places: readonly HistoryLocation[], home: string, width: number): Line[] {
  const measureWidest = (text: (place: HistoryLocation) => string) =>
    Math.max(0, ...places.map((place) => measureText(text(place))));
  const agentWidth = measureWidest((place) => place.agent);
  const room = width - agentWidth - measureWidest((place) => place.found) - 6;
  const widestPath = measureWidest((place) => shortenPath(place.path, home));
  const pathWidth = Math.min(Math.max(12, room), widestPath);
  return places.map(({ agent, path, state, found }) => [
    toSpan(`  ${agent.padEnd(agentWidth)}  `, BOLD),
    ...fit([toSafeSpan(shortenPath(path, home))], pathWidth),
    toSpan("  "),
    toSafeSpan(found, PLACE_STYLES[state]),
  ]);
}

/** The agents that have history in an unknown format, in a few words. Empty if there is none. */
export function nameUnknownFormats(status: EngineStatus | null): string {
  const agents = [...new Set(status?.problems.filter(isUnknownFormat).map(({ agent }) => agent))];
  return agents.length > 2 ? `${agents.length} agents` : agents.join(" and ");
}

/** Nothing, if there are no items. */
function renderSection(heading: string, items: readonly Line[], width: number): Line[] {
  if (items.length === 0) return [];
  const shown = items.slice(0, ITEMS_SHOWN).flatMap((item) => wrap(item, width - 2));
  const more =
    items.length > ITEMS_SHOWN ? [[toSpan(`and ${formatNumber(items.length - ITEMS_SHOWN)} more`, DIM)]] : [];
  return [[toSpan(heading, BOLD)], ...indent(indent([...shown, ...more])), []];
}

export function renderSources(status: EngineStatus | null, home: string, width: number): Line[] {
  if (!status) return [[toSpan("The history has not been scanned yet.", DIM)]];
  const { places, problems, notice, announcement, warnings } = status;
  const warned = warnings.map((warning) => [toSafeSpan(warning, WARNING)]);
  const unread = problems.map(({ path, reason }) => [
    toSafeSpan(shortenPath(path, home)),
    toSpan(": "),
    toSafeSpan(reason, ERROR),
  ]);
  return [
    ...[notice, announcement].flatMap((text) => (text ? [...wrap([toSafeSpan(text, WARNING)], width), []] : [])),
    ...renderSection("Warnings", warned, width),
    ...renderSection("Could not be read", unread, width),
    ...(warned.length + unread.length === 0 ? [[toSpan("No problems so far.", DIM)], []] : []),
    [toSpan("Looked in", BOLD)],
    ...renderPlaces(sortPlaces(places), home, width),
  ];
}
