/**
 * A chunk's signature has one hashed bit for each 3 and each 4 bytes in a row of its folded text, and about as many bits as the
 * text has bytes. A text whose bits are not all set is not in the chunk.
 *
 * The bits are laid out in `SLICES` equal slices, and a hash picks the slice whatever the signature's size. So the same
 * slice of many signatures can be stored together, and a search reads only the slices that its own text hashes to.
 */
export const SLICES = 128;
const MAX_SLICE_BYTES = 512;
/** More grams than this hardly narrow a search any further, and each costs a read. */
const MAX_GRAMS = 20;

function hash(gram: number): number {
  return Math.imul(gram, 0x9e3779b1);
}

export function sliceOf(hashed: number): number {
  return hashed >>> 25;
}

/** The byte within a whole signature whose slices have `width` bytes. It lies in the hash's slice. */
function byteOf(hashed: number, width: number): number {
  return Math.imul(hashed >>> 16, width) >> 9;
}

function maskOf(hashed: number): number {
  return 1 << ((hashed >> 13) & 7);
}

/** Whether a hash's bit is set in its slice, which starts at `offset` and has `width` bytes. */
export function hasBit(bits: Uint8Array, offset: number, width: number, hashed: number): boolean {
  return ((bits[offset + byteOf(hashed, width) - sliceOf(hashed) * width] ?? 0) & maskOf(hashed)) !== 0;
}

/** A gram of three bytes is one of four whose first byte never occurs in text. */
const SHORT = 0xfe << 24;

function setBits(folded: Uint8Array, bits: Uint8Array, width: number): void {
  let gram = (SHORT >> 8) | ((folded[0] ?? 0) << 8) | (folded[1] ?? 0);
  for (let i = 2, length = folded.length; i < length; i++) {
    gram = (gram << 8) | (folded[i] ?? 0);
    const long = hash(gram);
    const short = hash((gram & 0xffffff) | SHORT);
    const longAt = byteOf(long, width);
    bits[longAt] = (bits[longAt] ?? 0) | maskOf(long);
    const shortAt = byteOf(short, width);
    bits[shortAt] = (bits[shortAt] ?? 0) | maskOf(short);
  }
}

export function signatureOf(folded: Uint8Array): Buffer {
  const width = Math.min(MAX_SLICE_BYTES, Math.max(1, Math.ceil(folded.length / (8 * SLICES))));
  const bits = Buffer.alloc(width * SLICES);
  setBits(folded, bits, width);
  return bits;
}

/** What a chunk must hold: every one of the hashed grams, and at least one need from each choice. */
export type Need = Readonly<{ grams: readonly number[]; choices: readonly (readonly Need[])[] }>;

/** Rules nothing out. */
export const ANYTHING: Need = { grams: [], choices: [] };

export function narrows(need: Need): boolean {
  return need.grams.length > 0 || need.choices.length > 0;
}

export function needText(folded: Buffer): Need {
  const starts = (bytes: number) => Array.from({ length: Math.max(0, folded.length - bytes + 1) }, (_, at) => at);
  const all = [
    ...starts(4).map((at) => folded.readInt32BE(at)),
    ...starts(3).map((at) => folded.readUIntBE(at, 3) | SHORT),
  ];
  const taken = Math.min(all.length, MAX_GRAMS);
  return {
    grams: Array.from({ length: taken }, (_, i) => hash(all[Math.floor((i * all.length) / taken)] ?? 0)),
    choices: [],
  };
}

export function needAll(needs: readonly Need[]): Need {
  return { grams: needs.flatMap((need) => need.grams), choices: needs.flatMap((need) => need.choices) };
}

export function needAny(needs: readonly Need[]): Need {
  if (!needs.every(narrows)) return ANYTHING;
  return needs.length === 1 ? needAll(needs) : { grams: [], choices: [needs] };
}
