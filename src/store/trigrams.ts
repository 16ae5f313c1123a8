/**
 * The exact set of trigrams (runs of three bytes) in each segment. For a text that short, a Bloom filter passes a third
 * of all chunks. This set rules out whole segments for a rare trigram or CJK character.
 *
 * Each row has the trigrams that begin with one byte, as a sorted list of their other two bytes.
 */
import { addChecksum, verifyChecksum } from "./checksum.ts";
import type { Index } from "./database.ts";

/** The number of the open segment, which has the chunks that are in no closed segment yet. */
export const FRESH = 0;
/** A wildcard for a trigram's third byte. It never occurs in text. */
export const ANY_BYTE = 0xfe;

const LEADS = 256;
const RESTS = 0x10000;

const getRowId = (segment: number, lead: number) => segment * LEADS + lead;

function readSuffixes(index: Index, segment: number, lead: number): Uint16Array {
  const stored = index.queryValue("SELECT rests FROM triples WHERE id = ?", getRowId(segment, lead));
  return stored === undefined ? new Uint16Array(0) : new Uint16Array(new Uint8Array(verifyChecksum(stored)).buffer);
}

export function hasTrigram(index: Index, segment: number, trigram: number): boolean {
  const rests = readSuffixes(index, segment, trigram >>> 16);
  if ((trigram & 0xff) !== ANY_BYTE) return rests.includes(trigram & 0xffff);
  return rests.some((rest) => rest >>> 8 === ((trigram >>> 8) & 0xff));
}

export function dropTrigrams(index: Index, segment: number): void {
  index.run("DELETE FROM triples WHERE id >= ? AND id < ?", getRowId(segment, 0), getRowId(segment, LEADS));
}

export function assignFreshTrigrams(index: Index, segment: number): void {
  index.run("UPDATE triples SET id = id + ? WHERE id < ?", getRowId(segment, 0), getRowId(FRESH, LEADS));
}

let marks: Buffer | undefined;
/** The first bytes that the marks may have. Checking the others would take most of the time of a small write. */
const markedLeads = new Uint8Array(LEADS);
/** A larger write is assumed to have every byte. */
const SMALL_WRITE_BYTES = 128 * 1024;
let markedBytes = 0;

/** A byte for each trigram, set while building Bloom filters. Bytes are faster than bits, and few pages are touched. */
export function getTrigramMarks(text: Uint8Array): Uint8Array {
  marks ??= Buffer.alloc(LEADS * RESTS);
  markedBytes += text.length;
  if (markedBytes > SMALL_WRITE_BYTES) markedLeads.fill(1);
  else for (let i = 0; i < text.length; i++) markedLeads[text[i] ?? 0] = 1;
  return marks;
}

/** Adds the trigrams that this thread has marked since the last flush to a segment. */
export function flushTrigrams(index: Index, segment: number): void {
  if (markedBytes === 0) return;
  const [clear, found] = [Buffer.alloc(RESTS), new Uint16Array(RESTS)];
  for (let lead = 0; marks && lead < LEADS; lead++) {
    const part = marks.subarray(lead * RESTS, (lead + 1) * RESTS);
    if (!markedLeads[lead] || part.equals(clear)) continue;
    const known = readSuffixes(index, segment, lead);
    for (const rest of known) part[rest] = 1;
    const count = takeMarks(part, found);
    if (count === known.length) continue;
    const rests = addChecksum(new Uint8Array(found.buffer, 0, 2 * count));
    index.run("REPLACE INTO triples VALUES (?, ?)", getRowId(segment, lead), rests);
  }
  markedLeads.fill(0);
  markedBytes = 0;
}

function takeMarks(part: Uint8Array, found: Uint16Array): number {
  const words = new Int32Array(part.buffer, part.byteOffset, RESTS / 4);
  let count = 0;
  for (let word = 0; word < words.length; word++) {
    if (words[word] === 0) continue;
    for (let rest = 4 * word; rest < 4 * word + 4; rest++) if (part[rest]) found[count++] = rest;
    words[word] = 0;
  }
  return count;
}
