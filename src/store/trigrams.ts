/**
 * Which runs of three bytes occur anywhere in a segment, exactly. A signature lets a third of all chunks through for a
 * text that short; this rules out whole segments for a rare one, and for each rare CJK character.
 * A row holds the runs that begin with one byte: their other two bytes, in order.
 */
import { checked, withChecksum } from "./checksum.ts";
import type { Index } from "./database.ts";

/** The number of the segment to come, which takes in what is not sealed yet. */
export const FRESH = 0;
/** As a run's third byte, it stands for any. It never occurs in text. */
export const ANY_BYTE = 0xfe;

const LEADS = 256;
const RESTS = 0x10000;

const rowOf = (segment: number, lead: number) => segment * LEADS + lead;

function restsOf(index: Index, segment: number, lead: number): Uint16Array {
  const stored = index.value("SELECT rests FROM triples WHERE id = ?", rowOf(segment, lead));
  return stored === undefined ? new Uint16Array(0) : new Uint16Array(new Uint8Array(checked(stored)).buffer);
}

export function hasTriple(index: Index, segment: number, triple: number): boolean {
  const rests = restsOf(index, segment, triple >>> 16);
  if ((triple & 0xff) !== ANY_BYTE) return rests.includes(triple & 0xffff);
  return rests.some((rest) => rest >>> 8 === ((triple >>> 8) & 0xff));
}

export function dropTriples(index: Index, segment: number): void {
  index.run("DELETE FROM triples WHERE id >= ? AND id < ?", rowOf(segment, 0), rowOf(segment, LEADS));
}

export function sealTriples(index: Index, segment: number): void {
  index.run("UPDATE triples SET id = id + ? WHERE id < ?", rowOf(segment, 0), rowOf(FRESH, LEADS));
}

let marks: Buffer | undefined;

/** A byte for each run, which signing a text sets. Storing a byte is faster than setting a bit, and few of its pages are ever touched. */
export function tripleMarks(): Uint8Array {
  marks ??= Buffer.alloc(LEADS * RESTS);
  return marks;
}

/** Adds the runs that this thread has signed since the last time to a segment's. */
export function flushTriples(index: Index, segment: number): void {
  const [clear, found] = [Buffer.alloc(RESTS), new Uint16Array(RESTS)];
  for (let lead = 0; marks && lead < LEADS; lead++) {
    const part = marks.subarray(lead * RESTS, (lead + 1) * RESTS);
    if (part.equals(clear)) continue;
    const known = restsOf(index, segment, lead);
    for (const rest of known) part[rest] = 1;
    const count = takeMarks(part, found);
    if (count === known.length) continue;
    const rests = withChecksum(new Uint8Array(found.buffer, 0, 2 * count));
    index.run("REPLACE INTO triples VALUES (?, ?)", rowOf(segment, lead), rests);
  }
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
