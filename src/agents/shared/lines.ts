import { closeSync, openSync, readSync } from "node:fs";
import { Decompress } from "fzstd";
import { isRecord, type Json, parseJson } from "../../model/json.ts";
import type { Recorder } from "../agent.ts";

/** A longer line is skipped without being held in memory. */
export const MAX_LINE_BYTES = 128 * 1024 * 1024;
const BLOCK_BYTES = 256 * 1024;
/** Small, because one block can unpack to many times its size. */
const PACKED_BLOCK_BYTES = 16 * 1024;
const LINE_FEED = 0x0a;

/** Gives `false` to stop reading. */
type Visitor<T> = (value: T) => unknown;

const spareBlocks: Buffer[] = [];

/** Visits a file's bytes in blocks, each valid only during its visit. */
function readBlocks(path: string, offset: number, size: number, visit: Visitor<Buffer>): void {
  const file = openSync(path, "r");
  const block = spareBlocks.pop() ?? Buffer.allocUnsafeSlow(BLOCK_BYTES);
  try {
    for (let at = offset; ; ) {
      const count = readSync(file, block, 0, size, at);
      if (count === 0 || visit(block.subarray(0, count)) === false) return;
      at += count;
    }
  } finally {
    spareBlocks.push(block);
    closeSync(file);
  }
}

function readPackedBlocks(path: string, visit: Visitor<Buffer>): void {
  let wanted = true;
  const unpacker = new Decompress((data) => {
    wanted &&= visit(Buffer.from(data.buffer, data.byteOffset, data.length)) !== false;
  });
  // The unpacker keeps what it is given, so it gets a copy.
  readBlocks(path, 0, PACKED_BLOCK_BYTES, (block) => {
    unpacker.push(new Uint8Array(block));
    return wanted;
  });
  if (wanted) unpacker.push(new Uint8Array(0), true);
}

/** For a look at rows whose faults are counted by the reading of their own session. */
export const UNCOUNTED = { skip() {}, unfinished() {} };

export function isPacked(path: string): boolean {
  return path.endsWith(".zst");
}

/** Cuts blocks into lines, and holds the start of a line whose end has not come. */
class LineSplitter {
  #held: Buffer[] = [];
  heldBytes = 0;

  /** Null stands for a line that is too long. */
  push(block: Buffer, visit: Visitor<string | null>): boolean {
    let start = 0;
    for (let end = block.indexOf(LINE_FEED); end >= 0; end = block.indexOf(LINE_FEED, start)) {
      const line = this.heldBytes === 0 ? block.toString("utf8", start, end) : this.take(block.subarray(start, end));
      if (visit(line) === false) return false;
      start = end + 1;
    }
    this.heldBytes += block.length - start;
    if (this.heldBytes > MAX_LINE_BYTES) this.#held = [];
    else if (start < block.length) this.#held.push(Buffer.from(block.subarray(start)));
    return true;
  }

  take(end: Buffer = Buffer.alloc(0)): string | null {
    const parts = [...this.#held, end];
    const tooLong = this.heldBytes + end.length > MAX_LINE_BYTES;
    this.#held = [];
    this.heldBytes = 0;
    return tooLong ? null : Buffer.concat(parts).toString();
  }
}

/**
 * Streams a file of JSON lines, plain or `.zst`, from a byte offset. Bad lines are counted and passed over.
 * Returns the offset to go on from, which leaves an unfinished last line for the next time.
 * It means nothing for a packed file, or after `visit` stopped the reading.
 */
export function readRecords(
  path: string,
  out: Pick<Recorder, "skip" | "unfinished">,
  visit: Visitor<Json>,
  offset = 0,
): number {
  const splitter = new LineSplitter();
  let end = offset;
  let stopped = false;
  const visitBlock = (block: Buffer) => {
    end += block.length;
    stopped = !splitter.push(block, (line) => {
      // Trimming also removes a byte order mark.
      const trimmed = line?.trim();
      if (trimmed === "") return true;
      const value = trimmed && parseJson(trimmed);
      return isRecord(value) ? visit(value) : out.skip();
    });
    return !stopped;
  };
  if (isPacked(path)) readPackedBlocks(path, visitBlock);
  else readBlocks(path, offset, BLOCK_BYTES, visitBlock);
  if (stopped) return end;

  // A whole object needs no line feed after it: editors often save a file without one.
  const lastStart = end - splitter.heldBytes;
  const last = splitter.take()?.trim();
  const value = last && parseJson(last);
  if (isRecord(value)) {
    visit(value);
    return end;
  }
  if (last !== "") out.unfinished();
  return lastStart;
}
