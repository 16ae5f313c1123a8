/** Which sources the index holds, and in what state. */
import { crc32 } from "node:zlib";
import type { Problem } from "../model/session.ts";
import { checkedText } from "./checksum.ts";
import type { Index } from "./database.ts";
import { TABLES_BY_SOURCE } from "./schema.ts";
import { dropSignature } from "./segments.ts";
import { settle, sharersOf } from "./usage-dedup.ts";
import { removeSourceWords } from "./word-documents.ts";

export type RootName = Readonly<{ agent: string; path: string; plugin?: string }>;
/** The files that a reader looked for, and whether each existed. */
export type Needs = Readonly<Record<string, boolean>>;
export type KnownSource = Readonly<{ id: number; path: string; fingerprint: string; needs: Needs | null }>;

export function findRoot(index: Index, root: RootName): number | undefined {
  return index.value("SELECT id FROM roots WHERE agent = ? AND path = ?", root.agent, root.path);
}

export function ensureRoot(index: Index, root: RootName): number {
  return findRoot(index, root) ?? index.run("INSERT INTO roots (agent, path) VALUES (?, ?)", root.agent, root.path);
}

type Stamped = Readonly<{ key: string; path: string; fingerprint: string }>;

export const stampOf = ({ key, path, fingerprint }: Stamped): number => crc32(`${key}\n${path}\n${fingerprint}`);

/** Summarizes a set of sources. Comparing two summaries is several times faster than comparing the sources. */
export type Census = readonly [count: number, sumOfStamps: number];

export function censusOf(sources: readonly Stamped[]): Census {
  return [sources.length, sources.reduce((sum, source) => sum + stampOf(source), 0)];
}

export function holdsExactly(index: Index, root: RootName, census: Census): boolean {
  const sql = "SELECT count(stamp), total(stamp) FROM sources WHERE root = ?";
  const [count, total] = index.rows<[number, number]>(sql, findRoot(index, root) ?? 0)[0] ?? [];
  return count === census[0] && total === census[1];
}

export function countSources(index: Index, root: RootName): number {
  return index.value<number>("SELECT count(*) FROM sources WHERE root = ?", findRoot(index, root) ?? 0) ?? 0;
}

export function needsOfSources(index: Index, root: RootName): Needs[] {
  const sql = "SELECT needs FROM sources WHERE root = ? AND needs IS NOT NULL";
  return index.column<string>(sql, findRoot(index, root) ?? 0).map((json) => JSON.parse(json));
}

export function listParts(index: Index, root: RootName): [key: string, ids: string[]][] {
  const sql =
    "SELECT key, parts FROM sources INDEXED BY sources_with_parts WHERE root = ? AND parts IS NOT NULL ORDER BY key";
  return index.rows<[string, string]>(sql, findRoot(index, root) ?? 0).map(([key, json]) => [key, JSON.parse(json)]);
}

/** Causes a source to be read again when one of these files appears or disappears. */
export function addNeeds(index: Index, root: RootName, key: string, needs: Needs): void {
  const sql = "UPDATE sources SET needs = json_patch(coalesce(needs, '{}'), ?) WHERE root = ? AND key = ?";
  index.run(sql, JSON.stringify(needs), findRoot(index, root) ?? 0, key);
}

/** By key. */
export function knownSources(index: Index, root: RootName): Map<string, KnownSource> {
  const json = index.value<string>(
    `SELECT json_group_array(json_array(key, id, path, fingerprint, needs)) FROM sources
     WHERE root = ? AND fingerprint IS NOT NULL`,
    findRoot(index, root) ?? 0,
  );
  const rows: [string, number, string, string, string | null][] = JSON.parse(json ?? "[]");
  const known = new Map<string, KnownSource>();
  for (const row of rows) {
    known.set(row[0], { id: row[1], path: row[2], fingerprint: row[3], needs: row[4] ? JSON.parse(row[4]) : null });
  }
  return known;
}

export function sourceProblems(index: Index, root: RootName): Problem[] {
  const rows = index.rows<[string, string]>(
    "SELECT path, problem FROM sources WHERE root = ? AND problem IS NOT NULL ORDER BY path",
    findRoot(index, root) ?? 0,
  );
  return rows.map(([path, reason]) => ({ agent: root.agent, path, reason }));
}

/** The sources that produced no session because of an error. */
export function unreadSources(index: Index, root: RootName): Problem[] {
  const rows = index.rows<[string, string]>(
    "SELECT path, problem FROM sources WHERE root = ? AND problem IS NOT NULL AND id NOT IN (SELECT source FROM sessions)",
    findRoot(index, root) ?? 0,
  );
  return rows.map(([path, reason]) => ({ agent: root.agent, path, reason }));
}

export function savedProgress(index: Index, source: number): string | undefined {
  return checkedText(index.value("SELECT state FROM progress WHERE source = ?", source));
}

/** The huge sources that have grown since all of their bytes were last checked. */
export function listUnverified(index: Index, root: RootName): [source: number, path: string][] {
  const sql = "SELECT id, path FROM progress CROSS JOIN sources ON id = source WHERE unverified AND root = ?";
  return index.rows<[number, string]>(sql, findRoot(index, root) ?? 0);
}

export function noteVerified(index: Index, source: number): void {
  index.run("UPDATE progress SET unverified = 0 WHERE source = ?", source);
}

/** Makes the next refresh read a source from its start. */
export function invalidateSource(index: Index, source: number): void {
  index.run("DELETE FROM progress WHERE source = ?", source);
  index.run("UPDATE sources SET fingerprint = '', stamp = 0, copied = NULL WHERE id = ?", source);
}

export function removeChunk(index: Index, chunk: number): void {
  index.run("DELETE FROM chunks WHERE id = ?", chunk);
  dropSignature(index, chunk);
}

export function removeSource(index: Index, source: number): void {
  const sharers = sharersOf(index, source, 0);
  for (const chunk of index.column<number>("SELECT id FROM chunks WHERE source = ?", source)) removeChunk(index, chunk);
  removeSourceWords(index, source);
  for (const table of TABLES_BY_SOURCE) index.run(`DELETE FROM ${table} WHERE source = ?`, source);
  index.run("DELETE FROM sources WHERE id = ?", source);
  for (const sharer of sharers) settle(index, sharer, { shares: true });
}

/** Removes the partial sources that a crashed writer left. The caller holds the writer lock. */
export function removeUnfinished(index: Index): void {
  for (const id of index.column<number>("SELECT id FROM sources WHERE fingerprint IS NULL")) removeSource(index, id);
}
