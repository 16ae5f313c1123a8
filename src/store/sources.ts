/** Which sources the index holds, and in what state. */
import { crc32 } from "node:zlib";
import type { ReadProblem } from "../model/session.ts";
import { readVerifiedText } from "./checksum.ts";
import type { Index } from "./database.ts";
import { TABLES_BY_SOURCE } from "./schema.ts";
import { dropBloomFilter } from "./segments.ts";
import { assignUsageOwners, listSharingSources } from "./usage-dedup.ts";
import { removeSourceWords } from "./word-documents.ts";

export type RootName = Readonly<{ agent: string; path: string; plugin?: string }>;
/** The files that a reader looked for, and whether each existed. */
export type FileDependencies = Readonly<Record<string, boolean>>;
export type KnownSource = Readonly<{ id: number; path: string; fingerprint: string; needs: FileDependencies | null }>;

export function findRoot(index: Index, root: RootName): number | undefined {
  return index.queryValue("SELECT id FROM roots WHERE agent = ? AND path = ?", root.agent, root.path);
}

export function ensureRoot(index: Index, root: RootName): number {
  return findRoot(index, root) ?? index.run("INSERT INTO roots (agent, path) VALUES (?, ?)", root.agent, root.path);
}

type Stamped = Readonly<{ key: string; path: string; fingerprint: string }>;

export const checksumSource = ({ key, path, fingerprint }: Stamped): number => crc32(`${key}\n${path}\n${fingerprint}`);

/** Summarizes a set of sources. Comparing two summaries is several times faster than comparing the sources. */
export type SourceSetChecksum = readonly [count: number, sumOfStamps: number];

export function checksumSourceSet(sources: readonly Stamped[]): SourceSetChecksum {
  return [sources.length, sources.reduce((sum, source) => sum + checksumSource(source), 0)];
}

export function matchesSourceSet(index: Index, root: RootName, sourceChecksum: SourceSetChecksum): boolean {
  const sql = "SELECT count(stamp), total(stamp) FROM sources WHERE root = ?";
  const [count, total] = index.queryRows<[number, number]>(sql, findRoot(index, root) ?? 0)[0] ?? [];
  return count === sourceChecksum[0] && total === sourceChecksum[1];
}

export function countSources(index: Index, root: RootName): number {
  return index.queryValue<number>("SELECT count(*) FROM sources WHERE root = ?", findRoot(index, root) ?? 0) ?? 0;
}

export function listFileDependencies(index: Index, root: RootName): FileDependencies[] {
  const sql = "SELECT needs FROM sources WHERE root = ? AND needs IS NOT NULL";
  return index.queryColumn<string>(sql, findRoot(index, root) ?? 0).map((json) => JSON.parse(json));
}

export function listParts(index: Index, root: RootName): [key: string, ids: string[]][] {
  const sql = `SELECT key, parts FROM sources INDEXED BY sources_with_parts
    WHERE root = ? AND parts IS NOT NULL ORDER BY key`;
  const rows = index.queryRows<[string, string]>(sql, findRoot(index, root) ?? 0);
  return rows.map(([key, json]) => [key, JSON.parse(json)]);
}

/** Causes a source to be read again when one of these files appears or disappears. */
export function addFileDependencies(index: Index, root: RootName, key: string, needs: FileDependencies): void {
  const sql = "UPDATE sources SET needs = json_patch(coalesce(needs, '{}'), ?) WHERE root = ? AND key = ?";
  index.run(sql, JSON.stringify(needs), findRoot(index, root) ?? 0, key);
}

/** By key: all of a root's, or those with the given keys. */
export function readKnownSources(index: Index, root: RootName, keys?: readonly string[]): Map<string, KnownSource> {
  const rows = index.queryJsonList<[string, number, string, string, string | null]>(
    `SELECT json_group_array(json_array(key, id, path, fingerprint, needs)) FROM sources
     WHERE root = ? AND fingerprint IS NOT NULL ${keys ? "AND key IN (SELECT value FROM json_each(?))" : ""}`,
    findRoot(index, root) ?? 0,
    ...(keys ? [JSON.stringify(keys)] : []),
  );
  const known = new Map<string, KnownSource>();
  for (const row of rows) {
    known.set(row[0], { id: row[1], path: row[2], fingerprint: row[3], needs: row[4] ? JSON.parse(row[4]) : null });
  }
  return known;
}

function listProblems(index: Index, root: RootName, clause: string): ReadProblem[] {
  const sql = `SELECT path, problem FROM sources WHERE root = ? AND problem IS NOT NULL ${clause}`;
  const rows = index.queryRows<[string, string]>(sql, findRoot(index, root) ?? 0);
  return rows.map(([path, reason]) => ({ agent: root.agent, path, reason }));
}

export const listSourceProblems = (index: Index, root: RootName) => listProblems(index, root, "ORDER BY path");

/** The sources that produced no session because of an error. */
export function listUnreadSources(index: Index, root: RootName): ReadProblem[] {
  return listProblems(index, root, "AND id NOT IN (SELECT source FROM sessions)");
}

export function readProgress(index: Index, source: number): string | undefined {
  return readVerifiedText(index.queryValue("SELECT state FROM progress WHERE source = ?", source));
}

/** The huge sources that have grown since all of their bytes were last checked. */
export function listUnverified(index: Index, root: RootName): [source: number, path: string][] {
  const sql = "SELECT id, path FROM progress CROSS JOIN sources ON id = source WHERE unverified AND root = ?";
  return index.queryRows<[number, string]>(sql, findRoot(index, root) ?? 0);
}

export function markVerified(index: Index, source: number): void {
  index.run("UPDATE progress SET unverified = 0 WHERE source = ?", source);
}

/** Makes the next refresh read a source from its start. */
export function invalidateSource(index: Index, source: number): void {
  index.run("DELETE FROM progress WHERE source = ?", source);
  index.run("UPDATE sources SET fingerprint = '', stamp = 0, copied = NULL WHERE id = ?", source);
}

export function removeChunk(index: Index, chunk: number): void {
  index.run("DELETE FROM chunks WHERE id = ?", chunk);
  dropBloomFilter(index, chunk);
}

export function removeSource(index: Index, source: number): void {
  const sharers = listSharingSources(index, source, 0);
  for (const chunk of index.queryColumn<number>("SELECT id FROM chunks WHERE source = ?", source))
    removeChunk(index, chunk);
  removeSourceWords(index, source);
  for (const table of TABLES_BY_SOURCE) index.run(`DELETE FROM ${table} WHERE source = ?`, source);
  index.run("DELETE FROM sources WHERE id = ?", source);
  for (const sharer of sharers) assignUsageOwners(index, sharer, { shares: true });
}

/** Removes the partial sources that a crashed writer left. The caller holds the writer lock. */
export function removeUnfinished(index: Index): void {
  for (const id of index.queryColumn<number>("SELECT id FROM sources WHERE fingerprint IS NULL"))
    removeSource(index, id);
}
