/** Turns the location of a match into a readable excerpt. */
import { type Entry, getOutcome, listFragments } from "../model/event.ts";
import { type Range, toOriginalRanges } from "../model/normalize.ts";
import { shortenPath } from "../model/paths.ts";
import { sanitizeLine } from "../model/safe-text.ts";
import type { Session } from "../model/session.ts";
import { type Chunk, FRAGMENT_END } from "../store/chunk.ts";
import type { CallRef } from "./filters.ts";
import type { Highlights } from "./highlights.ts";
import type { History } from "./history.ts";
import type { TextPosition } from "./position.ts";
import type { ChunkLocation, MatchLocation } from "./scanner.ts";

export type Passage = TextPosition & Readonly<{ session: Session; text: string }>;

const BEFORE = 100;
const AFTER = 240;

/** Which of the chunk's fragments a location is in, and where in that fragment's text. */
function locateFragment(
  chunk: Chunk,
  { range }: ChunkLocation,
  highlights: Highlights,
): [number, (text: string) => Range | undefined] {
  if (!range) {
    const matcher = highlights.words.flatMap(({ matchers }) => matchers).find((each) => each.findFirst(chunk) === null);
    return [matcher?.findFragments(chunk)[0] ?? 0, (text) => matcher?.findRanges(text, 1)[0]];
  }
  let [fragment, start] = [0, 0];
  const { normalized } = chunk;
  for (let end = normalized.indexOf(FRAGMENT_END); end < range[0]; end = normalized.indexOf(FRAGMENT_END, start))
    [fragment, start] = [fragment + 1, end + 1];
  return [fragment, (text) => toOriginalRanges(text, [[range[0] - start, range[1] - start]])[0]];
}

/** Null if the session has been written again since the location was found. */
export function readPassage({ texts }: History, location: MatchLocation, highlights: Highlights): Passage | null {
  const { session } = location;
  if ("number" in location) {
    const stored = texts.readEntry(session.row, location.number);
    if (!stored) return null;
    const fragments = listFragments(stored.entry);
    const { line }: CallRef = location;
    const findRange = (text: string): Range | undefined => {
      if (!line) return highlights.words.length > 0 ? highlights.findRanges(text)[0] : undefined;
      const start = text.indexOf(line);
      return start < 0 ? undefined : [start, start + line.length];
    };
    const ranges = fragments.map(findRange);
    const fragment = Math.max(0, ranges.findIndex(Boolean));
    return { session, stored, fragment, range: ranges[fragment] ?? [0, 0], text: fragments[fragment] ?? "" };
  }
  const chunk = texts.readChunk(location.ref);
  if (!chunk) return null;
  const [place, rangeIn] = locateFragment(chunk, location, highlights);
  const numbers = chunk.listFragmentEntries();
  const [stored] = chunk.readEntries((number) => number === numbers[place]);
  if (!stored) return null;
  const fragment = place - numbers.indexOf(stored.number);
  const text = listFragments(stored.entry)[fragment] ?? "";
  return { session, stored, fragment, range: rangeIn(text) ?? [0, 0], text };
}

export function getEntryLabel(entry: Entry): string {
  if (entry.type === "call") return entry.action === "other" ? entry.name : entry.action;
  if (entry.type === "result") return entry.failed ? getOutcome(entry) : "output";
  if (entry.type === "notice") return entry.notice;
  return entry.type === "prompt" ? "you" : entry.type === "unknown" ? "text" : entry.type;
}

/** The passage's line and what follows. Paths in the session's folder are shortened. */
function cutExcerpt({ session, stored: { entry }, text, range: [start, end] }: Passage, home: string): string {
  const file = entry.type === "call" && (entry.files ?? []).find((path) => start === end || path === text);
  if (entry.type === "call" && start === end && entry.command) return entry.command.slice(0, AFTER);
  if (file) return shortenPath(file, home, session.cwd);
  const lineStart = start === 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1;
  const from = Math.max(lineStart, start - BEFORE);
  const stretch = text.slice(from, Math.min(end, start + AFTER) + AFTER).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, "");
  return (from > lineStart ? "…" : "") + stretch;
}

export type MarkedText = Readonly<{ text: string; ranges: readonly Range[] }>;

/** A parser would fail, because an excerpt can start and end anywhere. */
const MARKDOWN_SYNTAX: readonly (readonly [RegExp, string])[] = [
  [/^[ \t]*(?:```.*|[-=*_|: ]{3,})$/gm, ""],
  [/^[ \t]*(?:(?:#{1,6}|>|[-*+](?: \[[ x]\])?)[ \t]+)+/gm, ""],
  [/(?<=^|\s)#{2,6} /g, ""],
  // These are the bars between the cells of a table's row, which starts or ends with one.
  [/(?<=\S) +\| +(?=[^\n]*\S[ \t]*\|[ \t]*$)|(?<=^[ \t]*\|[^\n]*\S) +\| +(?=\S)/gm, " · "],
  [/^[ \t]*\|(.*)$/gm, "$1"],
  [/ \|[ \t]*$/gm, " "],
  [/!?\[([^\]\n]{1,200})\]\([^)\s]*\)/g, "$1"],
  [/(?<![\w/*])\*\*+(?![\s/*])|(?<![\s/*])\*\*+(?![\w/*])|~~|`+/g, ""],
  [/(?<![\w*])\*(\p{L}[^*\n]{0,80}\p{L})\*(?![\w*])/gu, "$1"],
];

export function stripMarkdown(markdown: string): string {
  return MARKDOWN_SYNTAX.reduce((text, [pattern, kept]) => text.replace(pattern, kept), markdown);
}

/** Returns one sanitized line. Markdown syntax is stripped from prose, unless the query matched that syntax. */
export function markExcerpt(excerpt: string, entry: Entry, highlights: Highlights): MarkedText {
  const mark = (text: string) => ({ text, ranges: highlights.findRanges(text) });
  const raw = mark(sanitizeLine(excerpt));
  if (entry.type === "call" || entry.type === "result" || entry.type === "notice") return raw;
  const clean = mark(sanitizeLine(stripMarkdown(excerpt)));
  const signs = raw.ranges.map((range) => raw.text.slice(...range)).filter((marked) => /[^\p{L}\p{N} ]/u.test(marked));
  const keepsMatches = clean.ranges.length > 0 || raw.ranges.length === 0;
  return keepsMatches && signs.every((marked) => clean.text.includes(marked)) ? clean : raw;
}

export function formatPassage(passage: Passage, highlights: Highlights, home: string): MarkedText {
  return markExcerpt(cutExcerpt(passage, home), passage.stored.entry, highlights);
}
