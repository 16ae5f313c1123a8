/** Brotli's fastest level beats zlib's, at about the same size. It has no checksum, so one is added. */
import { brotliCompressSync, brotliDecompressSync, constants, crc32 } from "node:zlib";
import { collectGarbage, HUGE_BYTES } from "../runtime/memory.ts";
import { DamagedIndexError } from "./database.ts";

/** The header has the checksum of everything after it, and the decompressed length. */
const HEADER_BYTES = 8;
const params = { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 18 };

export function compress(bytes: Buffer): Buffer {
  const packed = brotliCompressSync(bytes, { params, chunkSize: Math.max(1024, bytes.length >> 1) });
  const body = Buffer.allocUnsafe(HEADER_BYTES + packed.length);
  packed.copy(body, HEADER_BYTES);
  body.writeUInt32LE(bytes.length, 4);
  body.writeUInt32LE(crc32(body.subarray(4)), 0);
  return body;
}

export function decompress(body: Buffer): Buffer {
  if (body.length <= HEADER_BYTES || body.readUInt32LE(0) !== crc32(body.subarray(4))) {
    throw new DamagedIndexError("a chunk of the index has changed");
  }
  if (body.readUInt32LE(4) > HUGE_BYTES) collectGarbage();
  // A slightly larger chunk size makes zlib return one buffer without copying.
  return brotliDecompressSync(body.subarray(HEADER_BYTES), { chunkSize: body.readUInt32LE(4) + 64 });
}
