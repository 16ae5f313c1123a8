import { getLineText, type Line, MATCH, mark, type Span } from "../../model/line.ts";
import { getNeedleText, locateNeedles, type Needle, normalizeNeedle } from "../../model/needles.ts";
import { containsNormalized, findNormalized, mergeRanges, normalizeBytes, type Range } from "../../model/normalize.ts";

/** The extra field lets a match be recognised after its line has been wrapped and framed. */
const FOUND = { ...MATCH, found: true };

const CHUNK = 2048;
const OVERLAP = 256;

/**
 * `locateNeedles` for texts of any length. Telling where a match lies costs far more than telling whether there is one,
 * so a long text is searched in overlapping chunks, and no further than the first `limit` matches of each needle.
 */
export function findMatches(text: string, needles: readonly Needle[], limit = Number.POSITIVE_INFINITY): Range[] {
  if (text.length <= CHUNK) return locateNeedles(text, needles, limit);
  return mergeRanges(needles.flatMap((needle) => findInChunks(text, needle, limit)));
}

function findInChunks(text: string, needle: Needle, limit: number): Range[] {
  const found: Range[] = [];
  for (let offset = 0; offset < text.length && found.length < limit; offset += CHUNK) {
    // The character before a chunk tells whether a word starts there.
    const from = Math.max(0, offset - 1);
    const chunk = text.slice(from, offset + CHUNK + OVERLAP + 2 * getNeedleText(needle).length);
    for (const [start, end] of locateNeedles(chunk, [needle], limit - found.length + 1)) {
      if (from + start >= offset && from + start < offset + CHUNK && found.length < limit)
        found.push([from + start, from + end]);
    }
  }
  return found;
}

export function markRanges(line: Line, ranges: readonly Range[]): Line {
  return mark(line, ranges, FOUND);
}

export function markMatches(line: Line, needles: readonly Needle[]): Line {
  return needles.length === 0 ? line : markRanges(line, findMatches(getLineText(line), needles));
}

export function isMatch(part: Span): boolean {
  return part.style !== undefined && "found" in part.style;
}

/** The line from which most different text is highlighted, counting the next one too, since a passage wraps. */
export function findBestMatchLine(lines: readonly Line[], matchLines: readonly number[]): number | undefined {
  const weights = matchLines.map((at) => {
    const marked = lines
      .slice(at, at + 2)
      .flatMap((line) => line.filter(isMatch).map(({ text }) => text.toLowerCase()));
    return [...new Set(marked)].join("").length;
  });
  return matchLines[weights.indexOf(weights.reduce((most, weight) => Math.max(most, weight), 0))];
}

/** Returns the needles that occur in any of the texts. Each text is normalized only once. */
export function findPresentNeedles(texts: readonly string[], needles: readonly Needle[]): Needle[] {
  const missing = new Map(needles.map((needle) => [needle, normalizeNeedle(needle)]));
  for (const text of texts) {
    if (missing.size === 0) break;
    const normalized = normalizeBytes(Buffer.from(text));
    const held = [...missing].flatMap(([needle, bytes]) => (findNormalized(normalized, bytes) >= 0 ? [needle] : []));
    for (const needle of held)
      if (typeof needle === "string" || findMatches(text, [needle], 1).length > 0) missing.delete(needle);
  }
  return needles.filter((needle) => !missing.has(needle));
}

export function hasMatch(texts: readonly string[], needles: readonly Needle[]): boolean {
  return findPresentNeedles(texts, needles).length > 0;
}

/** Without white space, which wrapping changes. */
function removeWhitespace(text: string): string {
  return text.replace(/\s+/g, "");
}

function getHighlightedText(lines: readonly Line[]): string {
  return removeWhitespace(lines.map((line) => getLineText(line.filter(isMatch))).join(""));
}

/** The needles that the lines do not highlight in full. */
export function findUnhighlightedNeedles(lines: readonly Line[], needles: readonly Needle[]): Needle[] {
  if (needles.length === 0) return [];
  const shown = getHighlightedText(lines);
  return needles.filter((needle) => !containsNormalized(shown, removeWhitespace(getNeedleText(needle))));
}

/** Whether less is highlighted in the lines than matches in the text that they were made from. */
export function hidesMatch(lines: readonly Line[], source: string, needles: readonly Needle[]): boolean {
  const matched = findMatches(source, needles).map(([start, end]) => source.slice(start, end));
  return matched.length > 0 && getHighlightedText(lines).length < removeWhitespace(matched.join("")).length;
}
