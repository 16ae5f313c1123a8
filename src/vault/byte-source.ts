/** Random access to content that is too large to hold in memory. */

export type ByteSource = Readonly<{
  size: number;
  /** Returns from one to `length` bytes, or throws. */
  readSome(offset: number, length: number): Buffer;
}>;

export function readRange(source: ByteSource, offset: number, length: number): Buffer {
  const first = source.readSome(offset, length);
  if (first.length === length) return first;
  const bytes = Buffer.allocUnsafe(length);
  for (let at = first.copy(bytes); at < length; ) at += source.readSome(offset + at, length - at).copy(bytes, at);
  return bytes;
}

/** Finds the span that contains an offset. The spans must be contiguous and start at 0. */
export function findSpan<T extends { end: number }>(spans: readonly T[], offset: number): T | undefined {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((spans[middle]?.end ?? 0) > offset) high = middle;
    else low = middle + 1;
  }
  return spans[low];
}
