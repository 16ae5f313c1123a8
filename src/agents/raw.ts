import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { Decompress } from "fzstd";
import type { Session } from "../model/session.ts";
import { getAgent } from "./roots.ts";
import { COMPRESSED_BLOCK_BYTES, isZstdFile } from "./shared/lines.ts";

/** The text of a larger block would not fit V8's young generation, and would take longer to allocate. */
const BLOCK_BYTES = 96 * 1024;

function* readFileBlocks(path: string, start: number): Generator<Buffer> {
  const file = openSync(path, "r");
  try {
    for (let at = start; ; ) {
      const block = Buffer.allocUnsafeSlow(BLOCK_BYTES);
      const count = readSync(file, block, 0, BLOCK_BYTES, at);
      if (count === 0) return;
      at += count;
      yield block.subarray(0, count);
    }
  } finally {
    closeSync(file);
  }
}

function* encodePieces(pieces: Iterable<string>): Generator<Buffer> {
  for (const piece of pieces) yield Buffer.from(piece);
}

function* decompressBlocks(blocks: Iterable<Buffer>): Generator<Buffer> {
  const ready: Buffer[] = [];
  const unpacker = new Decompress((data) => ready.push(Buffer.from(data)));
  for (const block of blocks) {
    for (let at = 0; at < block.length; at += COMPRESSED_BLOCK_BYTES) {
      unpacker.push(block.subarray(at, at + COMPRESSED_BLOCK_BYTES));
      yield* ready.splice(0);
    }
  }
  unpacker.push(new Uint8Array(0), true);
  yield* ready;
}

function* skipBytes(start: number, blocks: Iterable<Buffer>): Generator<Buffer> {
  let offset = 0;
  for (const block of blocks) {
    if (offset + block.length > start) yield block.subarray(Math.max(0, start - offset));
    offset += block.length;
  }
}

/** Streams the given bytes of a session's main file from a byte offset, decompressing them if needed. */
export function streamRawBytes(path: string, bytes: Iterable<Buffer>, start: number): Iterable<Buffer> {
  return skipBytes(start, isZstdFile(path) ? decompressBlocks(bytes) : bytes);
}

/** Streams a session's records as its agent wrote them, from a byte offset. */
export function streamRawSession(session: Session, start = 0): Iterable<Buffer> {
  const { path } = session;
  const pieces = getAgent(session).raw?.(session);
  if (pieces) return skipBytes(start, encodePieces(pieces));
  return isZstdFile(path) ? streamRawBytes(path, readFileBlocks(path, 0), start) : readFileBlocks(path, start);
}

/** Whether the session's file, or the multi-session file that holds it, still exists. */
export function isOnDisk({ path }: Session): boolean {
  return existsSync(path) || statSync(dirname(path), { throwIfNoEntry: false })?.isFile() === true;
}
