/** Reads the records around a position, with one row for each of their texts. */

import type { Row, Rows } from "../command/result.ts";
import { getVaultFolder } from "../config/context.ts";
import type { Entry } from "../model/event.ts";
import { getEntryKind, listFragments } from "../model/event.ts";
import type { LessonEvidence } from "../model/lesson.ts";
import type { Session } from "../model/session.ts";
import { UserError } from "../model/user-error.ts";
import type { History } from "../search/history.ts";
import type { TextPosition } from "../search/position.ts";
import { resolvePosition } from "../search/position.ts";
import type { StoredEntry } from "../store/chunk.ts";
import { TEXT_KIND } from "../store/text-kinds.ts";
import { readLessons } from "../vault/lessons.ts";

const COLUMNS = ["record", "fragment", "kind", "text", "selected", "match_start", "match_end"];

type ContextOptions = Readonly<{ context: number; thinking: boolean }>;

function readNeighbours(
  { texts }: History,
  session: Session,
  centre: StoredEntry,
  { context, thinking }: ContextOptions,
): StoredEntry[] {
  const isShown = ({ entry }: StoredEntry) =>
    listFragments(entry).length > 0 && (thinking || entry.type !== "thinking");
  const { number } = centre;
  for (let reach = 2 * context; ; reach *= 4) {
    const before = texts.readEntries(session.row, number - reach, number).filter(isShown);
    const after = texts.readEntries(session.row, number + 1, number + 1 + reach).filter(isShown);
    const enough =
      (before.length >= context || reach >= number) &&
      (after.length >= context || number + reach >= session.entryCount);
    if (enough) return [...before.slice(Math.max(0, before.length - context)), centre, ...after.slice(0, context)];
  }
}

function toRows({ number, entry }: StoredEntry, place: TextPosition): Row[] {
  return listFragments(entry).map((text, fragment) => {
    const selected = number === place.stored.number && fragment === place.fragment;
    const [start = null, end = null] = selected ? place.range.map((at) => Buffer.byteLength(text.slice(0, at))) : [];
    return {
      record: number + 1,
      fragment: fragment + 1,
      kind: getEntryKind(entry),
      text,
      selected,
      match_start: start,
      match_end: end,
      marked: selected ? place.range : null,
    };
  });
}

const removeWhitespace = (text: string) => text.replace(/\s+/g, "");

/** A quote can be shortened or masked, so only its start is compared. */
function containsQuote(entry: Entry, { quote }: LessonEvidence): boolean {
  const [start = ""] = quote.replace(/^(Failed|Worked): /, "").split(/…|\[redacted/, 1);
  const text = entry.type === "call" ? entry.command : entry.type === "prompt" ? entry.text : undefined;
  return text !== undefined && start !== "" && removeWhitespace(text).includes(removeWhitespace(start));
}

/**
 * Finds the entry of a lesson's evidence by its quote and its time. A lesson stores its positions permanently, but
 * entry numbers shift when a new release parses more of a transcript.
 */
function findEvidencePlace({ context, texts }: History, session: Session, position: string): TextPosition | undefined {
  const evidence = readLessons(getVaultFolder(context))
    .flatMap((lesson) => lesson.evidence)
    .find((each) => each.position === position.trim() && each.session === session.key);
  if (!evidence) return undefined;
  const measureTimeDistance = ({ entry }: StoredEntry) => Math.abs((entry.at ?? evidence.at) - evidence.at);
  let stored: StoredEntry | undefined;
  for (const each of texts.streamEntries(session.row, [TEXT_KIND.user, TEXT_KIND.input]))
    if ((!stored || measureTimeDistance(each) < measureTimeDistance(stored)) && containsQuote(each.entry, evidence))
      stored = each;
  return stored && { stored, fragment: 0, range: [0, 0] };
}

function findPlace(history: History, session: Session, position: string): TextPosition {
  try {
    return resolvePosition(history.texts, session, position);
  } catch (error) {
    const place = error instanceof UserError && findEvidencePlace(history, session, position);
    if (!place) throw error;
    return place;
  }
}

export function readRecordsAround(history: History, session: Session, position: string, around: ContextOptions): Rows {
  const place = findPlace(history, session, position);
  const rows = readNeighbours(history, session, place.stored, around).flatMap((stored) => toRows(stored, place));
  return { type: "rows", layout: "records", columns: COLUMNS, rows };
}
