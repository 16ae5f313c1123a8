/** What to highlight in a text. */

import { getOrCreate } from "./memoize.ts";
import { locate, mergeRanges, normalizeBytes, normalizeToBytes, type Range } from "./normalize.ts";

/** Plain text matches anywhere. The other form matches only as a word or a part of an identifier, or as the start of one. */
export type Needle = string | Readonly<{ text: string; as: "word" | "prefix" }>;

export const getNeedleText = (needle: Needle) => (typeof needle === "string" ? needle : needle.text);

const normalizedNeedles = new Map<string, Buffer>();

export function normalizeNeedle(needle: Needle): Buffer {
  if (normalizedNeedles.size > 1000) normalizedNeedles.clear();
  return getOrCreate(normalizedNeedles, getNeedleText(needle), normalizeToBytes);
}

const WORD_CHARACTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]`;
const WORD_EDGE = new RegExp(
  String.raw`(?<!${WORD_CHARACTER})|(?!${WORD_CHARACTER})|(?<=\p{Ll})\p{Lu}|(?<=\p{Lu})\p{Lu}\p{Ll}{2}|(?<=\p{L})\p{N}|(?<=\p{N})\p{L}`,
  "uy",
);

function isWordEdge(text: string, at: number): boolean {
  WORD_EDGE.lastIndex = at;
  return WORD_EDGE.test(text);
}

/** Returns the sorted, merged ranges of `text` that match any needle, at most `limit` for each needle. */
export function locateNeedles(text: string, needles: readonly Needle[], limit = Number.POSITIVE_INFINITY): Range[] {
  if (needles.length === 0 || text === "") return [];
  const wanted = needles.map(normalizeNeedle);
  const normalized = normalizeBytes(Buffer.from(text));
  const present = needles.filter((_, i) => wanted[i] && normalized.includes(wanted[i]));
  const anywhere = present.filter((needle) => typeof needle === "string");
  const atEdges = present.flatMap((needle) =>
    typeof needle === "string"
      ? []
      : locate(text, [needle.text])
          .filter(([start, end]) => isWordEdge(text, start) && (needle.as === "prefix" || isWordEdge(text, end)))
          .slice(0, limit),
  );
  return mergeRanges([...locate(text, anywhere, limit), ...atEdges]);
}

export function removeRepeatedNeedles(needles: readonly Needle[]): Needle[] {
  return [...new Map(needles.map((needle) => [JSON.stringify(needle), needle])).values()];
}
