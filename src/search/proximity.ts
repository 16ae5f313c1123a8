/** Finds where a query's terms occur close together in a chunk's normalized text. */
import { findNormalized, type Range } from "../model/normalize.ts";
import { FRAGMENT_END } from "../store/chunk.ts";

/** The forms of one term, and its weight. */
export type ProximityTarget = Readonly<{ weight: number; forms: ReadonlySet<string>; roots: readonly Buffer[] }>;

/** An occurrence of the target with the number `target`. `quality` is 1 for a whole word. */
export type TermHit = { start: number; end: number; target: number; quality: number; fragment: number };

export type MatchWindow = Readonly<{ score: number; range: Range }>;

/** About 40 words. */
const PASSAGE_BYTES = 240;
const MAX_HITS_OF_ROOT = 1000;
/** Inside another word, a long text is probably a part of an identifier. A short one is there by chance. */
const INFIX = { shortest: 4, quality: 0.5, shortQuality: 0.01 };

export function createTarget(words: Iterable<string>, weight: number): ProximityTarget {
  const forms = new Set(words);
  const roots = [...forms].filter((form) => ![...forms].some((other) => other !== form && form.startsWith(other)));
  return { weight, forms, roots: roots.map((root) => Buffer.from(root)) };
}

/** Latin letters and digits, and the two bytes of a Greek or Cyrillic letter. */
export function isWordByte(normalized: Buffer, at: number): boolean {
  const byte = normalized[at] ?? 0;
  if (byte < 0x80) return (byte >= 97 && byte <= 122) || (byte >= 48 && byte <= 57);
  const lead = byte < 0xc0 ? (normalized[at - 1] ?? 0) : byte;
  return lead >= 0xce && lead <= 0xd3;
}

function readHit(
  normalized: Buffer,
  start: number,
  root: Buffer,
  { forms }: ProximityTarget,
): [end: number, quality: number] {
  const rootEnd = start + root.length;
  const inside = root.length >= INFIX.shortest ? INFIX.quality : INFIX.shortQuality;
  if (isWordByte(normalized, start) && isWordByte(normalized, start - 1)) return [rootEnd, inside];
  let end = rootEnd;
  while (isWordByte(normalized, end - 1) && isWordByte(normalized, end) && end < rootEnd + 32) end += 1;
  return end === rootEnd || forms.has(normalized.toString("utf8", start, end))
    ? [end, 1]
    : [rootEnd, Math.max(inside, 0.1)];
}

/** In the order of the text. */
export function findHits(normalized: Buffer, targets: readonly ProximityTarget[]): TermHit[] {
  const hits: TermHit[] = [];
  for (const [number, target] of targets.entries()) {
    for (const root of target.roots) {
      let start = findNormalized(normalized, root);
      for (let count = 0; start >= 0 && count < MAX_HITS_OF_ROOT; count++) {
        const [end, quality] = readHit(normalized, start, root, target);
        if (quality > INFIX.shortQuality || count === 0)
          hits.push({ start, end, target: number, quality, fragment: 0 });
        start = findNormalized(normalized, root, end);
      }
    }
  }
  hits.sort((a, b) => a.start - b.start);
  let fragmentEnd = -1;
  for (const hit of hits) {
    if (hit.start > fragmentEnd) fragmentEnd = normalized.indexOf(FRAGMENT_END, hit.start);
    hit.fragment = fragmentEnd;
  }
  return hits;
}

/** The passage with the highest total weight of distinct targets. The shortest wins a tie. */
export function findBestWindow(hits: readonly TermHit[], targets: readonly ProximityTarget[]): MatchWindow | null {
  let best: MatchWindow | null = null;
  const qualities = new Float32Array(targets.length);
  for (const [i, first] of hits.entries()) {
    qualities.fill(0);
    let [score, end] = [0, first.end];
    for (let hit: TermHit | undefined = first, next = i + 1; hit; hit = hits[next++]) {
      if (hit.fragment !== first.fragment || (hit !== first && hit.end - first.start > PASSAGE_BYTES)) break;
      const gain = hit.quality - (qualities[hit.target] ?? 0);
      if (gain < 1e-6) continue;
      qualities[hit.target] = hit.quality;
      score += gain * (targets[hit.target]?.weight ?? 0);
      if (hit.quality >= 0.1) end = Math.max(end, hit.end);
    }
    const lead = score - (best?.score ?? -1);
    if (lead > 1e-4 || (best && lead > -1e-4 && end - first.start < best.range[1] - best.range[0]))
      best = { score, range: [first.start, end] };
  }
  return best;
}

/** A character of a script without spaces counts as half a word. */
function countWordsBetween(normalized: Buffer, from: number, to: number): number {
  let count = 0;
  for (let at = from + 1; at < to; at++) {
    const byte = normalized[at] ?? 0;
    if (byte >= 0xe3) count += 0.5;
    else if (isWordByte(normalized, at) && !isWordByte(normalized, at - 1)) count += 1;
  }
  return count;
}

/** Adds to `counts[n]` each time that target `n + 1` follows target `n` within three words. */
export function countPairs(normalized: Buffer, hits: readonly TermHit[], counts: Float32Array): void {
  const latest: (TermHit | undefined)[] = [];
  for (const hit of hits) {
    if (hit.quality < INFIX.quality) continue;
    const before = latest[hit.target - 1];
    const isClose = before?.fragment === hit.fragment && hit.start - before.end < 60 && hit.start > before.start;
    if (isClose && countWordsBetween(normalized, before.end, hit.start) <= 2)
      counts[hit.target - 1] = (counts[hit.target - 1] ?? 0) + Math.min(hit.quality, before.quality);
    latest[hit.target] = hit;
  }
}

/** Finds each range with all targets as whole words, in any order, and at most two other words among them. */
export function findClusters(normalized: Buffer, hits: readonly TermHit[], targetCount: number): Range[] {
  const clusters: Range[] = [];
  const latest = new Map<number, TermHit>();
  for (const hit of hits) {
    if (hit.quality < 1) continue;
    // Setting a target again moves it to the end, so the first in the map is the earliest.
    latest.delete(hit.target);
    const [first = hit] = latest.set(hit.target, hit).values();
    if (latest.size < targetCount || first.fragment !== hit.fragment || hit.start - first.end > PASSAGE_BYTES) continue;
    if (countWordsBetween(normalized, first.end, hit.start) <= targetCount) clusters.push([first.start, hit.end]);
  }
  return clusters;
}
