/** Reads the files in which agents log every typed line: all rows from an offset, or those of one session. */
import { closeSync, openSync, readSync } from "node:fs";
import { crc32 } from "node:zlib";
import type { PromptLog, Recorder } from "../agents/agent.ts";
import { MAX_LINE_BYTES, MAX_LINE_VALUES } from "../agents/shared/lines.ts";
import type { Notice, Prompt, Time } from "../model/event.ts";
import { asRecord, isRecord, parseJson } from "../model/json.ts";
import { withOpenFile } from "../runtime/open-file.ts";
import type { LoggedRows, LoggedSession } from "../store/prompt-logs.ts";

/** A command followed by three or more words, such as a skill with its task, counts as a prompt. */
const COMMAND = /^(?:\/[\w:.-]+(?:\s+\S+){0,2}|exit|quit|:w?q!?)$/;

/** Returns undefined for an empty line. */
function parseTypedLine(line: string | undefined, at: Time): Prompt | Notice | undefined {
  const text = line?.trim();
  if (!text) return undefined;
  if (text.startsWith("!")) return { type: "notice", at, notice: "shell", text: text.slice(1).trim() };
  return COMMAND.test(text) ? { type: "notice", at, notice: "command", text } : { type: "prompt", at, text };
}

const BLOCK_BYTES = 1024 * 1024;
const [LINE_FEED, QUOTE, BACKSLASH, OPEN, CLOSE] = [0x0a, 0x22, 0x5c, 0x7b, 0x7d];

type Span = readonly [start: number, end: number];

function* findLines(bytes: Buffer, isLast: boolean): Generator<Span> {
  let start = 0;
  for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
    yield [start, end];
    start = end + 1;
  }
  if (isLast) yield [start, bytes.length];
}

/** Finds the outermost objects in a part of a JSON array that begins between two of them. */
function* findObjects(bytes: Buffer): Generator<Span> {
  let [start, depth, isInString] = [0, 0, false];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) isInString = !isInString;
    else if (isInString) at += Number(byte === BACKSLASH);
    else if (byte === OPEN && depth++ === 0) start = at;
    else if (byte === CLOSE && depth > 0 && --depth === 0) yield [start, at + 1];
  }
}

function readBytes(file: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, start));
}

function* readRows(path: string, offset: number, { isArray }: PromptLog): Generator<readonly [Buffer, start: number]> {
  const file = openSync(path, "r");
  try {
    for (let [at, length, isLast] = [offset, BLOCK_BYTES, false]; !isLast; ) {
      const block = readBytes(file, at, length);
      let used = 0;
      isLast = block.length < length;
      for (const [start, end] of isArray ? findObjects(block) : findLines(block, isLast)) {
        if (end > start) yield [block.subarray(start, end), at + start];
        used = end;
      }
      // A row that is longer than the block is read again with a larger one, or passed over if it is too long.
      const isTooLong = used === 0 && length >= MAX_LINE_BYTES;
      at += isTooLong ? length : used;
      length = used === 0 && !isTooLong ? 2 * length : BLOCK_BYTES;
    }
  } finally {
    closeSync(file);
  }
}

// Trimming also removes a byte order mark.
const parseRow = (bytes: Buffer) => parseJson(bytes.toString().trim(), MAX_LINE_VALUES);

/**
 * Groups the rows after an offset by session, and returns the offset to resume from. A row without a session's id is left
 * out, since nothing tells whether it belongs to a transcript or to a forgotten session.
 */
export function scanLog(format: PromptLog, path: string, from: number) {
  const found = new Map<string, LoggedRows>();
  let offset = from;
  for (const [bytes, start] of readRows(path, from, format)) {
    const row = parseRow(bytes);
    if (!isRecord(row)) continue;
    offset = start + bytes.length;
    const { id, line, at } = format.parse(row);
    const entry = parseTypedLine(line, at);
    if (!id || !entry) continue;
    const rows = found.get(id) ?? { spans: [], size: 0, checksum: 0, prompts: 0, lastAt: 0 };
    found.set(id, rows);
    rows.spans.push(start, bytes.length);
    rows.size += bytes.length;
    rows.checksum += crc32(bytes);
    rows.prompts += Number(entry.type === "prompt");
    rows.lastAt = Math.max(rows.lastAt, Math.round(at ?? 0));
  }
  return { found, offset };
}

export function readLoggedSession(format: PromptLog, logged: LoggedSession, out: Recorder): undefined {
  const { id, log, spans, checksum } = logged;
  let [sum, folder]: [number, string | undefined] = [0, undefined];
  withOpenFile(log, "r", (file) => {
    for (let i = 0; i < spans.length; i += 2) {
      const bytes = readBytes(file, spans[i] ?? 0, spans[i + 1] ?? 0);
      const row = asRecord(parseRow(bytes));
      const { line = "", at, cwd } = format.parse(row);
      const entry = parseTypedLine(line, at);
      sum += crc32(bytes);
      folder ||= cwd;
      if (cwd) out.folder(cwd);
      if (entry?.text) out.add({ ...entry, text: format.expand?.(entry.text, row, log) ?? entry.text });
    }
  });
  if (sum !== checksum) throw Object.assign(new Error("it was rewritten while it was read"), { code: "EAGAIN" });
  out.facts({ id, cwd: folder || format.findFolder?.(log), resumable: false, midTurn: false });
}
