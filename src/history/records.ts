/** Reads the records around a position, with one row for each of their texts. */

import type { Row, Rows } from "../command/result.ts";
import { fragmentsOf, kindOf } from "../model/event.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import { type Place, placeAt } from "../search/position.ts";
import type { StoredEntry } from "../store/chunk.ts";
import { findEvidencePlace } from "./evidence-position.ts";

const COLUMNS = ["record", "fragment", "kind", "text", "selected", "match_start", "match_end"];

type Around = Readonly<{ context: number; thinking: boolean }>;

function neighbours(
  { texts }: History,
  session: Session,
  centre: StoredEntry,
  { context, thinking }: Around,
): StoredEntry[] {
  const counts = ({ entry }: StoredEntry) => fragmentsOf(entry).length > 0 && (thinking || entry.type !== "thinking");
  const { number } = centre;
  for (let reach = 2 * context; ; reach *= 4) {
    const before = texts.entries(session.row, number - reach, number).filter(counts);
    const after = texts.entries(session.row, number + 1, number + 1 + reach).filter(counts);
    const enough =
      (before.length >= context || reach >= number) &&
      (after.length >= context || number + reach >= session.entryCount);
    if (enough) return [...before.slice(Math.max(0, before.length - context)), centre, ...after.slice(0, context)];
  }
}

function rowsOf({ number, entry }: StoredEntry, place: Place): Row[] {
  return fragmentsOf(entry).map((text, fragment) => {
    const selected = number === place.stored.number && fragment === place.fragment;
    const [start = null, end = null] = selected ? place.range.map((at) => Buffer.byteLength(text.slice(0, at))) : [];
    const marked = selected ? place.range : null;
    return {
      record: number + 1,
      fragment: fragment + 1,
      kind: kindOf(entry),
      text,
      selected,
      match_start: start,
      match_end: end,
      marked,
    };
  });
}

function findPlace(history: History, session: Session, position: string): Place {
  try {
    return placeAt(history.texts, session, position);
  } catch (error) {
    const place = error instanceof UserError && findEvidencePlace(history, session, position);
    if (!place) throw error;
    return place;
  }
}

export function recordsAt(history: History, session: Session, position: string, around: Around): Rows {
  const place = findPlace(history, session, position);
  const rows = neighbours(history, session, place.stored, around).flatMap((stored) => rowsOf(stored, place));
  return { type: "rows", look: "records", columns: COLUMNS, rows };
}
