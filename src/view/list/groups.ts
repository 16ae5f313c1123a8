import type { Line } from "../../model/line.ts";
import type { Listing, ListRow } from "../protocol.ts";
import { type BrowserState, getListLayout } from "../state.ts";
import { formatDateGroup } from "../times.ts";
import { wrap } from "../transcript/wrap.ts";
import { getKeyLabel } from "../widgets/bindings.ts";
import { indent, joinWithDots, toSafeSpan, WARNING } from "../widgets/theme.ts";
import type { ListShape } from "../widgets/window.ts";
import { findHeadIndex } from "./folding.ts";
import { SORT_LABELS } from "./order.ts";
import { countRowLines } from "./row-lines.ts";

/** A shorter list has no date headings. */
const ROOM_FOR_DATES = 16;
/** The cells of a rule around its label. */
const RULE_MARGIN = 6;

function formatWasOpenLabel(state: BrowserState, { session }: ListRow): string {
  if (session.remote) return `was open on ${session.remote}`;
  const { sessions = [], rebooted = true } = state.status?.wasOpen ?? {};
  const names = rebooted ? ["open when this machine stopped", "open before the reboot"] : ["open before a crash"];
  const action = `${getKeyLabel(state, "actions.reopen")} reopens ${sessions.length === 1 ? "it" : "them"}`;
  const rest = sessions.length === 0 || state.picking ? "" : `: ${sessions.length} (${action})`;
  const room = getListLayout(state).list.width - RULE_MARGIN - rest.length;
  return (names.find((name) => name.length <= room) ?? "was open") + rest;
}

function getGroupLabel(state: BrowserState, listing: Listing, index: number): string | null {
  const row = listing.rows[findHeadIndex(listing.rows, index)];
  if (!row) return null;
  if (row.group === "live" || row.group === "pinned") return row.group;
  if (row.group === "was-open") return formatWasOpenLabel(state, row);
  const { sort, scope, byProject } = listing.request;
  if (byProject) return row.project || "no project";
  const project = scope === "project" ? state.status?.project : null;
  const [top = row] = listing.rows;
  // Filters alone leave nothing to rank by.
  const byDate = sort === "newest" || (sort === "best" && !listing.ranked && top.hit === null);
  const hasRoom = byDate && getListLayout(state).list.height >= ROOM_FOR_DATES;
  const when = hasRoom ? formatDateGroup(row.session.modifiedAt, state.now) : null;
  const order = SORT_LABELS[byDate ? "newest" : sort];
  if (listing.ranked) return when ?? order;
  if (row.group === "here") return when ?? row.project;
  if (project) return when ? `elsewhere · ${when}` : "elsewhere";
  return when ?? order;
}

/** The rule above a row. The first row on screen always has one, so that its group is known. */
export function getGroupHeading(state: BrowserState, index: number, first: boolean): string | null {
  if (!state.listing || state.size.rows < 12) return null;
  const group = getGroupLabel(state, state.listing, index);
  return first || group !== getGroupLabel(state, state.listing, index - 1) ? group : null;
}

/** Renders the notes above the rows that say how the query was interpreted. They are wrapped, never truncated. */
export function renderQueryNotes(state: BrowserState): Line[] {
  const { list } = getListLayout(state);
  const line = joinWithDots((state.listing?.understood ?? []).map((text) => toSafeSpan(text, WARNING)));
  return line.length > 0 ? indent(wrap(line, list.width - 2)).slice(0, Math.max(1, list.height - 3)) : [];
}

export function getListShape(state: BrowserState): Required<ListShape> {
  const rows = state.listing?.rows ?? [];
  const { width, height } = getListLayout(state).list;
  return {
    count: rows.length,
    height: height - renderQueryNotes(state).length,
    countLines: (index, first) =>
      countRowLines(rows[index], width) + (getGroupHeading(state, index, first) === null ? 0 : 1),
  };
}

/** The index of the row that each line of the list belongs to. */
export function mapLinesToRows(state: BrowserState): number[] {
  const { count, height, countLines } = getListShape(state);
  const { top } = state.selection;
  const owners: number[] = [];
  for (let index = top; index < count; index++) {
    const lines = countLines(index, index === top);
    if (owners.length + lines > height && index > top) break;
    owners.push(...Array<number>(lines).fill(index));
  }
  return owners;
}
