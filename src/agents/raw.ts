import { createReadStream, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { Readable } from "node:stream";
import { Decompress } from "fzstd";
import type { Session } from "../model/session.ts";
import { agentOf } from "./roots.ts";
import { isPacked } from "./shared/lines.ts";

async function* unpacked(blocks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const unpacker = new Decompress((data) => ready.push(data));
  for await (const block of blocks) {
    unpacker.push(block);
    yield* ready.splice(0);
  }
  unpacker.push(new Uint8Array(0), true);
  yield* ready;
}

async function* after(start: number, blocks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let offset = 0;
  for await (const block of blocks) {
    if (offset + block.length > start) yield block.subarray(Math.max(0, start - offset));
    offset += block.length;
  }
}

/** Streams the given bytes of a session's main file from a byte offset, decompressing them if needed. */
export function recordsIn(path: string, bytes: Iterable<Uint8Array>, start: number): AsyncIterable<Uint8Array> {
  const blocks = Readable.from(bytes, { objectMode: false });
  return after(start, isPacked(path) ? unpacked(blocks) : blocks);
}

/** Streams a session's records as its agent wrote them, from a byte offset. */
export function rawBlocks(session: Session, start = 0): AsyncIterable<Uint8Array> {
  const { path } = session;
  const pieces = agentOf(session).raw?.(session);
  if (pieces) return after(start, Readable.from(pieces, { objectMode: false }));
  if (!isPacked(path)) return createReadStream(path, { start });
  return after(start, unpacked(createReadStream(path, { highWaterMark: 16 * 1024 })));
}

/** Whether the session's file, or the multi-session file that holds it, still exists. */
export function isOnDisk({ path }: Session): boolean {
  return existsSync(path) || statSync(dirname(path), { throwIfNoEntry: false })?.isFile() === true;
}
