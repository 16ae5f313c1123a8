/** Where the history was looked for, and what could not be read. */

import { counted } from "../model/amounts.ts";
import { fit, type Line, span } from "../model/line.ts";
import { shortPath } from "../model/paths.ts";
import type { Place } from "../model/session.ts";
import { textWidth } from "../model/width.ts";
import type { Status } from "./news.ts";
import { wrap } from "./transcript/wrap.ts";
import { BOLD, DIM, ERROR, indent, safe, WARNING } from "./widgets/look.ts";

const PROBLEMS_SHOWN = 200;

export function placeLines(places: readonly Place[], home: string, width: number): Line[] {
  const widest = (text: (place: Place) => string) => Math.max(0, ...places.map((place) => textWidth(text(place))));
  const agentWidth = widest((place) => place.agent);
  const room = width - agentWidth - widest((place) => place.found) - 6;
  const pathWidth = Math.min(
    Math.max(12, room),
    widest((place) => shortPath(place.path, home)),
  );
  return places.map(({ agent, path, found }) => [
    span(`  ${agent.padEnd(agentWidth)}  `, BOLD),
    ...fit([safe(shortPath(path, home))], pathWidth),
    span("  "),
    safe(found, DIM),
  ]);
}

export function sourceLines(status: Status | null, home: string, width: number): Line[] {
  if (!status) return [[span("The history has not been looked at yet.", DIM)]];
  const { places, problems, notice } = status;
  const listed = problems
    .slice(0, PROBLEMS_SHOWN)
    .flatMap(({ path, reason }) => wrap([safe(shortPath(path, home)), span(": "), safe(reason, ERROR)], width - 2));
  const more = problems.length - PROBLEMS_SHOWN;
  return [
    ...(notice ? [...wrap([safe(notice, WARNING)], width), []] : []),
    [span("Looked in", BOLD)],
    ...placeLines(places, home, width),
    [],
    problems.length > 0 ? [span("Could not be read", BOLD)] : [span("No problems so far.", DIM)],
    ...indent(indent(listed)),
    ...(more > 0 ? [[span(`  and ${counted(more, "more file")}`, DIM)]] : []),
  ];
}
