/**
 * A pack holds the bytes of one file, as frames that only ever get added at its end. A frame is three 32-bit
 * little-endian numbers (packed length, plain length, CRC-32 of the plain bytes) and then a Brotli stream.
 */
import { closeSync, fdatasyncSync, openSync, readSync, truncateSync, writeFileSync } from "node:fs";
import { brotliCompressSync, brotliDecompressSync, constants, crc32 } from "node:zlib";
import { attempt } from "../model/attempt.ts";
import { withOpenFile } from "../runtime/open-file.ts";
import { type ByteSource, findSpan } from "./byte-source.ts";
import { checksumFile } from "./checksum.ts";

const HEADER_BYTES = 12;
export const FRAME_BYTES = 4 * 1024 * 1024;
const CACHE_BYTES = 4 * FRAME_BYTES;
const params = { [constants.BROTLI_PARAM_QUALITY]: 2 };

/** The bytes in use in a pack, and their unpacked size. Anything after them was left by a crash. */
export type Extent = Readonly<{
  packed: number;
  size: number;
  /** The CRC-32 of the bytes in use, if it is known. While it matches, the pack need not be unpacked to check it. */
  packedChecksum?: number;
}>;

let block: Buffer | undefined;

function encodeFrame(plain: Buffer): Buffer {
  const hint = { ...params, [constants.BROTLI_PARAM_SIZE_HINT]: plain.length };
  const body = brotliCompressSync(plain, { params: hint, chunkSize: Math.max(1024, plain.length >> 1) });
  const header = Buffer.allocUnsafe(HEADER_BYTES);
  for (const [i, value] of [body.length, plain.length, crc32(plain)].entries()) header.writeUInt32LE(value, 4 * i);
  return Buffer.concat([header, body]);
}

/** Appends a file's bytes from `have.size` up to `size`, or until the deadline, and flushes them to the disk. */
export function extendPack(pack: string, have: Extent, file: string, size: number, deadline: number): Extent {
  block ??= Buffer.allocUnsafeSlow(FRAME_BYTES);
  const input = openSync(file, "r");
  let output: number | undefined;
  try {
    output = openSync(pack, "a", 0o600);
    truncateSync(pack, have.packed);
    let extent = have;
    while (extent.size < size && (extent === have || performance.now() < deadline)) {
      const count = readSync(input, block, 0, Math.min(FRAME_BYTES, size - extent.size), extent.size);
      if (count === 0) break;
      const frame = encodeFrame(block.subarray(0, count));
      writeFileSync(output, frame);
      const before = extent.packed === 0 ? 0 : extent.packedChecksum;
      const packedChecksum = before === undefined ? undefined : crc32(frame, before);
      extent = { packed: extent.packed + frame.length, size: extent.size + count, packedChecksum };
    }
    fdatasyncSync(output);
    return extent;
  } catch (error) {
    // A partial copy would use up the last free space of a full disk.
    if (output !== undefined) truncateSync(pack, have.packed);
    throw error;
  } finally {
    closeSync(input);
    if (output !== undefined) closeSync(output);
  }
}

/** Writes a new pack, and stops once it is longer than `limit`. It is on the disk when this returns. */
export function writePack(pack: string, parts: Iterable<Buffer>, limit = Infinity): Extent {
  return withOpenFile(pack, "w", (output) => {
    let [packed, size] = [0, 0];
    for (const part of parts) {
      for (let at = 0; at < part.length; at += FRAME_BYTES) {
        const frame = encodeFrame(part.subarray(at, at + FRAME_BYTES));
        writeFileSync(output, frame);
        packed += frame.length;
      }
      size += part.length;
      if (packed > limit) break;
    }
    fdatasyncSync(output);
    return { packed, size };
  });
}

function decodeFrame(header: Buffer, body: Buffer): Buffer | undefined {
  // The result keeps its whole chunk in memory, and the frame of an append is small.
  const chunkSize = Math.min(FRAME_BYTES, header.readUInt32LE(4)) + 64;
  const plain = attempt(() => brotliDecompressSync(body, { maxOutputLength: FRAME_BYTES, chunkSize }));
  return plain && crc32(plain) === header.readUInt32LE(8) ? plain : undefined;
}

/** Whether a file still begins with a pack's content. This compares frame checksums, so nothing is unpacked. */
export function matchesFile(pack: string, { packed, size }: Extent, file: string): boolean {
  const header = Buffer.alloc(HEADER_BYTES);
  return withOpenFile(pack, "r", (input) => {
    let offset = 0;
    for (let at = 0; at < packed; at += HEADER_BYTES + header.readUInt32LE(0)) {
      if (readSync(input, header, 0, HEADER_BYTES, at) < HEADER_BYTES) return false;
      const end = offset + header.readUInt32LE(4);
      if (end === offset || checksumFile(file, offset, end) !== header.readUInt32LE(8)) return false;
      offset = end;
    }
    return offset === size;
  });
}

/** `at` is where it lies in the pack, and `start` and `end` are offsets in the plain bytes. */
type PackFrame = Readonly<{ at: number; start: number; end: number }>;

function readBytes(input: number, at: number, count: number): Buffer {
  const bytes = Buffer.alloc(Math.min(count, 2 * FRAME_BYTES));
  readSync(input, bytes, 0, bytes.length, at);
  return bytes;
}

/** Returns the plain bytes of the frame at an offset, and the offset of the next frame. */
function readFrame(pack: string, input: number, at: number): [plain: Buffer, next: number] {
  const header = readBytes(input, at, HEADER_BYTES);
  const body = readBytes(input, at + HEADER_BYTES, header.readUInt32LE(0));
  const plain = decodeFrame(header, body);
  if (plain?.length !== header.readUInt32LE(4)) throw new Error(`${pack} is damaged at byte ${at}`);
  return [plain, at + HEADER_BYTES + body.length];
}

export function* readPack(pack: string, { packed }: Extent): Generator<Buffer> {
  const input = openSync(pack, "r");
  try {
    for (let at = 0; at < packed; ) {
      const [plain, next] = readFrame(pack, input, at);
      yield plain;
      at = next;
    }
  } finally {
    closeSync(input);
  }
}

function listFrames(pack: string, input: number, packed: number): PackFrame[] {
  const frames: PackFrame[] = [];
  for (let at = 0, start = 0; at < packed; ) {
    const header = readBytes(input, at, HEADER_BYTES);
    const end = start + header.readUInt32LE(4);
    if (end === start) throw new Error(`${pack} is damaged at byte ${at}`);
    frames.push({ at, start, end });
    [at, start] = [at + HEADER_BYTES + header.readUInt32LE(0), end];
  }
  return frames;
}

/** Reads a pack's plain bytes at any offset. The frames that were unpacked last stay in memory. */
export function openPack(pack: string, packed: number): ByteSource {
  const frames = withOpenFile(pack, "r", (input) => listFrames(pack, input, packed));
  const cache = new Map<PackFrame, Buffer>();
  let cached = 0;
  const load = (frame: PackFrame) => {
    const [plain] = withOpenFile(pack, "r", (input) => readFrame(pack, input, frame.at));
    cache.set(frame, plain);
    cached += plain.length;
    for (const [oldest, bytes] of cache) {
      if (cached <= CACHE_BYTES) break;
      cache.delete(oldest);
      cached -= bytes.length;
    }
    return plain;
  };
  return {
    size: frames.at(-1)?.end ?? 0,
    readSome(offset, length) {
      const frame = findSpan(frames, offset);
      if (!frame) throw new Error(`${pack} is cut short`);
      return (cache.get(frame) ?? load(frame)).subarray(offset - frame.start, offset - frame.start + length);
    },
  };
}
