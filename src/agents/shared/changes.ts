import { crc32 } from "node:zlib";
import { diffArrays } from "diff";
import type { FileChange } from "../../model/event.ts";
import { number, records, texts } from "../../model/json.ts";

export type Replacement = Readonly<{ before: string; after: string }>;

/**
 * Diffing takes time proportional to lines times edits. Past either limit, all old lines show as removed and all new
 * ones as added.
 */
const MAX_ALIGNED_LINES = 2000;
export const MAX_ALIGNED_EDITS = 100;
const CONTEXT_LINES = 3;

export function linesOf(content: string): string[] {
  const lines = content.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

function marked(sign: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [sign + lines.join(`\n${sign}`)];
}

function aligned(before: string[], after: string[]): string[] {
  const worthAligning = before.length + after.length <= MAX_ALIGNED_LINES && before.some(isIn(after));
  const parts = worthAligning && diffArrays(before, after, { maxEditLength: MAX_ALIGNED_EDITS });
  if (!parts) return [...marked("-", before), ...marked("+", after)];
  return parts.flatMap((part) => marked(part.added ? "+" : part.removed ? "-" : " ", part.value));
}

function isIn(lines: readonly string[]): (line: string) => boolean {
  const known = new Set(lines);
  return (line) => known.has(line);
}

function hunkOf(replacement: Replacement): string[] {
  const before = linesOf(replacement.before);
  const after = linesOf(replacement.after);
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  if (head === before.length && head === after.length) return [];
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const end = before.length - tail;
  return [
    "@@",
    ...marked(" ", before.slice(Math.max(0, head - CONTEXT_LINES), head)),
    ...aligned(before.slice(head, end), after.slice(head, after.length - tail)),
    ...marked(" ", before.slice(end, end + CONTEXT_LINES)),
  ];
}

/** Builds a change from pairs of old and new text. Its hunks have no line numbers. */
export function replacedIn(path: string, replacements: readonly Replacement[]): FileChange {
  return { path, kind: "update", diff: replacements.flatMap(hunkOf).join("\n") };
}

export function computeChecksums(before: string, after: string): FileChange["checksums"] {
  return { before: crc32(before), after: crc32(after) };
}

/** `linesOf` drops carriage returns, so a diff made from such a text is not exact. */
export function noteLineEnds(content: string): Pick<FileChange, "inexact"> {
  return content.includes("\r\n") ? { inexact: true } : {};
}

const isCutShort = (content: string) => content !== "" && !content.endsWith("\n");

/** Parses the lines of hunks. The marker "\ No newline at end of file" is not a line of the file. */
export function hunkLines(lines: readonly string[]): Pick<FileChange, "diff" | "unterminated"> {
  const signs = lines.flatMap((line, i) => (line.startsWith("\\") ? (lines[i - 1]?.charAt(0) ?? []) : []));
  const [before, after] = [signs.some((sign) => sign !== "+"), signs.some((sign) => sign !== "-")];
  return {
    diff: lines.filter((line) => /^([-+ ]|@@)/.test(line)).join("\n"),
    unterminated: before && after ? "both" : before ? "before" : after ? "after" : undefined,
  };
}

export function createdFile(path: string, content: string): FileChange {
  return {
    path,
    kind: "add",
    diff: marked("+", linesOf(content)).join(""),
    unterminated: isCutShort(content) ? "after" : undefined,
    ...noteLineEnds(content),
  };
}

export function deletedFile(path: string, content: string): FileChange {
  return {
    path,
    kind: "delete",
    diff: marked("-", linesOf(content)).join(""),
    unterminated: isCutShort(content) ? "before" : undefined,
    ...noteLineEnds(content),
  };
}

/** Builds a change from hunks in the format of the `diff` library's `structuredPatch`. */
export function patchedFile(path: string, hunks: unknown): FileChange {
  const range = (start: unknown, count: unknown) => `${number(start) ?? 0},${number(count) ?? 0}`;
  const lines = records(hunks).flatMap((hunk) => [
    `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
    ...texts(hunk.lines),
  ]);
  return { path, kind: "update", ...hunkLines(lines) };
}
