/**
 * A chunk's Bloom filter (its signature) sets one hashed bit for each 3-byte and 4-byte n-gram of its normalized text.
 * It has about one bit for each byte of text. If any bit of a search text is unset, the chunk lacks that text.
 *
 * The bits are split into `SLICES` equal slices, and a hash picks the same slice at any filter size. So one slice of
 * many filters can be stored together, and a search reads only the slices that its own text hashes to.
 */
import { isAscii } from "node:buffer";
import { ANY_BYTE, tripleMarks } from "./trigrams.ts";

const SPACE = 0x20;
export const SLICES = 256;
const MAX_SLICE_BYTES = 256;
/** More n-grams than this hardly narrow a search further, and each costs a read. */
const MAX_GRAMS = 20;
/** The words of a phrase are often common, so the n-grams that span its spaces are the most selective. */
const MAX_SPANNING_GRAMS = 24;

function hash(gram: number): number {
  return Math.imul(gram, 0x9e3779b1);
}

export function sliceOf(hashed: number): number {
  return hashed >>> 24;
}

/** The bit within a whole Bloom filter whose slices have `width` bytes. It lies in the hash's slice. */
function bitOf(hashed: number, width: number): number {
  return Math.imul(hashed >>> 13, width) >> 8;
}

/** Whether a hash's bit is set in its slice, which starts at `offset` and has `width` bytes. */
export function hasBit(bits: Uint8Array, offset: number, width: number, hashed: number): boolean {
  const bit = bitOf(hashed, width);
  return ((bits[offset + (bit >> 3) - sliceOf(hashed) * width] ?? 0) & (1 << (bit & 7))) !== 0;
}

/** A trigram is stored as a 4-gram whose first byte never occurs in text. */
const SHORT = 0xfe << 24;

/** A CJK character can be a whole word but is only one trigram, which rules out too little, so it gets extra bits. */
const CHARACTER_GRAMS = [0xf8 << 24, 0xf9 << 24, 0xfa << 24, 0xfb << 24];

/** Whether the last three bytes are one character from U+3000 up. */
function endsInCharacter(gram: number): boolean {
  return (gram & 0xf00000) === 0xe00000 && (gram & 0x0f0000) >= 0x030000;
}

/** Uses a byte for each bit, since storing a byte is a third faster than a read, modify and write. */
const MARKS = new Uint8Array(8 * SLICES * MAX_SLICE_BYTES);
const MARK_WORDS = new DataView(MARKS.buffer);

/** This is separate from `markGrams` to keep that loop fast. */
function markCharacters(folded: Buffer, marks: Uint8Array, width: number): void {
  for (let lead = 0xe3; lead <= 0xef; lead++) {
    for (let at = folded.indexOf(lead); at >= 0 && at + 3 <= folded.length; at = folded.indexOf(lead, at + 1)) {
      const bytes = folded.readUIntBE(at, 3);
      for (const first of CHARACTER_GRAMS) marks[bitOf(hash(bytes | first), width)] = 1;
    }
  }
}

function markGrams(folded: Uint8Array, marks: Uint8Array, width: number, triples: Uint8Array): void {
  let gram = (SHORT >> 8) | ((folded[0] ?? 0) << 8) | (folded[1] ?? 0);
  for (let i = 2, length = folded.length; i < length; i++) {
    gram = (gram << 8) | (folded[i] ?? 0);
    marks[bitOf(hash(gram), width)] = 1;
    const triple = gram & 0xffffff;
    marks[bitOf(hash(triple | SHORT), width)] = 1;
    triples[triple] = 1;
  }
}

function gather(words: DataView, bits: Uint8Array): void {
  for (let i = 0, length = bits.length; i < length; i++) {
    const eight = words.getInt32(8 * i, true) | (words.getInt32(8 * i + 4, true) << 4);
    // The product has the eight marks side by side in its top byte.
    bits[i] = Math.imul(eight, 0x01020408) >>> 24;
  }
}

/** Also marks the text's trigrams for `flushTriples`. */
export function signatureOf(folded: Buffer): Buffer {
  const width = Math.min(MAX_SLICE_BYTES, Math.max(1, Math.ceil(folded.length / (8 * SLICES))));
  const bits = Buffer.alloc(width * SLICES);
  markGrams(folded, MARKS, width, tripleMarks());
  if (!isAscii(folded)) markCharacters(folded, MARKS, width);
  gather(MARK_WORDS, bits);
  MARKS.fill(0, 0, 8 * bits.length);
  return bits;
}

/** What a matching chunk must contain: all the hashed n-grams, all the trigrams, and one option of each choice. */
export type Need = Readonly<{
  /** The normalized text, if the requirement comes from one literal. */
  text?: string;
  grams: readonly number[];
  triples: readonly number[];
  choices: readonly (readonly Need[])[];
}>;

/** Rules nothing out. */
export const ANYTHING: Need = { grams: [], triples: [], choices: [] };

export function narrows(need: Need): boolean {
  return need.triples.length > 0 || need.choices.length > 0;
}

/** Picks at most `most` items, evenly spaced. */
function spread(all: readonly number[], most = MAX_GRAMS): number[] {
  const taken = Math.min(all.length, most);
  return Array.from({ length: taken }, (_, i) => all[Math.floor((i * all.length) / taken)] ?? 0);
}

export function needText(folded: Buffer): Need {
  if (folded.length === 2) return { ...ANYTHING, triples: [(folded.readUInt16BE() << 8) | ANY_BYTE] };
  const starts = (bytes: number) => Array.from({ length: Math.max(0, folded.length - bytes + 1) }, (_, at) => at);
  const triples = starts(3).map((at) => folded.readUIntBE(at, 3));
  const grams = [...starts(4).map((at) => folded.readInt32BE(at)), ...triples.map((triple) => triple | SHORT)];
  const alone = folded.length === 3 ? folded.readUIntBE(0, 3) : 0;
  if (endsInCharacter(alone)) grams.push(...CHARACTER_GRAMS.map((lead) => alone | lead));
  const spanning = starts(4).flatMap((at) =>
    folded[at + 1] === SPACE || folded[at + 2] === SPACE ? folded.readInt32BE(at) : [],
  );
  return {
    text: folded.toString("latin1"),
    grams: [...new Set([...spread(spanning, MAX_SPANNING_GRAMS), ...spread(grams)])].map(hash),
    triples: spread(triples),
    choices: [],
  };
}

export function needAll(needs: readonly Need[]): Need {
  return {
    grams: needs.flatMap((need) => need.grams),
    triples: needs.flatMap((need) => need.triples),
    choices: needs.flatMap((need) => need.choices),
  };
}

export function needAny(needs: readonly Need[]): Need {
  if (!needs.every(narrows)) return ANYTHING;
  return needs.length === 1 ? needAll(needs) : { ...ANYTHING, choices: [needs] };
}
