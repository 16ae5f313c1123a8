/**
 * A chunk's Bloom filter (its signature) sets one hashed bit for each 3-byte and 4-byte n-gram of its normalized text.
 * It has about one bit for each byte of text. If any bit of a search text is unset, the chunk lacks that text.
 *
 * The bits are split into `SLICES` equal slices, and a hash picks the same slice at any filter size. So one slice of
 * many filters can be stored together, and a search reads only the slices that its own text hashes to.
 */
import { isAscii } from "node:buffer";
import { ANY_BYTE, getTrigramMarks } from "./trigrams.ts";

const SPACE = 0x20;
export const SLICES = 256;
const MAX_SLICE_BYTES = 256;
/** More n-grams than this hardly narrow a search further, and each costs a read. */
const MAX_NGRAMS = 20;
/** The words of a phrase are often common, so the n-grams that span its spaces are the most selective. */
const MAX_SPANNING_NGRAMS = 24;

function hash(ngram: number): number {
  return Math.imul(ngram, 0x9e3779b1);
}

export function getSlice(hashed: number): number {
  return hashed >>> 24;
}

/** The bit within a whole Bloom filter whose slices have `width` bytes. It lies in the hash's slice. */
function getBitIndex(hashed: number, width: number): number {
  return Math.imul(hashed >>> 13, width) >> 8;
}

/** Whether a hash's bit is set in its slice, which starts at `offset` and has `width` bytes. */
export function hasBit(bits: Uint8Array, offset: number, width: number, hashed: number): boolean {
  const bit = getBitIndex(hashed, width);
  return ((bits[offset + (bit >> 3) - getSlice(hashed) * width] ?? 0) & (1 << (bit & 7))) !== 0;
}

/** A trigram is stored as a 4-gram whose first byte never occurs in text. */
const SHORT = 0xfe << 24;

/** A CJK character can be a whole word but is only one trigram, which rules out too little, so it gets extra bits. */
const CHARACTER_NGRAMS = [0xf8 << 24, 0xf9 << 24, 0xfa << 24, 0xfb << 24];

/** Whether the last three bytes are one character from U+3000 up. */
function endsInCharacter(ngram: number): boolean {
  return (ngram & 0xf00000) === 0xe00000 && (ngram & 0x0f0000) >= 0x030000;
}

/** Uses a byte for each bit, since storing a byte is a third faster than a read, modify and write. */
const MARKS = new Uint8Array(8 * SLICES * MAX_SLICE_BYTES);
const MARK_WORDS = new DataView(MARKS.buffer);

/** This is separate from `markNgrams` to keep that loop fast. */
function markCharacters(normalized: Buffer, marks: Uint8Array, width: number): void {
  for (let lead = 0xe3; lead <= 0xef; lead++) {
    const find = (from: number) => normalized.indexOf(lead, from);
    for (let at = find(0); at >= 0 && at + 3 <= normalized.length; at = find(at + 1)) {
      const bytes = normalized.readUIntBE(at, 3);
      for (const first of CHARACTER_NGRAMS) marks[getBitIndex(hash(bytes | first), width)] = 1;
    }
  }
}

function markNgrams(normalized: Uint8Array, marks: Uint8Array, width: number, triples: Uint8Array): void {
  let ngram = (SHORT >> 8) | ((normalized[0] ?? 0) << 8) | (normalized[1] ?? 0);
  for (let i = 2, length = normalized.length; i < length; i++) {
    ngram = (ngram << 8) | (normalized[i] ?? 0);
    marks[getBitIndex(hash(ngram), width)] = 1;
    const trigram = ngram & 0xffffff;
    marks[getBitIndex(hash(trigram | SHORT), width)] = 1;
    triples[trigram] = 1;
  }
}

function packBits(words: DataView, bits: Uint8Array): void {
  for (let i = 0, length = bits.length; i < length; i++) {
    const eight = words.getInt32(8 * i, true) | (words.getInt32(8 * i + 4, true) << 4);
    // The product has the eight marks side by side in its top byte.
    bits[i] = Math.imul(eight, 0x01020408) >>> 24;
  }
}

/** Also marks the text's trigrams for `flushTrigrams`. */
export function buildBloomFilter(normalized: Buffer): Buffer {
  const width = Math.min(MAX_SLICE_BYTES, Math.max(1, Math.ceil(normalized.length / (8 * SLICES))));
  const bits = Buffer.alloc(width * SLICES);
  markNgrams(normalized, MARKS, width, getTrigramMarks(normalized));
  if (!isAscii(normalized)) markCharacters(normalized, MARKS, width);
  packBits(MARK_WORDS, bits);
  MARKS.fill(0, 0, 8 * bits.length);
  return bits;
}

/** What a matching chunk must contain: all the hashed n-grams, all the trigrams, and one option of each choice. */
export type RequiredNgrams = Readonly<{
  /** The normalized text, if the requirement comes from one literal. */
  text?: string;
  grams: readonly number[];
  triples: readonly number[];
  choices: readonly (readonly RequiredNgrams[])[];
}>;

/** Rules nothing out. */
export const NO_REQUIREMENT: RequiredNgrams = { grams: [], triples: [], choices: [] };

export function isSelective(need: RequiredNgrams): boolean {
  return need.triples.length > 0 || need.choices.length > 0;
}

/** Picks at most `most` items, evenly spaced. */
function sampleEvenly(all: readonly number[], most = MAX_NGRAMS): number[] {
  const taken = Math.min(all.length, most);
  return Array.from({ length: taken }, (_, i) => all[Math.floor((i * all.length) / taken)] ?? 0);
}

export function requireText(normalized: Buffer): RequiredNgrams {
  if (normalized.length === 2) return { ...NO_REQUIREMENT, triples: [(normalized.readUInt16BE() << 8) | ANY_BYTE] };
  const listOffsets = (bytes: number) =>
    Array.from({ length: Math.max(0, normalized.length - bytes + 1) }, (_, at) => at);
  const triples = listOffsets(3).map((at) => normalized.readUIntBE(at, 3));
  const fours = listOffsets(4).map((at) => normalized.readInt32BE(at));
  const grams = [...fours, ...triples.map((trigram) => trigram | SHORT)];
  const alone = normalized.length === 3 ? normalized.readUIntBE(0, 3) : 0;
  if (endsInCharacter(alone)) grams.push(...CHARACTER_NGRAMS.map((lead) => alone | lead));
  const spanning = fours.filter((_, at) => normalized[at + 1] === SPACE || normalized[at + 2] === SPACE);
  return {
    text: normalized.toString("latin1"),
    grams: [...new Set([...sampleEvenly(spanning, MAX_SPANNING_NGRAMS), ...sampleEvenly(grams)])].map(hash),
    triples: sampleEvenly(triples),
    choices: [],
  };
}

export function requireAll(needs: readonly RequiredNgrams[]): RequiredNgrams {
  return {
    grams: needs.flatMap((need) => need.grams),
    triples: needs.flatMap((need) => need.triples),
    choices: needs.flatMap((need) => need.choices),
  };
}

export function requireAny(needs: readonly RequiredNgrams[]): RequiredNgrams {
  if (!needs.every(isSelective)) return NO_REQUIREMENT;
  return needs.length === 1 ? requireAll(needs) : { ...NO_REQUIREMENT, choices: [needs] };
}
