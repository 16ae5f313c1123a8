import { closeSync, openSync, readSync } from "node:fs";
import { Decompress } from "fzstd";
import { isRecord, type Json, parseJson } from "../../model/json.ts";
import { collectGarbage, HUGE_BYTES } from "../../runtime/memory.ts";
import type { Recorder } from "../agent.ts";
import { salvageRecords } from "./salvage.ts";

/** A longer line is skipped, and no more than this of it is held in memory. */
export const MAX_LINE_BYTES = 128 * 1024 * 1024;
/** A line with more JSON values is skipped unparsed, because a small value takes many times its length in memory. */
export const MAX_LINE_VALUES = 2_000_000;
const KEPT_BYTES = 1024 * 1024;
const BLOCK_BYTES = 256 * 1024;
/** This is small because one block can decompress to many times its size. */
export const COMPRESSED_BLOCK_BYTES = 16 * 1024;
const LINE_FEED = 0x0a;

/** Returns `false` to stop reading. */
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

function readCompressedBlocks(path: string, visit: Visitor<Buffer>): void {
  let wanted = true;
  const unpacker = new Decompress((data) => {
    wanted &&= visit(Buffer.from(data.buffer, data.byteOffset, data.length)) !== false;
  });
  // The decompressor retains its input, so it gets a copy.
  readBlocks(path, 0, COMPRESSED_BLOCK_BYTES, (block) => {
    unpacker.push(new Uint8Array(block));
    return wanted;
  });
  if (wanted) unpacker.push(new Uint8Array(0), true);
}

/** Ignores errors, for a scan of rows whose errors are counted when their own session is read. */
export const UNCOUNTED = { skip() {}, unfinished() {} };

export function isZstdFile(path: string): boolean {
  return path.endsWith(".zst");
}

/**
 * Buffers an incomplete line. Shrinking it frees memory at once, whereas separate chunks would wait for the garbage
 * collector. Nested reads can share it, since it is empty while a line is being visited.
 */
const held = new ArrayBuffer(0, { maxByteLength: MAX_LINE_BYTES });

/** A line that is not exactly one record is passed as text, which is empty for a blank line. */
type Line = Json | string;

/** The placeholder for a line that was too long to buffer. */
const UNREAD = "?";

function parseLine(text: string): Line {
  // Trimming also removes a byte order mark.
  const trimmed = text.trim();
  if (trimmed === "") return "";
  const value = parseJson(trimmed, MAX_LINE_VALUES);
  return isRecord(value) ? value : text;
}

/** Cuts blocks into lines. */
class LineSplitter {
  heldBytes = 0;

  push(block: Buffer, visit: Visitor<Line>): boolean {
    let start = 0;
    for (let end = block.indexOf(LINE_FEED); end >= 0; end = block.indexOf(LINE_FEED, start)) {
      const line =
        this.heldBytes === 0 ? parseLine(block.toString("utf8", start, end)) : this.take(block.subarray(start, end));
      if (visit(line) === false) return false;
      start = end + 1;
    }
    this.#hold(block.subarray(start));
    return true;
  }

  #hold(part: Buffer): void {
    const at = this.heldBytes;
    this.heldBytes += part.length;
    if (this.heldBytes > MAX_LINE_BYTES) return;
    if (this.heldBytes > held.byteLength) held.resize(Math.min(2 * this.heldBytes, MAX_LINE_BYTES));
    new Uint8Array(held, at, part.length).set(part);
  }

  #parse(length: number): Line {
    const text = length > MAX_LINE_BYTES ? undefined : Buffer.from(held, 0, length).toString();
    if (held.byteLength > KEPT_BYTES) held.resize(KEPT_BYTES);
    return text === undefined ? UNREAD : parseLine(text);
  }

  take(end: Buffer = Buffer.alloc(0)): Line {
    this.#hold(end);
    const length = this.heldBytes;
    this.heldBytes = 0;
    if (length > HUGE_BYTES) collectGarbage();
    const line = this.#parse(length);
    if (length > HUGE_BYTES) collectGarbage();
    return line;
  }
}

/** Rejects a file that was re-saved as UTF-16 or with CR line endings, since none of its lines could be read. */
function checkEncoding(block: Buffer): void {
  if (["fffe", "feff"].includes(block.toString("hex", 0, 2))) throw new Error("it is UTF-16. Save it as UTF-8");
  if (!block.includes(LINE_FEED) && block.includes("}\r{"))
    throw new Error("its lines end in CR alone. Save it with LF or CRLF");
}

/**
 * Streams a file of JSON lines, plain or `.zst`, from a byte offset. Bad lines are counted, and any complete records in
 * them are recovered. Returns the offset to resume from, which excludes an unfinished last line. The offset is
 * meaningless for a compressed file, or after the visitor stopped early.
 */
export function readRecords(
  path: string,
  out: Pick<Recorder, "count" | "skip" | "unfinished">,
  take: Visitor<Json>,
  offset = 0,
): number {
  const visit = (row: Json) => {
    out.count?.(row);
    return take(row);
  };
  const splitter = new LineSplitter();
  let end = offset;
  let stopped = false;
  const visitLine = (line: Line) => {
    if (typeof line !== "string") return visit(line);
    if (line === "") return true;
    const { records, hasGarbage } = salvageRecords(line, true, MAX_LINE_VALUES);
    if (hasGarbage) out.skip();
    return records.every((record) => visit(record) !== false);
  };
  const visitBlock = (block: Buffer) => {
    if (end === 0 && out !== UNCOUNTED) checkEncoding(block);
    end += block.length;
    stopped = !splitter.push(block, visitLine);
    return !stopped;
  };
  if (isZstdFile(path)) readCompressedBlocks(path, visitBlock);
  else readBlocks(path, offset, BLOCK_BYTES, visitBlock);
  if (stopped) return end;

  // A complete object needs no line feed after it: editors often save a file without one.
  const lastStart = end - splitter.heldBytes;
  const last = splitter.take();
  if (isRecord(last)) {
    visit(last);
    return end;
  }
  if (last === "") return lastStart;
  const salvage = salvageRecords(last, false, MAX_LINE_VALUES);
  const read = last.slice(0, salvage.end);
  // The byte length of invalid UTF-8 cannot be computed from the decoded text, so such records wait for the line's end.
  const isCountable = !read.includes("\ufffd");
  if (isCountable) salvage.records.every((record) => visit(record) !== false);
  if (salvage.hasGarbage || !isCountable) out.unfinished();
  return lastStart + (isCountable ? Buffer.byteLength(read) : 0);
}
