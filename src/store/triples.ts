/**
 * Which runs of three bytes occur anywhere in a segment, exactly. A signature lets a third of all chunks through for a
 * text that short; this rules out whole segments for a rare one, and for each rare CJK character.
 * A row holds the runs that begin with one byte: their other two bytes, in order.
 */
import { checked, withChecksum } from "./checked.ts";
import type { Index } from "./database.ts";

/** The number of the segment to come, which takes in what is not sealed yet. */
export const FRESH = 0;
/** As a run's third byte, it stands for any. It never occurs in text. */
export const ANY_BYTE = 0xfe;

const LEADS = 256;
const WORDS_PER_LEAD = 0x10000 / 32;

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

/** Gathers the runs of texts on their way into the index. */
export class Triples {
  /** One for each run, which `signatureOf` sets. */
  readonly bits = new Int32Array(LEADS * WORDS_PER_LEAD);

  /** Adds them to a segment's, and starts afresh. */
  flush(index: Index, segment: number): void {
    const found = new Uint16Array(0x10000);
    for (let lead = 0; lead < LEADS; lead++) {
      const words = this.bits.subarray(lead * WORDS_PER_LEAD, (lead + 1) * WORDS_PER_LEAD);
      if (isClear(words)) continue;
      const known = restsOf(index, segment, lead);
      for (const rest of known) words[rest >>> 5] = (words[rest >>> 5] ?? 0) | (1 << rest);
      const count = listBits(words, found);
      words.fill(0);
      if (count === known.length) continue;
      const rests = withChecksum(new Uint8Array(found.buffer, 0, 2 * count));
      index.run("REPLACE INTO triples VALUES (?, ?)", rowOf(segment, lead), rests);
    }
  }
}

const CLEAR = Buffer.alloc(4 * WORDS_PER_LEAD);
const isClear = (words: Int32Array) => CLEAR.equals(new Uint8Array(words.buffer, words.byteOffset, words.byteLength));

function listBits(words: Int32Array, found: Uint16Array): number {
  let count = 0;
  for (let at = 0; at < words.length; at++) {
    for (let word = words[at] ?? 0; word !== 0; word &= word - 1)
      found[count++] = 32 * at + 31 - Math.clz32(word & -word);
  }
  return count;
}
