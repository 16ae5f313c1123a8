/** Names a session's origin and what came of it. */
import { pluralize } from "../model/amounts.ts";
import { type Line, measureLine, toSpan, truncate } from "../model/line.ts";
import type { Session } from "../model/session.ts";
import type { Relation } from "../search/threads.ts";
import type { ThreadLink } from "./protocol.ts";
import type { Direction } from "./widgets/bindings.ts";
import { ACCENT, DIM, renderRule, toSafeSpan } from "./widgets/theme.ts";

const PHRASES: Readonly<Record<Relation, readonly [origin: string, successor: string]>> = {
  fork: ["forked from", "forked into"],
  plan: ["planned in", "plan carried out in"],
  handoff: ["handed off from", "handed off to"],
  move: ["moved from", "moved to"],
  continuation: ["continues", "continued in"],
};

export function describeRelation({ direction, relation }: Omit<ThreadLink, "row">): string {
  return PHRASES[relation][direction > 0 ? 1 : 0];
}

/** The agent is named if it is another one. The title of a hidden session stays off the screen until it is asked for. */
export function nameLinked(linked: Session, from: Session): string {
  const title = linked.hidden && !from.hidden ? "a hidden session" : linked.title || "(no prompt)";
  return linked.agent === from.agent ? title : `${linked.agent}: ${title}`;
}

/** `‹ forked from Title`. Of several successors, it names the newest and counts the rest. */
export function renderLinks(all: readonly ThreadLink[], direction: Direction, from: Session, width: number): Line {
  const links = all.filter((link) => link.direction === direction);
  const newest = links.at(-1);
  if (!newest) return [];
  const more = links.length > 1 ? [toSpan(` and ${pluralize(links.length - 1, "other")}`, DIM)] : [];
  const start = [toSpan(direction > 0 ? "› " : "‹ ", ACCENT), toSpan(`${describeRelation(newest)} `, DIM)];
  return [
    ...truncate([...start, toSafeSpan(nameLinked(newest.row.session, from))], width - measureLine(more)),
    ...more,
  ];
}

/** The rule under the reader, with the origin at its left and the successors at its right. */
export function renderLinksRule(links: readonly ThreadLink[], from: Session, width: number): Line {
  const room = width - 13;
  const origin = renderLinks(links, -1, from, room);
  const successors = renderLinks(links, 1, from, Math.max(room >> 1, room - measureLine(origin)));
  return renderRule(width, origin, successors);
}
