import {
  containsFolded,
  foldBytes,
  foldToBytes,
  indexOfFolded,
  locate,
  mergeRanges,
  type Range,
} from "../../model/fold.ts";
import { type Line, lineText, MATCH, mark, type Span } from "../../model/line.ts";

/** The extra field lets a match be recognised after its line has been wrapped and framed. */
const FOUND = { ...MATCH, found: true };

const CHUNK = 2048;
const OVERLAP = 256;

/**
 * `locate` for texts of any length. Telling where a match lies costs far more than telling whether there is one,
 * so a long text is searched in overlapping chunks, and no further than the first `limit` matches of each needle.
 */
export function findMatches(text: string, needles: readonly string[], limit = Number.POSITIVE_INFINITY): Range[] {
  if (text.length <= CHUNK) return locate(text, needles, limit);
  return mergeRanges(needles.flatMap((needle) => findInChunks(text, needle, limit)));
}

function findInChunks(text: string, needle: string, limit: number): Range[] {
  const found: Range[] = [];
  for (let offset = 0; offset < text.length && found.length < limit; offset += CHUNK) {
    const chunk = text.slice(offset, offset + CHUNK + OVERLAP + 2 * needle.length);
    for (const [start, end] of locate(chunk, [needle], limit - found.length)) {
      if (start < CHUNK) found.push([offset + start, offset + end]);
    }
  }
  return found;
}

export function markRanges(line: Line, ranges: readonly Range[]): Line {
  return mark(line, ranges, FOUND);
}

export function markMatches(line: Line, needles: readonly string[]): Line {
  return needles.length === 0 ? line : markRanges(line, findMatches(lineText(line), needles));
}

export function isMatch(part: Span): boolean {
  return part.style !== undefined && "found" in part.style;
}

/** The needles that occur in any of the texts, each of which is folded once. */
export function needlesIn(texts: readonly string[], needles: readonly string[]): string[] {
  const missing = new Map(needles.map((needle) => [needle, foldToBytes(needle)]));
  for (const text of texts) {
    if (missing.size === 0) break;
    const folded = foldBytes(Buffer.from(text));
    for (const [needle, bytes] of missing) if (indexOfFolded(folded, bytes) >= 0) missing.delete(needle);
  }
  return needles.filter((needle) => !missing.has(needle));
}

export function hasMatch(texts: readonly string[], needles: readonly string[]): boolean {
  return needlesIn(texts, needles).length > 0;
}

/** Without white space, which wrapping changes. */
function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

function highlighted(lines: readonly Line[]): string {
  return squeeze(lines.map((line) => lineText(line.filter(isMatch))).join(""));
}

/** The needles that the lines do not highlight in full. */
export function unseenNeedles(lines: readonly Line[], needles: readonly string[]): string[] {
  if (needles.length === 0) return [];
  const shown = highlighted(lines);
  return needles.filter((needle) => !containsFolded(shown, squeeze(needle)));
}

/** Whether less is highlighted in the lines than matches in the text that they were made from. */
export function hidesMatch(lines: readonly Line[], source: string, needles: readonly string[]): boolean {
  const matched = findMatches(source, needles).map(([start, end]) => source.slice(start, end));
  return matched.length > 0 && highlighted(lines).length < squeeze(matched.join("")).length;
}
