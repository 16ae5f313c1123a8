/** Draws what a live session is doing: its state cell and second line in the list, and its lines in the preview. */

import { pluralize } from "../../model/amounts.ts";
import { groupBy } from "../../model/group-by.ts";
import { justifyLine, type Line, measureLine, type Style, toSpan } from "../../model/line.ts";
import { describeOverlap, type FileOverlap, getCallKey, isWaiting } from "../../model/live-activity.ts";
import { getBaseName } from "../../model/paths.ts";
import type { StateName } from "../../model/session.ts";
import type { Step } from "../../model/step.ts";
import { DAY, HOUR, MINUTE } from "../../model/time-spec.ts";
import type { ListRow } from "../protocol.ts";
import { formatAge, formatTimeSpan } from "../times.ts";
import type { PendingCall } from "../transcript/call-head.ts";
import { DIM, ERROR, SPACE, THEME, toSafeSpan, WARNING } from "../widgets/theme.ts";
import { renderQuotaStop } from "./limit-cells.ts";

const { waiting: WAITING, working: WORKING } = THEME;

/** The cells of the state and its duration, as in "waiting 12m". */
export const STATE_CELL_WIDTH = 11;
const OVERLAPS_SHOWN = 3;

function getStateStyle(state: StateName): Style {
  return isWaiting(state) ? WAITING : state === "working" ? WORKING : state === "stopped" ? THEME.stopped : DIM;
}

/** At most three cells. */
function formatElapsed(since: number, now: number): string {
  if (now - since < MINUTE) return "<1m";
  const age = formatAge(since, now);
  return age.length > 3 ? `${Math.floor((now - since) / (7 * DAY))}w` : age;
}

/** Null unless the session is live. `short` leaves only the duration, in three cells. */
export function renderStateCell({ state, activity }: ListRow, now: number, short = false): Line | null {
  if (!activity) return null;
  const elapsed = formatElapsed(activity.since, now).padStart(3);
  const name = isWaiting(state) ? "waiting" : state;
  return [toSpan(short ? elapsed : name.padEnd(STATE_CELL_WIDTH - elapsed.length) + elapsed, getStateStyle(state))];
}

/** When the next duration on screen changes. Other times are only kept to the minute. */
export function findNextTick(rows: readonly ListRow[], now: number): number {
  const recent = rows.flatMap(({ activity }) => (activity && now - activity.since < HOUR ? activity.since : []));
  return Math.min(
    now + MINUTE,
    ...recent.map((since) => since + MINUTE * Math.max(1, Math.floor((now - since) / MINUTE) + 1)),
  );
}

const getOverlapStyle = ({ sameFile }: FileOverlap) => (sameFile ? ERROR : WARNING);

/** Names the file only if that takes no more than `room` cells. */
function renderOverlapFlag(overlaps: readonly FileOverlap[], room: number): Line {
  const [first] = overlaps;
  if (!first) return [];
  const count = new Set(overlaps.flatMap(({ path, sameFile }) => (sameFile === first.sameFile ? path : []))).size;
  const label = first.sameFile ? "same file" : "overlap";
  const full = [
    toSafeSpan(`${label}: ${getBaseName(first.path)}${count > 1 ? ` +${count - 1}` : ""}`, getOverlapStyle(first)),
  ];
  return measureLine(full) <= room ? full : [toSpan(label, getOverlapStyle(first))];
}

/** In a search, a row's second line is its match. */
export function hasActivityLine({ activity, awaitsQuota, hit }: ListRow): boolean {
  return !hit && Boolean(awaitsQuota || activity?.detail || activity?.overlaps.length);
}

/** The second line of a live row, in `width` cells: what waits or runs, and at the right any file that it shares. */
export function renderActivityLine(row: ListRow, width: number, now: number): Line {
  if (row.awaitsQuota) return renderQuotaStop(row, now);
  const { state, activity } = row;
  const { detail, overlaps = [] } = activity ?? {};
  const loud = isWaiting(state);
  const label = detail?.label === "error" ? ERROR : loud ? WAITING : DIM;
  const left = detail ? [toSafeSpan(`${detail.label}:`, label), SPACE, toSafeSpan(detail.text, loud ? {} : DIM)] : [];
  return justifyLine(left, renderOverlapFlag(overlaps, width - measureLine(left) - 2), width);
}

const STATE_PHRASES: Readonly<Partial<Record<StateName, string>>> = {
  approval: "waiting for your approval",
  input: "waiting for your answer",
  working: "working",
};

/** Says what a live session is in the middle of, and since when. Null if it is between turns. */
export function describeLiveState({ state, activity }: ListRow, now: number): string | null {
  const phrase = STATE_PHRASES[state];
  return activity && phrase ? `${phrase} since ${formatTimeSpan(activity.since, activity.since, now)}` : null;
}

/** One line for each file that another live session edits too. */
export function renderOverlaps({ activity }: ListRow): Line[] {
  const files = groupBy(activity?.overlaps ?? [], ({ path, sameFile }) => `${sameFile} ${path}`);
  const lines = [...files.values()].map((group) =>
    group.slice(0, 1).map((first) => {
      const others = group.map(({ other }) => other);
      return toSafeSpan(describeOverlap(first.path, others, first.sameFile), getOverlapStyle(first));
    }),
  );
  if (lines.length <= OVERLAPS_SHOWN) return lines;
  const more = pluralize(lines.length - OVERLAPS_SHOWN + 1, "more file");
  return [...lines.slice(0, OVERLAPS_SHOWN - 1), [toSpan(`and ${more}`, WARNING)]];
}

/** Undefined unless the step is a call that the live session is waiting on. */
export function describePendingCall(row: ListRow | undefined, step: Step): PendingCall | undefined {
  const place = step.type === "call" && !step.result ? row?.activity?.pendingCalls.indexOf(getCallKey(step)) : -1;
  if (!row || place === undefined || place < 0) return undefined;
  if (!isWaiting(row.state)) return { labels: [[toSpan("running", WORKING)]] };
  if (place > 0) return { labels: [[toSpan("pending", DIM)]] };
  const full = row.state === "approval" ? "waiting for approval" : "waiting for an answer";
  return { labels: [[toSpan(full, WAITING)], [toSpan("waiting", WAITING)]], needsUser: true };
}

export function renderLiveCounts({ waiting = 0, working = 0 } = {}) {
  return [
    waiting > 0 ? toSpan(`${waiting} waiting`, WAITING) : null,
    working > 0 ? toSpan(`${working} working`, WORKING) : null,
  ];
}
