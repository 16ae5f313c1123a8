/**
 * Normalizes case, accents, width and runs of white space for Bloom filters, queries and highlights. Each code point is
 * mapped on its own, so a normalized substring is a substring of the normalized text.
 */

export type Range = readonly [start: number, end: number];

const SPACE = 0x20;
/** Bytes from here up never occur in UTF-8. They pass unchanged, so they can separate texts. */
const FIRST_SEPARATOR = 0xf8;
const IGNORED = /[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe00-\ufe0f]/gu;

const ASCII = Uint8Array.from({ length: 128 }, (_, code) => {
  if (code >= 9 && code <= 13) return SPACE;
  return code >= 65 && code <= 90 ? code + 32 : code;
});

const normalizedPoints = new Map<number, Buffer>();

function normalizeCodePoint(point: number): Buffer {
  let bytes = normalizedPoints.get(point);
  if (!bytes) {
    // Twice, because decomposing can uncover a capital, and because ẞ reaches "ss" only by way of ß.
    const decompose = (text: string) => text.toUpperCase().toLowerCase().normalize("NFKD");
    const text = [...decompose(String.fromCodePoint(point))].map(decompose).join("");
    bytes = Buffer.from(text.replace(IGNORED, "").replace(/\s/gu, " "));
    normalizedPoints.set(point, bytes);
  }
  return bytes;
}

let scratch = Buffer.allocUnsafeSlow(1 << 16);
const MAX_KEPT_SCRATCH = 1 << 20;
/** The most bytes that one code point can normalize to. */
const MAX_NORMALIZED_BYTES = 64;

/** The number of bytes written to the output so far. */
let written = 0;

/** Normalizes up to the next non-ASCII byte and returns its offset. This hot loop avoids branches. */
function normalizeAscii(source: Uint8Array, from: number, out: Uint8Array): number {
  const table = ASCII;
  const length = source.length;
  let to = written;
  let previous = to > 0 ? (out[to - 1] ?? 0) ^ SPACE : 1;
  let i = from;
  for (; i < length; i++) {
    const lead = source[i] ?? 0;
    if (lead > 0x7f) break;
    const byte = table[lead] ?? 0;
    out[to] = byte;
    to = (to + ((((byte ^ SPACE) | previous) + 255) >> 8)) | 0;
    previous = byte ^ SPACE;
  }
  written = to;
  return i;
}

/** Normalizes well-formed UTF-8. The result is valid only until the next call. */
export function normalizeBytes(source: Uint8Array): Buffer {
  const length = source.length;
  let out =
    scratch.length >= length + MAX_NORMALIZED_BYTES ? scratch : Buffer.allocUnsafeSlow(length + (length >> 3) + 256);
  written = 0;
  for (let i = normalizeAscii(source, 0, out); i < length; i = normalizeAscii(source, i, out)) {
    const lead = source[i] ?? 0;
    if (lead >= FIRST_SEPARATOR) {
      out[written++] = lead;
      i += 1;
      continue;
    }
    const size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    let point = lead & (0xff >> (size + 1));
    for (let k = 1; k < size; k++) point = (point << 6) | ((source[i + k] ?? 0) & 0x3f);
    i += size;
    if (written + (length - i) + MAX_NORMALIZED_BYTES > out.length) out = Buffer.concat([out], out.length * 2);
    const bytes = normalizeCodePoint(point);
    for (let k = 0; k < bytes.length; k++) {
      const byte = bytes[k] ?? 0;
      if (byte !== SPACE || written === 0 || out[written - 1] !== SPACE) out[written++] = byte;
    }
  }
  if (out.length <= MAX_KEPT_SCRATCH) scratch = out;
  return out.subarray(0, written);
}

/** Returns a buffer of its own, which stays valid after later calls. */
export function normalizeToBytes(text: string): Buffer {
  return Buffer.from(normalizeBytes(Buffer.from(text)));
}

export function normalize(text: string): string {
  return normalizeBytes(Buffer.from(text)).toString();
}

/** A voicing mark or a Hangul vowel or final changes the letter before it, so か must not match in が. */
function continuesLetter(normalized: Buffer, at: number): boolean {
  const lead = normalized[at];
  if (lead !== 0xe1 && lead !== 0xe3) return false;
  const point = ((lead & 0x0f) << 12) | (((normalized[at + 1] ?? 0) & 0x3f) << 6) | ((normalized[at + 2] ?? 0) & 0x3f);
  return point === 0x3099 || point === 0x309a || (point >= 0x1160 && point <= 0x11ff);
}

/** Where a normalized needle next occurs in normalized text, or -1. */
export function findNormalized(normalized: Buffer, needle: Buffer, from = 0): number {
  if (needle.length === 0) return -1;
  let at = normalized.indexOf(needle, from);
  while (at >= 0 && continuesLetter(normalized, at + needle.length)) at = normalized.indexOf(needle, at + 1);
  return at;
}

export function containsNormalized(text: string, needle: string): boolean {
  const wanted = normalizeToBytes(needle);
  return findNormalized(normalizeBytes(Buffer.from(text)), wanted) >= 0;
}

/** Returns the sorted, merged ranges of `text` that match after normalization, at most `limit` for each needle. */
export function locate(text: string, needles: readonly string[], limit = Number.POSITIVE_INFINITY): Range[] {
  if (needles.length === 0 || text === "") return [];
  const wanted = needles.map(normalizeToBytes);
  const normalized = normalizeBytes(Buffer.from(text));
  const found: Range[] = [];
  for (const needle of wanted) {
    let at = findNormalized(normalized, needle);
    for (let count = 0; at >= 0 && count < limit; count++) {
      found.push([at, at + needle.length]);
      at = findNormalized(normalized, needle, at + needle.length);
    }
  }
  return mergeRanges(toOriginalRanges(text, mergeRanges(found)));
}

export function mergeRanges(ranges: readonly Range[]): Range[] {
  const merged: [number, number][] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** Maps sorted ranges of normalized bytes back to ranges of the original text. */
export function toOriginalRanges(text: string, ranges: readonly Range[]): Range[] {
  // Printable ASCII with single spaces keeps its offsets.
  if (!/[^!-~ ]| {2}/.test(text)) return [...ranges];
  let index = 0;
  let offset = 0;
  let previous = 0;
  /** Steps over the next code point if the normalized text up to its end is no longer than `limit`. */
  const stepWithin = (limit: number): boolean => {
    const point = text.codePointAt(index);
    if (point === undefined) return false;
    let next = offset;
    let last = previous;
    const bytes = point < 0x80 ? null : normalizeCodePoint(point);
    for (let k = 0; k < (bytes?.length ?? 1); k++) {
      const byte = (bytes ? bytes[k] : ASCII[point]) ?? 0;
      if (byte !== SPACE || last !== SPACE) next += 1;
      last = byte;
    }
    if (next > limit) return false;
    index += point > 0xffff ? 2 : 1;
    offset = next;
    previous = last;
    return true;
  };
  return ranges.map(([from, to]) => {
    while (stepWithin(from));
    const start = index;
    while (stepWithin(to));
    if (offset < to) stepWithin(Number.POSITIVE_INFINITY);
    return [start, index];
  });
}
