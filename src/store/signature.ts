/**
 * A chunk's signature has one hashed bit for each 4 bytes in a row of its folded text, and about as many bits as the
 * text has bytes. A text whose bits are not all set is not in the chunk.
 *
 * The bits are laid out in `SLICES` equal slices, and a hash picks the slice whatever the signature's size. So the same
 * slice of many signatures can be stored together, and a search reads only the slices that its own text hashes to.
 */
export const SLICES = 128;
const GRAM_BYTES = 4;
const MAX_SLICE_BYTES = 4096;
/** More grams than this hardly narrow a search any further, and each costs a read. */
const MAX_GRAMS = 16;

function hash(gram: number): number {
  const mixed = Math.imul(gram, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b);
}

export function sliceOf(hashed: number): number {
  return hashed >>> 25;
}

/** The bit within a slice of `width` bytes. */
export function bitOf(hashed: number, width: number): number {
  return (((hashed >>> 9) & 0xffff) * width) >>> 13;
}

export function signatureOf(folded: Uint8Array): Buffer {
  const width = Math.min(MAX_SLICE_BYTES, Math.max(1, Math.ceil(folded.length / (8 * SLICES))));
  const bits = Buffer.allocUnsafe(width * SLICES).fill(0);
  let gram = ((folded[0] ?? 0) << 16) | ((folded[1] ?? 0) << 8) | (folded[2] ?? 0);
  for (let i = GRAM_BYTES - 1; i < folded.length; i++) {
    gram = (gram << 8) | (folded[i] ?? 0);
    const hashed = hash(gram);
    const bit = bitOf(hashed, width);
    const at = sliceOf(hashed) * width + (bit >>> 3);
    bits[at] = (bits[at] ?? 0) | (1 << (bit & 7));
  }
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
