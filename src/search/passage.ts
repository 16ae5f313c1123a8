/** Turns the location of a match into a readable excerpt. */
import { type Entry, fragmentsOf, getOutcome } from "../model/event.ts";
import { type Range, unfold } from "../model/normalize.ts";
import { shortPath } from "../model/paths.ts";
import { safeLine } from "../model/safe-text.ts";
import type { Session } from "../model/session.ts";
import { type Chunk, FRAGMENT_END } from "../store/chunk.ts";
import type { Highlights } from "./highlights.ts";
import type { History } from "./history.ts";
import type { Place } from "./position.ts";
import type { ChunkSpot, Spot } from "./scanner.ts";

export type Passage = Place & Readonly<{ session: Session; text: string }>;

const BEFORE = 100;
const AFTER = 240;

/** Which of the chunk's fragments a location is in, and where in that fragment's text. */
function fragmentAt(
  chunk: Chunk,
  { range }: ChunkSpot,
  highlights: Highlights,
): [number, (text: string) => Range | undefined] {
  if (!range) {
    const probe = highlights.words.flatMap(({ probes }) => probes).find((each) => each.findIn(chunk) === null);
    return [probe?.fragmentsIn(chunk)[0] ?? 0, (text) => probe?.ranges(text, 1)[0]];
  }
  let [fragment, start] = [0, 0];
  for (let end = chunk.folded.indexOf(FRAGMENT_END); end < range[0]; end = chunk.folded.indexOf(FRAGMENT_END, start)) {
    [fragment, start] = [fragment + 1, end + 1];
  }
  return [fragment, (text) => unfold(text, [[range[0] - start, range[1] - start]])[0]];
}

/** Null if the session has been written again since the location was found. */
export function readPassage({ texts }: History, spot: Spot, highlights: Highlights): Passage | null {
  const { session } = spot;
  if ("number" in spot) {
    const stored = texts.entry(session.row, spot.number);
    const fragments = stored ? fragmentsOf(stored.entry) : [];
    const ranges = fragments.map((text) => (highlights.words.length > 0 ? highlights.findRanges(text)[0] : undefined));
    const fragment = Math.max(0, ranges.findIndex(Boolean));
    return stored
      ? { session, stored, fragment, range: ranges[fragment] ?? [0, 0], text: fragments[fragment] ?? "" }
      : null;
  }
  const chunk = texts.chunk(spot.ref);
  if (!chunk) return null;
  const [place, rangeIn] = fragmentAt(chunk, spot, highlights);
  const numbers = chunk.fragmentEntries();
  const [stored] = chunk.entries((number) => number === numbers[place]);
  if (!stored) return null;
  const fragment = place - numbers.indexOf(stored.number);
  const text = fragmentsOf(stored.entry)[fragment] ?? "";
  return { session, stored, fragment, range: rangeIn(text) ?? [0, 0], text };
}

export function labelOf(entry: Entry): string {
  if (entry.type === "call") return entry.action === "other" ? entry.name : entry.action;
  if (entry.type === "result") return entry.failed ? getOutcome(entry) : "output";
  if (entry.type === "notice") return entry.notice;
  return entry.type === "prompt" ? "you" : entry.type === "unknown" ? "text" : entry.type;
}

/** The passage's line and what follows. Paths in the session's folder are shortened. */
function cutExcerpt({ session, stored: { entry }, text, range: [start, end] }: Passage, home: string): string {
  const file = entry.type === "call" && (entry.files ?? []).find((path) => start === end || path === text);
  if (entry.type === "call" && start === end && entry.command) return entry.command.slice(0, AFTER);
  if (file) return shortPath(file, home, session.cwd);
  const lineStart = start === 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1;
  const from = Math.max(lineStart, start - BEFORE);
  const stretch = text.slice(from, Math.min(end, start + AFTER) + AFTER).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, "");
  return (from > lineStart ? "…" : "") + stretch;
}

export type MarkedText = Readonly<{ text: string; ranges: readonly Range[] }>;

const MARKDOWN_SYNTAX: readonly (readonly [RegExp, string])[] = [
  [/^[ \t]*(?:```.*|[-=*_|: ]{3,})$/gm, ""],
  [/^[ \t]*(?:(?:#{1,6}|>|[-*+](?: \[[ x]\])?)[ \t]+)+/gm, ""],
  [/(?<=^|\s)#{2,6} /g, ""],
  [/^[ \t]*\|(.*)$/gm, "$1"],
  [/ \|[ \t]*$/gm, " "],
  [/!?\[([^\]\n]{1,200})\]\([^)\s]*\)/g, "$1"],
  [/(?<![\w/*])\*\*+(?![\s/*])|(?<![\s/*])\*\*+(?![\w/*])|~~|`+/g, ""],
  [/(?<![\w*])\*(\p{L}[^*\n]{0,80}\p{L})\*(?![\w*])/gu, "$1"],
];

/** Strips Markdown syntax from an excerpt. A parser would fail, because an excerpt can start and end anywhere. */
function stripMarkdown(text: string): string {
  return MARKDOWN_SYNTAX.reduce((stripped, [pattern, kept]) => stripped.replace(pattern, kept), text);
}

/** Returns one sanitized line. Markdown syntax is stripped from prose, unless the query matched that syntax. */
export function markExcerpt(excerpt: string, entry: Entry, highlights: Highlights): MarkedText {
  const mark = (text: string) => ({ text, ranges: highlights.findRanges(text) });
  const raw = mark(safeLine(excerpt));
  if (entry.type === "call" || entry.type === "result" || entry.type === "notice") return raw;
  const clean = mark(safeLine(stripMarkdown(excerpt)));
  const signs = raw.ranges.map((range) => raw.text.slice(...range)).filter((marked) => /[^\p{L}\p{N} ]/u.test(marked));
  const keepsMatches = clean.ranges.length > 0 || raw.ranges.length === 0;
  return keepsMatches && signs.every((marked) => clean.text.includes(marked)) ? clean : raw;
}

export function formatPassage(passage: Passage, highlights: Highlights, home: string): MarkedText {
  return markExcerpt(cutExcerpt(passage, home), passage.stored.entry, highlights);
}
