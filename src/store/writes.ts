/** Puts what was read into the index. The caller holds a write transaction. */

import { win32 } from "node:path";
import type { Action, Time, Usage } from "../model/event.ts";
import type { LimitReading } from "../model/limits.ts";
import type { Link } from "../model/link.ts";
import type { Range } from "../model/normalize.ts";
import type { COMPUTED_FIELDS, FieldValues, ReportedFacts } from "../model/session-fields.ts";
import { addChecksum } from "./checksum.ts";
import type { PackedChunk } from "./chunk-builder.ts";
import type { Index } from "./database.ts";
import { saveEditedNames } from "./edited-names.ts";
import { putLimit } from "./limits.ts";
import { addLink, applySummaries } from "./links.ts";
import { addBloomFilters, type ChunkFilter } from "./segments.ts";
import { encodeSession, WRITTEN_COLUMNS } from "./session-columns.ts";
import {
  checksumSource,
  ensureRoot,
  type FileDependencies,
  type RootName,
  removeChunk,
  removeSource,
} from "./sources.ts";
import { TEXT_KIND } from "./text-kinds.ts";
import { addUsage, putRunningTotal, putUnlistedUsage } from "./usage.ts";
import { assignUsageOwners, hasCopies, listSharingSources } from "./usage-dedup.ts";
import { addWordDocuments, FIELD, removeChunkWords, replaceLabel, type WordDocument } from "./word-documents.ts";

export type OutcomeColumns = [
  result: number,
  interim: number | null,
  failed: number,
  cause: string | null,
  exitCode: number | null,
  childId: string | null,
  resultKind: number,
  at: Time,
  running: number,
];
type CallRow = readonly [at: Time, name: string, action: Action, command: string | null, folder: string | null];

/** New rows of one source. Maps are by entry number. */
export class SourceRows {
  readonly chunks: PackedChunk[] = [];
  /** Partly filled chunks whose entries have moved into the new ones. */
  readonly replacedChunks: number[] = [];
  readonly prompts = new Map<number, Time>();
  readonly calls = new Map<number, CallRow>();
  /** By the number of the call, which may be in the index already. */
  readonly outcomes = new Map<number, OutcomeColumns>();
  readonly files: [call: number, path: string][] = [];
  readonly links: [entry: number, link: Link][] = [];
  readonly usage: [number: number, entry: number, usage: Usage][] = [];
  readonly runningTotals: Usage[] = [];
  readonly limits: LimitReading[] = [];
  bytes = 0;
}

export type SessionRow = ReportedFacts &
  FieldValues<typeof COMPUTED_FIELDS> &
  Readonly<{ markedEntries: number; markedUsage: number; rewound: readonly Range[]; activity: readonly number[] }>;

export type SourceResult = Readonly<{
  path: string;
  fingerprint: string;
  writtenAt: number;
  needs: FileDependencies;
  parts?: readonly string[];
  problem: string | null;
  progress: string | null;
  /** An edit in the middle of the file may have been missed. */
  unverified?: boolean;
  /** Null if the source holds no session. */
  session: SessionRow | null;
  /** The session that a source without one of its own worked for. */
  parentId?: string;
  /** The number of the first usage that this reading added. */
  firstNewUsage: number;
}>;

export function beginSource(index: Index, root: RootName, key: string): number {
  return index.run("INSERT INTO sources (root, key, path) VALUES (?, ?, '')", ensureRoot(index, root), key);
}

const NO_OUTCOME = [null, null, null, null, null, null, null, null, null];

/** Rows that a transaction collects, because writing them together at the end is faster. */
export type DeferredWrites = Readonly<{ filters: ChunkFilter[]; documents: WordDocument[] }>;

export function writeDeferred(index: Index, { filters, documents }: DeferredWrites): void {
  addBloomFilters(index, filters);
  addWordDocuments(index, documents);
}

export function addRows(index: Index, source: number, rows: SourceRows, { filters, documents }: DeferredWrites): void {
  for (const chunk of rows.replacedChunks) {
    removeChunk(index, chunk);
    removeChunkWords(index, source, chunk);
  }
  for (const { textKind, first, last, full, body, signature, words } of rows.chunks) {
    const sql = "INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?, ?, ?)";
    const id = index.run(sql, source, textKind, first, last, +full, body);
    if (signature) filters.push([id, source, textKind, signature]);
    if (words)
      documents.push({ source, field: textKind === TEXT_KIND.user ? FIELD.prompt : FIELD.reply, origin: id, words });
  }
  for (const [entry, at] of rows.prompts) index.run("INSERT INTO prompts VALUES (?, ?, ?)", source, entry, at);
  for (const [entry, call] of rows.calls) {
    const outcome = rows.outcomes.get(entry) ?? NO_OUTCOME;
    index.run(
      "INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      source,
      entry,
      ...call,
      ...outcome,
    );
  }
  for (const [entry, outcome] of rows.outcomes) {
    if (rows.calls.has(entry)) continue;
    const sql = `UPDATE calls SET (result, interim, failed, cause, exit_code, child_id, result_kind, answered_at, running)
      = (?, ?, ?, ?, ?, ?, ?, ?, ?) WHERE source = ? AND entry = ?`;
    index.run(sql, ...outcome, source, entry);
  }
  for (const [entry, path] of rows.files)
    index.run("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", source, entry, path);
  for (const [entry, link] of rows.links) addLink(index, source, entry, link);
  for (const [number, entry, usage] of rows.usage) addUsage(index, source, number, entry, usage);
  for (const total of rows.runningTotals) putRunningTotal(index, source, total);
  for (const reading of rows.limits) putLimit(index, source, reading);
}

const NAMES = [...WRITTEN_COLUMNS, "marked_entries", "marked_usage"];
const PUT_SESSION = `INSERT INTO sessions (source, ${NAMES}) VALUES (?, ${NAMES.map(() => "?")})
  ON CONFLICT DO UPDATE SET (${NAMES}) = (${NAMES.map((name) => `excluded.${name}`)})`;

function putSession(index: Index, source: number, session: SessionRow): void {
  index.run(PUT_SESSION, source, encodeSession(session), session.markedEntries, session.markedUsage);
  const timeline = [JSON.stringify(session.rewound), JSON.stringify(session.activity)];
  index.run("REPLACE INTO timelines VALUES (?, ?, ?)", source, timeline);
}

/** Makes a source's rows visible, in place of any earlier reading of it. */
export function commitSource(index: Index, source: number, result: SourceResult, { documents }: DeferredWrites): void {
  const { path, fingerprint, writtenAt, needs, problem, progress, unverified, session, firstNewUsage } = result;
  const earlier = index.queryColumn<number>(
    "SELECT old.id FROM sources new JOIN sources old USING (root, key) WHERE new.id = ? AND old.id <> new.id",
    source,
  );
  for (const old of earlier) removeSource(index, old);
  const needed = Object.keys(needs).length > 0 ? JSON.stringify(needs) : null;
  const key = index.queryValue<string>("SELECT key FROM sources WHERE id = ?", source) ?? "";
  const sql =
    "UPDATE sources SET path = ?, fingerprint = ?, stamp = ?, needs = ?, problem = ?, written_at = ?, copied = NULL WHERE id = ?";
  index.run(sql, path, fingerprint, checksumSource({ key, path, fingerprint }), needed, problem, writtenAt, source);
  if (result.parts) index.run("UPDATE sources SET parts = ? WHERE id = ?", JSON.stringify(result.parts), source);
  if (progress) index.run("REPLACE INTO progress VALUES (?, ?, ?)", source, unverified ? 1 : 0, addChecksum(progress));
  else index.run("DELETE FROM progress WHERE source = ?", source);
  putUnlistedUsage(index, source, session ? undefined : result.parentId);
  if (!session) return;

  putSession(index, source, session);
  const editedNames = saveEditedNames(index, source, session.cwd ?? null);
  documents.push(
    ...applySummaries(index, source),
    ...replaceLabel(index, source, FIELD.files, editedNames.map((name) => win32.basename(name)).join(" ")),
  );
  // The last earlier usage may have been revised. Among copies, an append can change which is the original.
  const from = firstNewUsage > 0 && hasCopies(index, source) ? 0 : firstNewUsage - 1;
  const sharers = listSharingSources(index, source, from);
  assignUsageOwners(index, source, { shares: sharers.length > 0 });
  for (const sharer of sharers) assignUsageOwners(index, sharer, { shares: true });
}
