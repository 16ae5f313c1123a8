/** Finds where in a folded text a query's words stand best: many of them, close together, as whole words. */
import { indexOfFolded, type Range } from "../model/fold.ts";
import { FRAGMENT_END } from "../store/chunk.ts";

/** How far from one word the others are looked for, in bytes. */
const REACH = 300;
const NEAR = 60;
const TRIED_PLACES = 24;
/** Grades are coarse on purpose, so that recency decides between matches that are much alike. */
const GRADES = 4;

export type Cluster = Readonly<{ grade: number; range: Range }>;

function isLetter(byte = 0): boolean {
  return (byte >= 97 && byte <= 122) || (byte >= 48 && byte <= 57);
}

/** 2 for a whole word, 1 for the start of one. */
function wholeness(folded: Buffer, at: number, length: number): number {
  if (isLetter(folded[at - 1]) && isLetter(folded[at])) return 0;
  return isLetter(folded[at + length]) && isLetter(folded[at + length - 1]) ? 1 : 2;
}

function nearest(window: Buffer, needle: Buffer, to: number): number {
  const after = indexOfFolded(window, needle, to);
  const before = window.lastIndexOf(needle, to);
  return after < 0 || (before >= 0 && to - before < after - to) ? before : after;
}

function gradeAt(folded: Buffer, at: number, anchor: Buffer, needles: readonly Buffer[]): number {
  let whole = wholeness(folded, at, anchor.length);
  if (needles.length === 1) return (GRADES + GRADES - 1) * GRADES + whole;
  const wide = folded.subarray(Math.max(0, at - REACH), at + anchor.length + REACH);
  const from = wide.lastIndexOf(FRAGMENT_END, Math.min(at, REACH)) + 1;
  const end = wide.indexOf(FRAGMENT_END, from);
  const window = wide.subarray(from, end < 0 ? undefined : end);
  const centre = Math.min(at, REACH) - from;
  let [count, first, last, filled] = [1, centre, centre + anchor.length, anchor.length];
  for (const needle of needles) {
    const found = needle === anchor ? -1 : nearest(window, needle, centre);
    if (found < 0) continue;
    [first, last] = [Math.min(first, found), Math.max(last, found + needle.length)];
    [count, filled] = [count + 1, filled + needle.length];
    whole = Math.min(whole, wholeness(window, found, needle.length));
  }
  const gaps = (last - first - filled) / Math.max(1, count - 1);
  const close = count === 1 ? 0 : gaps <= 2 ? 3 : gaps <= NEAR ? 2 : 1;
  return (count * GRADES + close) * GRADES + whole;
}

/** Nothing is graded higher: every word, whole and side by side. */
export function topGrade(words: number): number {
  return (words * GRADES + GRADES - 1) * GRADES + 2;
}

function placesOf(folded: Buffer, needle: Buffer, limit: number): number[] {
  const places: number[] = [];
  for (let at = indexOfFolded(folded, needle); at >= 0 && places.push(at) < limit; ) {
    at = indexOfFolded(folded, needle, at + needle.length);
  }
  return places;
}

/** Looks round the places of the rarest word. */
export function bestCluster(folded: Buffer, needles: readonly Buffer[]): Cluster | null {
  let rarest: { anchor: Buffer; places: number[] } | undefined;
  for (const anchor of needles.toSorted((a, b) => b.length - a.length)) {
    const places = placesOf(folded, anchor, rarest?.places.length ?? TRIED_PLACES);
    if (places.length > 0 && places.length < (rarest?.places.length ?? Infinity)) rarest = { anchor, places };
  }
  if (!rarest) return null;
  let best: Cluster | null = null;
  for (const at of rarest.places) {
    const grade = gradeAt(folded, at, rarest.anchor, needles);
    if (!best || grade > best.grade) best = { grade, range: [at, at + rarest.anchor.length] };
    if (grade === topGrade(needles.length)) break;
  }
  return best;
}
