/**
 * A chunk's signature has one hashed bit for each 4 bytes in a row of its folded text, and about as many bits as the
 * text has bytes. A text whose bits are not all set is not in the chunk.
 *
 * The bits are laid out in `SLICES` equal slices, and a hash picks the slice whatever the signature's size. So the same
 * slice of many signatures can be stored together, and a search reads only the slices that its own text hashes to.
 */
export const SLICES = 128;
const GRAM_BYTES = 4;
const MAX_SLICE_BYTES = 512;
/** More grams than this hardly narrow a search any further, and each costs a read. */
const MAX_GRAMS = 16;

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

function setBits(folded: Uint8Array, bits: Uint8Array, width: number): void {
  let gram = ((folded[0] ?? 0) << 16) | ((folded[1] ?? 0) << 8) | (folded[2] ?? 0);
  for (let i = 3, length = folded.length; i < length; i++) {
    gram = (gram << 8) | (folded[i] ?? 0);
    const hashed = hash(gram);
    const at = byteOf(hashed, width);
    bits[at] = (bits[at] ?? 0) | maskOf(hashed);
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
  const count = Math.max(0, folded.length - GRAM_BYTES + 1);
  const taken = Math.min(count, MAX_GRAMS);
  const grams = Array.from({ length: taken }, (_, i) => hash(folded.readInt32BE(Math.floor((i * count) / taken))));
  return { grams, choices: [] };
}

export function needAll(needs: readonly Need[]): Need {
  return { grams: needs.flatMap((need) => need.grams), choices: needs.flatMap((need) => need.choices) };
}

export function needAny(needs: readonly Need[]): Need {
  if (!needs.every(narrows)) return ANYTHING;
  return needs.length === 1 ? needAll(needs) : { grams: [], choices: [needs] };
}
