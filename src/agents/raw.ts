import { createReadStream, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { Readable } from "node:stream";
import { Decompress } from "fzstd";
import type { Session } from "../model/session.ts";
import { getAgent } from "./roots.ts";
import { isZstdFile } from "./shared/lines.ts";

async function* decompressBlocks(blocks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const unpacker = new Decompress((data) => ready.push(data));
  for await (const block of blocks) {
    unpacker.push(block);
    yield* ready.splice(0);
  }
  unpacker.push(new Uint8Array(0), true);
  yield* ready;
}

async function* skipBytes(start: number, blocks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let offset = 0;
  for await (const block of blocks) {
    if (offset + block.length > start) yield block.subarray(Math.max(0, start - offset));
    offset += block.length;
  }
}

/** Streams the given bytes of a session's main file from a byte offset, decompressing them if needed. */
export function streamRawBytes(path: string, bytes: Iterable<Uint8Array>, start: number): AsyncIterable<Uint8Array> {
  const blocks = Readable.from(bytes, { objectMode: false });
  return skipBytes(start, isZstdFile(path) ? decompressBlocks(blocks) : blocks);
}

/** Streams a session's records as its agent wrote them, from a byte offset. */
export function streamRawSession(session: Session, start = 0): AsyncIterable<Uint8Array> {
  const { path } = session;
  const pieces = getAgent(session).raw?.(session);
  if (pieces) return skipBytes(start, Readable.from(pieces, { objectMode: false }));
  if (!isZstdFile(path)) return createReadStream(path, { start });
  return skipBytes(start, decompressBlocks(createReadStream(path, { highWaterMark: 16 * 1024 })));
}

/** Whether the session's file, or the multi-session file that holds it, still exists. */
export function isOnDisk({ path }: Session): boolean {
  return existsSync(path) || statSync(dirname(path), { throwIfNoEntry: false })?.isFile() === true;
}
