import { crc32 } from "node:zlib";
import { diffArrays } from "diff";
import type { FileChange } from "../../model/event.ts";
import { asNumber, asRecords, asTexts } from "../../model/json.ts";

type Replacement = Readonly<{ before: string; after: string }>;

/**
 * Diffing takes time proportional to lines times edits. Past either limit, all old lines show as removed and all new
 * ones as added.
 */
const MAX_ALIGNED_LINES = 2000;
export const MAX_ALIGNED_EDITS = 100;
const CONTEXT_LINES = 3;

export function splitContentLines(content: string): string[] {
  const lines = content.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

function prefixLines(sign: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [sign + lines.join(`\n${sign}`)];
}

function diffLines(before: string[], after: string[]): string[] {
  const kept = before.length + after.length <= MAX_ALIGNED_LINES && new Set(after);
  const worthAligning = kept && before.some((line) => kept.has(line));
  const parts = worthAligning && diffArrays(before, after, { maxEditLength: MAX_ALIGNED_EDITS });
  if (!parts) return [...prefixLines("-", before), ...prefixLines("+", after)];
  return parts.flatMap((part) => prefixLines(part.added ? "+" : part.removed ? "-" : " ", part.value));
}

function createHunk(replacement: Replacement): string[] {
  const before = splitContentLines(replacement.before);
  const after = splitContentLines(replacement.after);
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  if (head === before.length && head === after.length) return [];
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const end = before.length - tail;
  return [
    "@@",
    ...prefixLines(" ", before.slice(Math.max(0, head - CONTEXT_LINES), head)),
    ...diffLines(before.slice(head, end), after.slice(head, after.length - tail)),
    ...prefixLines(" ", before.slice(end, end + CONTEXT_LINES)),
  ];
}

/** Builds a change from pairs of old and new text. Its hunks have no line numbers. */
export function createReplaceChange(path: string, replacements: readonly Replacement[]): FileChange {
  // Hunks are whole lines, so they cannot show that a replacement joins two lines or splits one at its end.
  const losesLineEnd = ({ before, after }: Replacement) =>
    before !== "" && after !== "" && (before.endsWith("\n") !== after.endsWith("\n") || after.includes("\r\n"));
  const diff = replacements.flatMap(createHunk).join("\n");
  return { path, kind: "update", diff, ...(replacements.some(losesLineEnd) && { inexact: true }) };
}

export function computeChecksums(before: string, after: string): FileChange["checksums"] {
  return { before: crc32(before), after: crc32(after) };
}

/** `splitContentLines` drops carriage returns, so a diff made from such a text is not exact. */
export function flagCrlf(content: string): Pick<FileChange, "inexact"> {
  return content.includes("\r\n") ? { inexact: true } : {};
}

/** Parses the lines of hunks. The marker "\ No newline at end of file" is not a line of the file. */
export function parseHunkLines(lines: readonly string[]): Pick<FileChange, "diff" | "unterminated"> {
  const signs = lines.flatMap((line, i) => (line.startsWith("\\") ? (lines[i - 1]?.charAt(0) ?? []) : []));
  const [before, after] = [signs.some((sign) => sign !== "+"), signs.some((sign) => sign !== "-")];
  return {
    diff: lines.filter((line) => /^([-+ ]|@@)/.test(line)).join("\n"),
    unterminated: before && after ? "both" : before ? "before" : after ? "after" : undefined,
  };
}

function createWholeFileChange(kind: "add" | "delete", path: string, content: string): FileChange {
  const diff = prefixLines(kind === "add" ? "+" : "-", splitContentLines(content)).join("");
  const side = kind === "add" ? "after" : "before";
  const unterminated = content !== "" && !content.endsWith("\n") ? side : undefined;
  return { path, kind, diff, unterminated, ...flagCrlf(content) };
}

export const createAddChange = (path: string, content: string) => createWholeFileChange("add", path, content);
export const createDeleteChange = (path: string, content: string) => createWholeFileChange("delete", path, content);

/** Builds a change from hunks in the format of the `diff` library's `structuredPatch`. */
export function createPatchChange(path: string, hunks: unknown): FileChange {
  const formatRange = (start: unknown, count: unknown) => `${asNumber(start) ?? 0},${asNumber(count) ?? 0}`;
  const lines = asRecords(hunks).flatMap((hunk) => [
    `@@ -${formatRange(hunk.oldStart, hunk.oldLines)} +${formatRange(hunk.newStart, hunk.newLines)} @@`,
    ...asTexts(hunk.lines),
  ]);
  return { path, kind: "update", ...parseHunkLines(lines) };
}
