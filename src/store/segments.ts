/**
 * Each new Bloom filter has its own row. Once there are enough, they are merged into a closed segment, which has one
 * row for each slice of all its filters, and one row that lists its members.
 */

import { SLICES, signatureOf } from "./bloom-filter.ts";
import { MEMBER_FIELDS } from "./candidates.ts";
import { checked, withChecksum } from "./checksum.ts";
import { Chunk } from "./chunk.ts";
import type { Index } from "./database.ts";
import { dropTriples, FRESH, flushTriples, sealTriples } from "./trigrams.ts";

export const SEGMENT_SIZE = 1024;
const MEMBER_LIST = SLICES;

export type Signed = [chunk: number, source: number, lane: number, bits: Buffer];

const sliceId = (segment: number, slice: number) => segment * 2 * SLICES + slice;

export function readSlice(index: Index, segment: number, slice: number): Buffer {
  return checked(index.value("SELECT bits FROM slices WHERE id = ?", sliceId(segment, slice)));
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
function deal(bits: Uint8Array, all: Uint8Array, offset: number): void {
  const width = (bits.length / SLICES) | 0;
  const step = (all.length / SLICES) | 0;
  for (let from = 0, start = offset; from < bits.length; start += step) {
    for (let to = start; to < start + width; ) all[to++] = bits[from++] ?? 0;
  }
}

function writeSegment(index: Index, signed: readonly Signed[], dead = 0): void {
  const first = signed[0]?.[0];
  if (first === undefined) return;
  const sliceBytes = signed.reduce((sum, row) => sum + row[3].length / SLICES, 0);
  const all = Buffer.allocUnsafeSlow(sliceBytes * SLICES);
  let offset = 0;
  for (const [, , , bits] of signed) {
    deal(bits, all, offset);
    offset += bits.length / SLICES;
  }
  const insert = (slice: number, bits: Uint8Array) =>
    index.run("INSERT INTO slices VALUES (?, ?)", sliceId(first, slice), withChecksum(bits));
  for (let slice = 0; slice < SLICES; slice++)
    insert(slice, all.subarray(slice * sliceBytes, (slice + 1) * sliceBytes));
  const members = signed.flatMap(([chunk, source, lane, bits]) => [chunk, source, lane, bits.length / SLICES]);
  insert(MEMBER_LIST, new Uint8Array(Uint32Array.from(members).buffer));
  index.run("INSERT INTO segments VALUES (?, ?, ?, ?)", first, signed.at(-1)?.[0], signed.length, dead);
}

/** Rebuilds the Bloom filters of chunks, which also marks their trigrams. Deleted chunks are skipped. */
function signAgain(index: Index, chunks: readonly number[]): Signed[] {
  return chunks.flatMap((chunk) =>
    index
      .rows<[number, number, Buffer]>("SELECT source, lane, body FROM chunks WHERE id = ?", chunk)
      .map(([source, lane, body]): Signed => [chunk, source, lane, signatureOf(new Chunk(body).folded)]),
  );
}

/** Rewrites a segment without its deleted chunks. */
function compact(index: Index, first: number): void {
  const chunks = [...readMembers(index, first).members.filter((_, i) => i % MEMBER_FIELDS === 0)];
  index.run("DELETE FROM slices WHERE id BETWEEN ? AND ?", sliceId(first, 0), sliceId(first, MEMBER_LIST));
  index.run("DELETE FROM segments WHERE first_chunk = ?", first);
  dropTriples(index, first);
  const signed = signAgain(index, chunks);
  flushTriples(index, signed[0]?.[0] ?? first);
  writeSegment(index, signed);
}

export function freshSignatures(index: Index): Signed[] {
  return index
    .rows<Signed>("SELECT chunk, source, lane, bits FROM fresh_signatures ORDER BY chunk")
    .map(([chunk, source, lane, bits]) => [chunk, source, lane, checked(bits)]);
}

/** Whether a chunk was added and deleted since the last segment closed. Its trigrams remain among the fresh ones. */
function hasLostFresh(index: Index): boolean {
  const sql = `SELECT seq - sealed > (SELECT count(*) FROM chunks WHERE id > sealed)
    FROM sqlite_sequence, (SELECT ifnull(max(last_chunk), 0) AS sealed FROM segments) WHERE name = 'chunks'`;
  return index.value(sql) === 1;
}

/**
 * Adds the Bloom filters of the chunks that this transaction wrote. Once there are `least` fresh filters, they become a
 * segment. Also compacts the segments in which more than half of the chunks are deleted.
 */
export function addSignatures(index: Index, written: readonly Signed[], least = SEGMENT_SIZE): void {
  flushTriples(index, FRESH);
  // A source that failed midway has already been removed.
  const signed = written.filter(([chunk]) => index.value("SELECT 1 FROM chunks WHERE id = ?", chunk));
  if (signed.length + (index.value<number>("SELECT count(*) FROM fresh_signatures") ?? 0) >= least) {
    const all = [...freshSignatures(index), ...signed];
    writeSegment(index, all, hasLostFresh(index) ? 1 : 0);
    sealTriples(index, all[0]?.[0] ?? FRESH);
    index.run("DELETE FROM fresh_signatures");
  } else {
    for (const [chunk, source, lane, bits] of signed)
      index.run("INSERT INTO fresh_signatures VALUES (?, ?, ?, ?)", chunk, source, lane, withChecksum(bits));
  }
  for (const first of index.column<number>("SELECT first_chunk FROM segments WHERE dead * 2 > size"))
    compact(index, first);
}

/** Removes every Bloom filter and trigram of a deleted chunk. */
export function compactSignatures(index: Index): void {
  for (const first of index.column<number>("SELECT first_chunk FROM segments WHERE dead > 0")) compact(index, first);
  dropTriples(index, FRESH);
  signAgain(index, index.column("SELECT chunk FROM fresh_signatures"));
  flushTriples(index, FRESH);
}

export function dropSignature(index: Index, chunk: number): void {
  index.run("DELETE FROM fresh_signatures WHERE chunk = ?", chunk);
  index.run(
    `UPDATE segments SET dead = dead + 1
     WHERE first_chunk = (SELECT max(first_chunk) FROM segments WHERE first_chunk <= @chunk) AND last_chunk >= @chunk`,
    { chunk },
  );
}
