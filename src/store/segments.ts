/**
 * Each new Bloom filter has its own row. Once there are enough, they are merged into a closed segment, which has one
 * row for each slice of all its filters, and one row that lists its members.
 */

import { buildBloomFilter, SLICES } from "./bloom-filter.ts";
import { MEMBER_FIELDS } from "./candidates.ts";
import { addChecksum, verifyChecksum } from "./checksum.ts";
import { Chunk } from "./chunk.ts";
import type { Index } from "./database.ts";
import { assignFreshTrigrams, dropTrigrams, FRESH, flushTrigrams } from "./trigrams.ts";

export const SEGMENT_SIZE = 1024;
const MEMBER_LIST = SLICES;

export type ChunkFilter = [chunk: number, source: number, textKind: number, bits: Buffer];

const getSliceId = (segment: number, slice: number) => segment * 2 * SLICES + slice;

export function readSlice(index: Index, segment: number, slice: number): Buffer {
  return verifyChecksum(index.queryValue("SELECT bits FROM slices WHERE id = ?", getSliceId(segment, slice)));
}

/** `offsets` are where each member begins in a slice, and where the last ends. */
export type Members = Readonly<{ members: Uint32Array; offsets: Uint32Array }>;

export function readMembers(index: Index, segment: number): Members {
  const members = new Uint32Array(new Uint8Array(readSlice(index, segment, MEMBER_LIST)).buffer);
  const offsets = new Uint32Array(members.length / MEMBER_FIELDS + 1);
  for (let i = 1; i < offsets.length; i++) offsets[i] = (offsets[i - 1] ?? 0) + (members[i * MEMBER_FIELDS - 1] ?? 0);
  return { members, offsets };
}

/** Copies each slice of a Bloom filter to `offset` in that slice of `all`. */
function scatterSlices(bits: Uint8Array, all: Uint8Array, offset: number): void {
  const width = (bits.length / SLICES) | 0;
  const step = (all.length / SLICES) | 0;
  for (let from = 0, start = offset; from < bits.length; start += step) {
    for (let to = start; to < start + width; ) all[to++] = bits[from++] ?? 0;
  }
}

function writeSegment(index: Index, filters: readonly ChunkFilter[], dead = 0): void {
  const first = filters[0]?.[0];
  if (first === undefined) return;
  const sliceBytes = filters.reduce((sum, row) => sum + row[3].length / SLICES, 0);
  const all = Buffer.allocUnsafeSlow(sliceBytes * SLICES);
  let offset = 0;
  for (const [, , , bits] of filters) {
    scatterSlices(bits, all, offset);
    offset += bits.length / SLICES;
  }
  const insert = (slice: number, bits: Uint8Array) =>
    index.run("INSERT INTO slices VALUES (?, ?)", getSliceId(first, slice), addChecksum(bits));
  for (let slice = 0; slice < SLICES; slice++)
    insert(slice, all.subarray(slice * sliceBytes, (slice + 1) * sliceBytes));
  const members = filters.flatMap(([chunk, source, textKind, bits]) => [chunk, source, textKind, bits.length / SLICES]);
  insert(MEMBER_LIST, new Uint8Array(Uint32Array.from(members).buffer));
  index.run("INSERT INTO segments VALUES (?, ?, ?, ?)", first, filters.at(-1)?.[0], filters.length, dead);
}

/** Rebuilds the Bloom filters of chunks, which also marks their trigrams. Deleted chunks are skipped. */
function rebuildFilters(index: Index, chunks: readonly number[]): ChunkFilter[] {
  return chunks.flatMap((chunk): ChunkFilter[] => {
    const rows = index.queryRows<[number, number, Buffer]>("SELECT source, lane, body FROM chunks WHERE id = ?", chunk);
    return rows.map(([source, kind, body]) => [chunk, source, kind, buildBloomFilter(new Chunk(body).normalized)]);
  });
}

/** Rewrites a segment without its deleted chunks. */
function compact(index: Index, first: number): void {
  const chunks = [...readMembers(index, first).members.filter((_, i) => i % MEMBER_FIELDS === 0)];
  index.run("DELETE FROM slices WHERE id BETWEEN ? AND ?", getSliceId(first, 0), getSliceId(first, MEMBER_LIST));
  index.run("DELETE FROM segments WHERE first_chunk = ?", first);
  dropTrigrams(index, first);
  const filters = rebuildFilters(index, chunks);
  flushTrigrams(index, filters[0]?.[0] ?? first);
  writeSegment(index, filters);
}

export function readFreshFilters(index: Index): ChunkFilter[] {
  return index
    .queryRows<ChunkFilter>("SELECT chunk, source, lane, bits FROM fresh_signatures ORDER BY chunk")
    .map(([chunk, source, textKind, bits]) => [chunk, source, textKind, verifyChecksum(bits)]);
}

/** Whether a chunk was added and deleted since the last segment closed. Its trigrams remain among the fresh ones. */
function hasLostFresh(index: Index): boolean {
  const sql = `SELECT seq - sealed > (SELECT count(*) FROM chunks WHERE id > sealed)
    FROM sqlite_sequence, (SELECT ifnull(max(last_chunk), 0) AS sealed FROM segments) WHERE name = 'chunks'`;
  return index.queryValue(sql) === 1;
}

/**
 * Adds the Bloom filters of the chunks that this transaction wrote. Once there are `least` fresh filters, they become a
 * segment. Also compacts the segments in which more than half of the chunks are deleted.
 */
export function addBloomFilters(index: Index, written: readonly ChunkFilter[], least = SEGMENT_SIZE): void {
  flushTrigrams(index, FRESH);
  // A source that failed midway has already been removed.
  const filters = written.filter(([chunk]) => index.queryValue("SELECT 1 FROM chunks WHERE id = ?", chunk));
  if (filters.length + (index.queryValue<number>("SELECT count(*) FROM fresh_signatures") ?? 0) >= least) {
    const all = [...readFreshFilters(index), ...filters];
    writeSegment(index, all, hasLostFresh(index) ? 1 : 0);
    assignFreshTrigrams(index, all[0]?.[0] ?? FRESH);
    index.run("DELETE FROM fresh_signatures");
  } else {
    for (const [chunk, source, textKind, bits] of filters)
      index.run("INSERT INTO fresh_signatures VALUES (?, ?, ?, ?)", chunk, source, textKind, addChecksum(bits));
  }
  for (const first of index.queryColumn<number>("SELECT first_chunk FROM segments WHERE dead * 2 > size"))
    compact(index, first);
}

/** Removes every Bloom filter and trigram of a deleted chunk. */
export function compactBloomFilters(index: Index): void {
  for (const first of index.queryColumn<number>("SELECT first_chunk FROM segments WHERE dead > 0"))
    compact(index, first);
  dropTrigrams(index, FRESH);
  rebuildFilters(index, index.queryColumn("SELECT chunk FROM fresh_signatures"));
  flushTrigrams(index, FRESH);
}

export function dropBloomFilter(index: Index, chunk: number): void {
  index.run("DELETE FROM fresh_signatures WHERE chunk = ?", chunk);
  index.run(
    `UPDATE segments SET dead = dead + 1
     WHERE first_chunk = (SELECT max(first_chunk) FROM segments WHERE first_chunk <= @chunk) AND last_chunk >= @chunk`,
    { chunk },
  );
}
