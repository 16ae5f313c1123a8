/**
 * A delta gives one file in terms of another, its base. It is a series of instructions. Each is the number of literal
 * bytes (32 bits), the number of bytes to copy from the base (32 bits) and their offset there (48 bits), all
 * little-endian, and then the literal bytes, which come first in the file.
 */
import { type ByteSource, findSpan, readRange } from "./byte-source.ts";

const HEADER_BYTES = 14;
const BLOCK_BYTES = 4 * 1024 * 1024;
/** The length of the rolling hash's window, and of the shortest match that is worth an instruction. */
const WINDOW = 32;
const MAX_SAMPLES = 2 ** 20;
const MULTIPLIER = 0x01000193;
const WINDOW_POWER = Array.from({ length: WINDOW }).reduce((power: number) => Math.imul(power, MULTIPLIER), 1);
/** Reading far from the last match unpacks another frame of the base, so it is tried once in this many bytes. */
const JUMP_INTERVAL = 128 * 1024;
/** A short, distant match is usually chance and slows reading. It is used only after this many unmatched bytes. */
const NEAR_BYTES = 16 * 1024;
const AMBIGUOUS = -1;

function hashWindow(bytes: Buffer, at: number): number {
  let hash = 0;
  for (let i = at; i < at + WINDOW; i++) hash = (Math.imul(hash, MULTIPLIER) + (bytes[i] ?? 0)) | 0;
  return hash;
}

/** Samples the base at even steps, and returns the function that finds the offset of a window by its hash. */
function indexBase(base: ByteSource): (hash: number) => number | undefined {
  const step = Math.max(WINDOW, Math.ceil(base.size / MAX_SAMPLES));
  const bits = Math.ceil(Math.log2(base.size / step + 1)) + 1;
  const [hashes, samples] = [new Int32Array(2 ** bits), new Int32Array(2 ** bits)];
  const findSlot = (hash: number) => Math.imul(hash, 0x9e3779b1) >>> (32 - bits);
  const span = step * Math.ceil(BLOCK_BYTES / step);
  for (let start = 0; start < base.size; start += span) {
    const block = readRange(base, start, Math.min(span, base.size - start));
    for (let at = 0; at + WINDOW <= block.length; at += step) {
      const hash = hashWindow(block, at);
      const slot = findSlot(hash);
      // Text that recurs, such as the keys of every row, says nothing about where the two files correspond.
      if (samples[slot] !== 0 && hashes[slot] === hash) samples[slot] = AMBIGUOUS;
      else if (samples[slot] === 0) [hashes[slot], samples[slot]] = [hash, (start + at) / step + 1];
    }
  }
  return (hash) => {
    const slot = findSlot(hash);
    const sample = hashes[slot] === hash ? (samples[slot] ?? 0) : 0;
    return sample > 0 ? (sample - 1) * step : undefined;
  };
}

function countMatchingAfter(block: Buffer, at: number, base: ByteSource, offset: number): number {
  let count = 0;
  while (at + count < block.length && offset + count < base.size) {
    const bytes = base.readSome(offset + count, Math.min(16 * 1024, block.length - at - count));
    if (bytes.compare(block, at + count, at + count + bytes.length) !== 0)
      return count + bytes.findIndex((byte, i) => byte !== block[at + count + i]);
    count += bytes.length;
  }
  return count;
}

function countMatchingBefore(block: Buffer, at: number, limit: number, base: ByteSource, offset: number): number {
  let count = 0;
  while (count < Math.min(limit, offset)) {
    const length = Math.min(1024, Math.min(limit, offset) - count);
    const bytes = readRange(base, offset - count - length, length);
    for (let i = length - 1; i >= 0; i--, count++) if (bytes[i] !== block[at - count - 1]) return count;
  }
  return count;
}

function encodeInstruction(literal: Buffer, copied: number, offset: number): Buffer[] {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(literal.length, 0);
  header.writeUInt32LE(copied, 4);
  header.writeUIntLE(offset, 8, 6);
  return [header, literal];
}

/** Yields the delta in parts, one for each block of the file. Memory does not grow with the size of either file. */
export function* encodeDelta(file: ByteSource, base: ByteSource): Generator<Buffer> {
  const findWindow = indexBase(base);
  let expected = 0;
  for (let start = 0; start < file.size; start += BLOCK_BYTES) {
    const block = readRange(file, start, Math.min(BLOCK_BYTES, file.size - start));
    const parts: Buffer[] = [];
    let [done, nextJump, hash] = [0, 0, hashWindow(block, 0)];
    for (let at = 0; at + WINDOW <= block.length; ) {
      let offset = at === 0 ? expected : findWindow(hash);
      if (offset !== undefined && Math.abs(offset - expected) > BLOCK_BYTES) {
        if (at < nextJump) offset = undefined;
        else nextJump = at + JUMP_INTERVAL;
      }
      const after = offset === undefined ? 0 : countMatchingAfter(block, at, base, offset);
      const isChance = Math.abs((offset ?? 0) - expected) > NEAR_BYTES && Math.max(after, at - done) < NEAR_BYTES;
      if (offset === undefined || after < WINDOW || isChance) {
        const leaving = Math.imul(block[at] ?? 0, WINDOW_POWER);
        hash = (Math.imul(hash, MULTIPLIER) - leaving + (block[at + WINDOW] ?? 0)) | 0;
        at += 1;
        continue;
      }
      const before = countMatchingBefore(block, at, at - done, base, offset);
      parts.push(...encodeInstruction(block.subarray(done, at - before), before + after, offset - before));
      at += after;
      [done, expected, hash] = [at, offset + after, hashWindow(block, at)];
    }
    if (done < block.length) parts.push(...encodeInstruction(block.subarray(done), 0, 0));
    yield Buffer.concat(parts);
  }
}

/** The first `size` bytes of the file that a delta describes. */
export function applyDelta(delta: ByteSource, base: ByteSource, size: number): ByteSource {
  const pieces: { start: number; end: number; source: ByteSource; offset: number }[] = [];
  let end = 0;
  const add = (source: ByteSource, offset: number, length: number) => {
    if (length > 0) pieces.push({ start: end, end: end + length, source, offset });
    end += length;
  };
  for (let at = 0; at < delta.size; ) {
    const header = readRange(delta, at, HEADER_BYTES);
    add(delta, at + HEADER_BYTES, header.readUInt32LE(0));
    add(base, header.readUIntLE(8, 6), header.readUInt32LE(4));
    at += HEADER_BYTES + header.readUInt32LE(0);
  }
  return {
    size,
    readSome(offset, length) {
      const piece = findSpan(pieces, offset);
      if (!piece) throw new Error("the delta of an earlier version is cut short");
      return piece.source.readSome(piece.offset + offset - piece.start, Math.min(length, piece.end - offset));
    },
  };
}
