/**
 * Signatures start out in a row each. Once there are enough they are sealed into a segment: one row for each slice,
 * holding that slice of them all, and one row that lists the members.
 */
import { Candidates } from "./candidates.ts";
import { checked, withChecksum } from "./checked.ts";
import type { Index } from "./database.ts";
import { hasBit, type Need, SLICES, sliceOf } from "./signature.ts";

export const SEGMENT_SIZE = 1024;
const MEMBER_LIST = SLICES;
/** A member is four numbers: its chunk, source and lane, and the bytes in each of its slices. */
const FIELDS = 4;

type Signed = [chunk: number, source: number, lane: number, bits: Buffer];

const sliceId = (segment: number, slice: number) => segment * 2 * SLICES + slice;

function readSlice(index: Index, segment: number, slice: number): Buffer {
  return checked(index.value("SELECT bits FROM slices WHERE id = ?", sliceId(segment, slice)));
}

function readMembers(index: Index, segment: number): { members: Uint32Array; offsets: Uint32Array } {
  const members = new Uint32Array(new Uint8Array(readSlice(index, segment, MEMBER_LIST)).buffer);
  const offsets = new Uint32Array(members.length / FIELDS + 1);
  for (let i = 1; i < offsets.length; i++) offsets[i] = (offsets[i - 1] ?? 0) + (members[i * FIELDS - 1] ?? 0);
  return { members, offsets };
}

function writeSegment(index: Index, signed: readonly Signed[]): void {
  const first = signed[0]?.[0];
  if (first === undefined) return;
  const sliceBytes = signed.reduce((sum, row) => sum + row[3].length / SLICES, 0);
  const all = Buffer.allocUnsafeSlow(sliceBytes * SLICES);
  let offset = 0;
  for (const [, , , bits] of signed) {
    const width = bits.length / SLICES;
    for (let slice = 0, from = 0; slice < SLICES; slice++) {
      for (let to = slice * sliceBytes + offset, end = to + width; to < end; ) all[to++] = bits[from++] ?? 0;
    }
    offset += width;
  }
  const insert = (slice: number, bits: Uint8Array) =>
    index.run("INSERT INTO slices VALUES (?, ?)", sliceId(first, slice), withChecksum(bits));
  for (let slice = 0; slice < SLICES; slice++)
    insert(slice, all.subarray(slice * sliceBytes, (slice + 1) * sliceBytes));
  const members = signed.flatMap(([chunk, source, lane, bits]) => [chunk, source, lane, bits.length / SLICES]);
  insert(MEMBER_LIST, new Uint8Array(Uint32Array.from(members).buffer));
  index.run("INSERT INTO segments VALUES (?, ?, ?, 0)", first, signed.at(-1)?.[0], signed.length);
}

/** Writes a segment again without the signatures of chunks that are gone. */
function compact(index: Index, first: number, last: number): void {
  const alive = new Set(index.column<number>("SELECT id FROM chunks WHERE id BETWEEN ? AND ?", first, last));
  const { members, offsets } = readMembers(index, first);
  const slices = Array.from({ length: SLICES }, (_, slice) => readSlice(index, first, slice));
  const signed: Signed[] = [];
  for (let i = 0; i * FIELDS < members.length; i++) {
    const [chunk = 0, source = 0, lane = 0] = members.subarray(i * FIELDS);
    if (!alive.has(chunk)) continue;
    signed.push([chunk, source, lane, Buffer.concat(slices.map((bits) => bits.subarray(offsets[i], offsets[i + 1])))]);
  }
  index.run("DELETE FROM slices WHERE id BETWEEN ? AND ?", sliceId(first, 0), sliceId(first, MEMBER_LIST));
  index.run("DELETE FROM segments WHERE first_chunk = ?", first);
  writeSegment(index, signed);
}

function freshSignatures(index: Index): Signed[] {
  return index
    .rows<Signed>("SELECT chunk, source, lane, bits FROM fresh_signatures ORDER BY chunk")
    .map(([chunk, source, lane, bits]) => [chunk, source, lane, checked(bits)]);
}

/** Seals the fresh signatures if there are at least `least`, and compacts segments that are half dead. */
export function tidySignatures(index: Index, least = SEGMENT_SIZE): void {
  if ((index.value<number>("SELECT count(*) FROM fresh_signatures") ?? 0) >= least) {
    writeSegment(index, freshSignatures(index));
    index.run("DELETE FROM fresh_signatures");
  }
  const worn = index.rows<[number, number]>("SELECT first_chunk, last_chunk FROM segments WHERE dead * 2 > size");
  for (const [first, last] of worn) compact(index, first, last);
}

/** Leaves no signature of a chunk that is gone. */
export function compactSignatures(index: Index): void {
  const used = index.rows<[number, number]>("SELECT first_chunk, last_chunk FROM segments WHERE dead > 0");
  for (const [first, last] of used) compact(index, first, last);
}

export function addSignature(index: Index, [chunk, source, lane, bits]: Signed): void {
  index.run("INSERT INTO fresh_signatures VALUES (?, ?, ?, ?)", chunk, source, lane, withChecksum(bits));
}

export function dropSignature(index: Index, chunk: number): void {
  index.run("DELETE FROM fresh_signatures WHERE chunk = ?", chunk);
  index.run(
    `UPDATE segments SET dead = dead + 1
     WHERE first_chunk = (SELECT max(first_chunk) FROM segments WHERE first_chunk <= @chunk) AND last_chunk >= @chunk`,
    { chunk },
  );
}

/** Narrows `members`, in place, to those whose signature has a gram's bit. */
type Sieve = (members: Uint32Array, gram: number) => Uint32Array;

function passing(members: Uint32Array, need: Need, sieve: Sieve): Uint32Array {
  let left = members;
  for (const gram of need.grams) if (left.length > 0) left = sieve(left, gram);
  for (const choice of need.choices) {
    const some = new Set(choice.flatMap((option) => [...passing(left.slice(), option, sieve)]));
    left = left.filter((member) => some.has(member));
  }
  return left;
}

function sieveOf(index: Index, segment: number, offsets: Uint32Array): Sieve {
  return (left, gram) => {
    const bits = readSlice(index, segment, sliceOf(gram));
    let kept = 0;
    for (let i = 0; i < left.length; i++) {
      const member = left[i] ?? 0;
      const offset = offsets[member] ?? 0;
      if (hasBit(bits, offset, (offsets[member + 1] ?? 0) - offset, gram)) left[kept++] = member;
    }
    return left.subarray(0, kept);
  };
}

function upTo(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let i = 0; i < count; i++) numbers[i] = i;
  return numbers;
}

/** A segment, and those of its members that have all of some grams. */
type Sifted = Readonly<ReturnType<typeof readMembers> & { size: number; grams: readonly number[]; left: Uint32Array }>;
/** What the last search left of each segment. A word that is being typed only adds grams, so the next goes on from there. */
export type Siftings = Map<number, Sifted>;

function sift(index: Index, segment: number, size: number, grams: readonly number[], last?: Sifted): Sifted {
  // A segment changes only by being compacted, which makes it smaller.
  const known = last?.size === size ? last : undefined;
  const { members, offsets } = known ?? readMembers(index, segment);
  const from = known?.grams.every((gram) => grams.includes(gram)) ? known : { grams: [] as number[], left: upTo(size) };
  const added = { grams: grams.filter((gram) => !from.grams.includes(gram)), choices: [] };
  return { members, offsets, size, grams, left: passing(from.left.slice(), added, sieveOf(index, segment, offsets)) };
}

/** The chunks that may hold what is needed. Some may be gone by now; none is missed. */
export function candidateChunks(index: Index, need: Need, siftings: Siftings = new Map()): Candidates {
  const found = new Candidates();
  index.snapshot(() => {
    const earlier = new Map(siftings);
    siftings.clear();
    for (const [segment, size] of index.rows<[number, number]>("SELECT first_chunk, size FROM segments ORDER BY 1")) {
      const sifted = sift(index, segment, size, need.grams, earlier.get(segment));
      siftings.set(segment, sifted);
      const { members, offsets, left } = sifted;
      for (const i of passing(left, { grams: [], choices: need.choices }, sieveOf(index, segment, offsets))) {
        found.add(members[i * FIELDS], members[i * FIELDS + 1], members[i * FIELDS + 2]);
      }
    }
    const fresh = freshSignatures(index);
    const sieve: Sieve = (left, gram) =>
      left.filter((i) => {
        const bits = fresh[i]?.[3];
        return bits && hasBit(bits, (sliceOf(gram) * bits.length) / SLICES, bits.length / SLICES, gram);
      });
    for (const i of passing(upTo(fresh.length), need, sieve)) found.add(fresh[i]?.[0], fresh[i]?.[1], fresh[i]?.[2]);
  });
  return found;
}
